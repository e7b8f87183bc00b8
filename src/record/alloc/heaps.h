/* The sampled blocks of each process, and the samples that they make. A block that had the chance p of being sampled
 * stands for 1/p like it. */
#ifndef FG_RECORD_ALLOC_HEAPS_H
#define FG_RECORD_ALLOC_HEAPS_H

#include "machine/machine.h"

/* It starts zeroed but for the first two. */
struct heaps {
	struct machine *machine;
	uint64_t mean_bytes;
	uint64_t held_bytes; /* by the processes that have been ended */

	double spare_objects;   /* the fraction that rounding has left over */
	struct intmap by_stack; /* from a hash to the index, plus one */
	VECTOR(struct located_sample *) stacks;
};

/* One process's. A zeroed one is empty. */
struct heap {
	struct intmap by_ticket; /* to the index, plus one */
	VECTOR(struct block) blocks;
};

void heaps_release(struct heaps *heaps);
void heap_release(struct heap *heap);

/* These return -1 when the machine's consumer has failed. */

int heap_allocate(struct heaps *heaps, struct heap *heap, uint64_t ticket, uint64_t bytes,
                  const struct located_sample *sample);
int heap_free(struct heaps *heaps, struct heap *heap, uint64_t ticket, uint64_t time_ns);
/* Write what is still held. Unless `time_ns` is 0, that is given back then, as the recording goes on without it. */
int heap_end(struct heaps *heaps, struct heap *heap, uint64_t time_ns);

#endif
