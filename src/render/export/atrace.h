/* An ftrace text that ui.perfetto.dev opens, with markers for what it would not show by itself. */
#ifndef FG_RENDER_EXPORT_ATRACE_H
#define FG_RENDER_EXPORT_ATRACE_H

#include "io/output.h"
#include "model/trace.h"

/* Write the trace's source text unchanged, if it has one, and among its lines the lanes and counters that are not
 * hidden and that the text's own markers lack. They belong to a made-up process. */
void atrace_write(struct output *out, const struct trace *trace);

#endif
