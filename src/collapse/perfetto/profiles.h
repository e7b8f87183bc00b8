/* The samples of traced_perf, and the heap profiles of heapprofd. */
#ifndef FG_COLLAPSE_PERFETTO_PROFILES_H
#define FG_COLLAPSE_PERFETTO_PROFILES_H

#include "collapse/perfetto/state.h"

void perfetto_read_perf_sample(struct perfetto *trace, struct slice message);
void perfetto_read_heap_profile(struct perfetto *trace, struct slice message);
/* After the last packet. */
void perfetto_give_samples(struct perfetto *trace);

#endif
