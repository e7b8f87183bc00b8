/* The forms in which a profile is written, and choosing among them by name or by a file's extension. */
#ifndef FG_TOOLS_WRITERS_H
#define FG_TOOLS_WRITERS_H

#include "render/flame.h"
#include "render/folded.h"

enum writer { WRITER_NONE, WRITER_FOLDED, WRITER_PPROF, WRITER_SPEEDSCOPE, WRITER_SVG };

/* Each writer looks only at its own. */
struct writer_opts {
	struct folded_opts folded;
	struct flame_opts flame;
};

/* Whatever its case. `path` may be NULL, for standard output, here and below. */
bool path_has_extension(const char *path, const char *extension);

/* Both return WRITER_NONE if there is none. */
enum writer writer_named(const char *name);
enum writer writer_of_path(const char *path);

/* Write the profile, for the caller to commit; or open, write and commit. Both return -1 after reporting.
 * Having nothing to draw is a failure for the caller to report, so such a picture does not replace a file. */
int writer_write(enum writer writer, struct output *out, const struct profile *profile, const struct writer_opts *opts,
                 struct diag *diag);
int writer_save(enum writer writer, const char *path, const struct profile *profile, const struct writer_opts *opts,
                struct diag *diag);

#endif
