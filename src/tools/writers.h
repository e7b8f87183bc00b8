/* Writing a profile as folded text, pprof, speedscope or a flame graph. */
#ifndef FG_TOOLS_WRITERS_H
#define FG_TOOLS_WRITERS_H

#include "model/sink.h"
#include "render/export/folded.h"
#include "render/flame/flame.h"
#include "tools/destination.h"

/* Each writer looks only at its own. */
struct writer_opts {
	struct folded_opts folded;
	struct flame_opts flame;
};

/* Have the sink keep what the format holds. */
void writer_ask(enum output_format format, const struct writer_opts *opts, struct sink_opts *sink);

/* Write the profile, for the caller to commit; or open, write and commit. Both return -1 after reporting.
 * Having nothing to draw is a failure for the caller to report, so such a picture does not replace a file. */
int writer_write(enum output_format format, struct output *out, const struct profile *profile,
                 const struct writer_opts *opts, struct diag *diag);
int writer_save(const struct destination *destination, const struct profile *profile, const struct writer_opts *opts,
                struct diag *diag);

#endif
