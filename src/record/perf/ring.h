/* The buffer through which the kernel hands over the records of one CPU. */
#ifndef FG_RECORD_PERF_RING_H
#define FG_RECORD_PERF_RING_H

#include "base/buffer.h"

struct ring {
	int cpu;
	int fd;                               /* the event that owns it, or -1 */
	struct perf_event_mmap_page *control; /* NULL: not mapped */
	const char *data;
	size_t size;   /* a power of two, and whole pages */
	uint64_t tail; /* of what has been read */

	/* A rationed ring gets its room back no faster than one record in this time; while it is full, the kernel drops
	 * records at little cost. It holds only samples. */
	uint64_t record_ns;
	uint64_t paid_until_ns;
};

/* Returns false, with errno set, if the kernel refuses. */
bool ring_map(struct ring *ring, size_t size);
void ring_unmap(struct ring *ring);

/* Give each waiting record to `take`, for the length of the call. One that wraps is put together in `scratch`. */
void ring_drain(struct ring *ring, struct buffer *scratch, void (*take)(void *context, struct slice record),
                void *context);

#endif
