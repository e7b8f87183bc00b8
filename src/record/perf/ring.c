#include "record/perf/ring.h"

#include <linux/perf_event.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/clock.h"

/* How much of an unused ration is saved up for a burst. */
#define SAVED_NS (200 * NS_PER_MS)

static size_t control_size(void)
{
	return (size_t)sysconf(_SC_PAGESIZE);
}

bool ring_map(struct ring *ring, size_t size)
{
	void *pages = mmap(NULL, control_size() + size, PROT_READ | PROT_WRITE, MAP_SHARED, ring->fd, 0);

	if (pages == MAP_FAILED)
		return false;
	ring->control = pages;
	ring->data = (const char *)pages + control_size();
	ring->size = size;
	return true;
}

void ring_unmap(struct ring *ring)
{
	if (ring->control)
		munmap(ring->control, control_size() + ring->size);
	ring->control = NULL;
}

static struct slice record_at(const struct ring *ring, size_t offset, size_t size, struct buffer *scratch)
{
	size_t before_end = ring->size - offset;

	if (size <= before_end)
		return (struct slice){ ring->data + offset, size };
	scratch->len = 0;
	buffer_add(scratch, (struct slice){ ring->data + offset, before_end });
	buffer_add(scratch, (struct slice){ ring->data, size - before_end });
	return buffer_slice(scratch);
}

void ring_drain(struct ring *ring, struct buffer *scratch, void (*take)(void *context, struct slice record),
                void *context)
{
	uint64_t head = __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
	uint64_t tail = ring->tail, now_ns = ring->record_ns ? clock_now_ns() : 0;

	ring->paid_until_ns = MAX_OF(ring->paid_until_ns, now_ns - MIN_OF(now_ns, SAVED_NS));
	while (tail != head) {
		size_t offset = tail & (ring->size - 1);
		struct perf_event_header header; /* records are aligned, so this never wraps */

		memcpy(&header, ring->data + offset, sizeof(header));
		if (header.size < sizeof(header) || header.size > head - tail) {
			tail = head;
		} else {
			if (!ring->record_ns || header.type == PERF_RECORD_SAMPLE)
				take(context, record_at(ring, offset, header.size, scratch));
			tail += header.size;
			ring->paid_until_ns += ring->record_ns;
		}
	}
	ring->tail = tail;
	if (ring->paid_until_ns <= now_ns)
		__atomic_store_n(&ring->control->data_tail, tail, __ATOMIC_RELEASE);
}
