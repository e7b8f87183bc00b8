/* A buffered output. Writes do not fail one by one: the first failure is kept, and output_commit reports it.
 *
 * A regular file is written under a temporary name and renamed by output_commit, so that any failure, an exit or a
 * fatal signal included, leaves the old file whole and no temporary one. Symbolic links are followed, and the old
 * file's permissions are kept. Devices, pipes, /dev/stdout and /dev/fd/N are written directly, and so is a file
 * whose folder is not writable. No file is created or changed before the first flush.
 *
 * On a terminal, all but tabs and newlines is escaped as in printable.h. */
#ifndef FG_IO_OUTPUT_H
#define FG_IO_OUTPUT_H

#include "base/buffer.h"
#include "base/diag.h"

/* The most that output_reserve may be asked for. */
#define OUTPUT_RESERVE_MAX 4096

struct output {
	char *next, *end; /* the free part of the buffer */
	struct output_target *target;
};

/* NULL or "-" is standard output. Returns NULL after reporting. */
struct output *output_open(const char *path, struct diag *diag);
/* Whether writing to `path` would replace a file that has content. */
bool output_would_replace(const char *path);
/* Appends to `buffer`, which is complete after output_flush or output_commit. */
struct output *output_to_buffer(struct buffer *buffer);
/* Finish the output; only output_free may follow. Returns -1 after reporting that something was lost. */
int output_commit(struct output *out);
/* Discards a file that was not committed. */
void output_free(struct output *out);
void output_freep(struct output **out);

/* Before the first write: gzip all that follows, once however often this is called. Only output_commit completes it. */
void output_compress(struct output *out);
/* Before the first write, for a writer that styles a terminal and makes names printable itself. */
void output_allow_styles(struct output *out);

/* Pass on what is buffered. */
void output_flush(struct output *out);
void output_write_large(struct output *out, struct slice bytes);

/* Room for `count` bytes; the caller then advances `next` by what it used. */
static inline char *output_reserve(struct output *out, size_t count)
{
	if (unlikely((size_t)(out->end - out->next) < count))
		output_flush(out);
	return out->next;
}

static inline void output_write(struct output *out, struct slice bytes)
{
	if (unlikely((size_t)(out->end - out->next) < bytes.len)) {
		output_write_large(out, bytes);
	} else if (bytes.len) {
		memcpy(out->next, bytes.ptr, bytes.len);
		out->next += bytes.len;
	}
}

static inline void output_byte(struct output *out, char byte)
{
	*output_reserve(out, 1) = byte;
	out->next++;
}

static inline void output_string(struct output *out, const char *string)
{
	output_write(out, slice_from(string));
}

void output_u64(struct output *out, uint64_t value);
/* For use outside loops. */
void output_printf(struct output *out, const char *format, ...) PRINTF_LIKE(2);

#endif
