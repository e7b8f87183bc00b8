/* Interned call stacks. They are named only at the end, since traceconv appends the symbols that it finds. */
#ifndef FG_COLLAPSE_PERFETTO_STACKS_H
#define FG_COLLAPSE_PERFETTO_STACKS_H

#include "collapse/perfetto/state.h"

/* The number of the current sequence's stack with this iid; 0 if it has none. */
uint32_t perfetto_stack(struct perfetto *trace, uint64_t iid);

void perfetto_read_module_symbols(struct perfetto *trace, struct slice message);

/* For android_sample's `frames`. */
android_name perfetto_name_stack(struct perfetto *trace, uint32_t stack);

#endif
