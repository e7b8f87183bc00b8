/* Bundles of kernel events. An event has a message type of its own, or spells out the names of its fields, or follows a
 * descriptor in its bundle. All three reach the session as named fields. */
#ifndef FG_COLLAPSE_PERFETTO_FTRACE_H
#define FG_COLLAPSE_PERFETTO_FTRACE_H

#include "collapse/perfetto/state.h"

void perfetto_read_ftrace(struct perfetto *trace, struct slice message);
void perfetto_read_gpu_memory(struct perfetto *trace, struct slice message);

#endif
