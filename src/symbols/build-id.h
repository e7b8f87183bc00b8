/* What tells one build of a program from another. */
#ifndef FG_SYMBOLS_BUILD_ID_H
#define FG_SYMBOLS_BUILD_ID_H

#include "base/buffer.h"

#define BUILD_ID_MAX 20

struct build_id {
	uint8_t bytes[BUILD_ID_MAX];
	uint8_t len; /* 0: unknown */
};

/* Longer ids are cut, as the kernel and perf cut them. */
struct build_id build_id_from(const void *bytes, size_t len);
/* Unknown unless the text is pairs of hexadecimal digits. */
struct build_id build_id_from_hex(struct slice text);
/* False if either is unknown. Zeros at the end do not count, since older perf pads ids with them. */
bool build_id_equal(struct build_id a, struct build_id b);
void build_id_add_hex(struct buffer *text, struct build_id id);
/* Append "/.build-id/xx/rest". */
void build_id_add_path(struct buffer *path, struct build_id id);
/* Append the path under which perf keeps the file `name` of that build, in ~/.debug. False if there is none. */
bool build_id_add_perf_path(struct buffer *path, struct build_id id, const char *name);

#endif
