/* Chrome's trace format, which ui.perfetto.dev opens: a process for each kind of series, and a track for each series.
 */
#ifndef FG_RENDER_EXPORT_CHROME_H
#define FG_RENDER_EXPORT_CHROME_H

#include "io/output.h"
#include "model/trace.h"

/* Writes the lanes and series that are not hidden, of a trace that has a timeline. */
void chrome_write(struct output *out, const struct trace *trace);

#endif
