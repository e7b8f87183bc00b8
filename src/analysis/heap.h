/* Live bytes over time, from a recording of allocations. */
#ifndef FG_ANALYSIS_HEAP_H
#define FG_ANALYSIS_HEAP_H

#include "model/model.h"
#include "model/sample-choice.h"

/* Give the trace that counter, if the profile has kept all of its metrics with their times. It counts only the stacks
 * and threads that are left, and under `range` says how the level has changed since the range began. */
void heap_add_counter(struct model *model, struct time_range range);

#endif
