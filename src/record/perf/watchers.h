/* A thread on each CPU that wakes at each sample there. It takes the CPU from the thread that was sampled, so that one
 * stands still, just where the sample found it, for as long as `serve` runs. The kernel does not promise this. */
#ifndef FG_RECORD_PERF_WATCHERS_H
#define FG_RECORD_PERF_WATCHERS_H

#include "record/perf/event-set.h"

struct watchers;

/* From now on nothing else may poll the set's rings. */
struct watchers *watchers_new(const struct event_set *events, void (*serve)(void *context), void *context);
void watchers_free(struct watchers *watchers);

#endif
