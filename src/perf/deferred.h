/* Samples whose user chain the kernel takes later, on the thread's way back to user code. A zeroed set is empty. */
#ifndef FG_PERF_DEFERRED_H
#define FG_PERF_DEFERRED_H

#include "base/buffer.h"
#include "base/intmap.h"
#include "perf/record.h"

struct deferred {
	struct intmap by_thread; /* to the index, plus one */
	VECTOR(struct held_samples) threads;
	struct buffer chain;
	uint64_t unmatched; /* samples whose chain never came */
};

/* Returns -1 for a failure. */
typedef int deferred_taker(void *context, const struct perf_record *sample);

void deferred_release(struct deferred *deferred);

/* Keep a copy of the sample, if it is such a one. */
bool deferred_hold(struct deferred *deferred, const struct perf_record *sample);
/* Give up the samples of the record's thread: whole if it is the chain that they wait for, and otherwise as they are.
 */
int deferred_resolve(struct deferred *deferred, const struct perf_record *record, deferred_taker *take, void *context);
int deferred_resolve_all(struct deferred *deferred, deferred_taker *take, void *context);

#endif
