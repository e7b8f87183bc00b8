/* Perfetto's clocks. A snapshot reads several at one instant, which ties each to boot time. */
#ifndef FG_COLLAPSE_PERFETTO_CLOCKS_H
#define FG_COLLAPSE_PERFETTO_CLOCKS_H

#include "collapse/perfetto/state.h"

/* Times are turned into boot time. */
void perfetto_read_snapshot(struct perfetto *trace, struct slice snapshot);
/* `id` is one of the clocks that all sequences share. */
uint64_t perfetto_clock_offset(const struct perfetto *trace, uint64_t id);
/* A packet's time stamp on the clock `id`, or with 0 on that of its sequence. */
uint64_t perfetto_boot_time(struct perfetto *trace, uint64_t id, uint64_t timestamp);
void perfetto_clocks_release(struct perfetto_clocks *clocks);

#endif
