/* Records waiting for their turn: lowest key first, and in order of arrival among equals. A zeroed queue is empty. */
#ifndef FG_PERF_QUEUE_H
#define FG_PERF_QUEUE_H

#include "perf/record.h"

struct record_queue {
	VECTOR(struct queue_entry) heap;
	struct queue_block *filling, *spare;
	uint64_t arrivals;
	size_t size; /* in bytes, of the blocks that are in use */
};

void record_queue_release(struct record_queue *queue);

/* Copies the record and its parts. */
void record_queue_push(struct record_queue *queue, uint64_t key, const struct perf_record *record);

/* Take the first record if its key is at most `key_max`, else return NULL. It lasts until the next push. */
const struct perf_record *record_queue_pop(struct record_queue *queue, uint64_t key_max);

#endif
