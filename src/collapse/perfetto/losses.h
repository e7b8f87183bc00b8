/* What a trace says of the data that it lacks. */
#ifndef FG_COLLAPSE_PERFETTO_LOSSES_H
#define FG_COLLAPSE_PERFETTO_LOSSES_H

#include "collapse/perfetto/state.h"

void perfetto_read_trace_stats(struct perfetto *trace, struct slice message);
void perfetto_read_ftrace_stats(struct perfetto *trace, struct slice message);
/* For a profile's packet of a kind that has no reader. */
void perfetto_count_unread(struct perfetto *trace, struct slice message);
void perfetto_report_losses(struct perfetto *trace, const struct input *in);

#endif
