/* Perfetto's own GPU sources: counters, render stages and the polled frequency. */
#ifndef FG_COLLAPSE_PERFETTO_GPU_H
#define FG_COLLAPSE_PERFETTO_GPU_H

#include "collapse/perfetto/state.h"

/* The first two take an interned message, and return what its table is to hold. */
android_name perfetto_declare_counters(struct perfetto *trace, struct slice message);
uint32_t perfetto_declare_context(struct perfetto *trace, struct slice message);
void perfetto_read_gpu_counters(struct perfetto *trace, struct slice message);
void perfetto_read_render_stage(struct perfetto *trace, struct slice message);
void perfetto_read_gpu_frequency(struct perfetto *trace, struct slice message);
void perfetto_read_system_stats(struct perfetto *trace, struct slice message);

#endif
