#include "record/perf/ring-reader.h"

#include <pthread.h>

#include "base/clock.h"

#define BACKLOG_BYTES ((size_t)64 << 20) /* address space: pages are touched only as they fill */
#define CHECK_MIN_NS NS_PER_MS
#define CHECK_MAX_NS (100 * NS_PER_MS)
#define CHECK_AT_UNKNOWN_RATE_NS (8 * NS_PER_MS)
#define WORD sizeof(uint64_t)

struct ring_reader {
	struct event_set *events;
	uint64_t check_ns;
	pthread_t thread;
	bool has_thread;

	pthread_mutex_t lock; /* for the rings and all below */
	pthread_cond_t ending;
	bool is_ending;
	uint64_t drained_ns;
	struct buffer backlog, scratch; /* reserved at the start, since only the main thread may allocate */
};

static uint64_t word_at(const char *bytes)
{
	uint64_t word;

	memcpy(&word, bytes, WORD);
	return word;
}

/* Where the size of a sample's stack snapshot is, or 0 if it has none. */
static size_t snapshot_offset(const struct perf_event_attr *attr, struct slice sample)
{
	size_t offset = sizeof(struct sample_start) + WORD /* time */;

	if (!(attr->sample_type & PERF_SAMPLE_STACK_USER))
		return 0;
	if (attr->sample_type & PERF_SAMPLE_PERIOD)
		offset += WORD;
	offset += WORD * (1 + word_at(sample.ptr + offset)); /* the call chain */
	if (word_at(sample.ptr + offset) == PERF_SAMPLE_REGS_ABI_NONE)
		return 0;
	offset += WORD * (1 + (size_t)__builtin_popcountll(attr->sample_regs_user));
	return word_at(sample.ptr + offset) ? offset : 0;
}

/* Keeps only the used part of a snapshot, which is mostly a small one. */
static void add_to_backlog(void *context, struct slice record)
{
	struct ring_reader *reader = context;
	struct buffer *backlog = &reader->backlog;
	struct perf_event_header header;

	memcpy(&header, record.ptr, sizeof(header));
	size_t offset = header.type == PERF_RECORD_SAMPLE ? snapshot_offset(&reader->events->attrs[0], record) : 0;
	if (!offset) {
		buffer_add(backlog, record);
		return;
	}
	struct slice used = slice_skip(record, record.len - WORD);
	uint64_t kept = MAX_OF((word_at(used.ptr) + WORD - 1) / WORD, 1) * WORD;
	char *copy = backlog->data + backlog->len;

	header.size = (uint16_t)(offset + WORD + kept + WORD);
	buffer_add(backlog, slice_take(record, header.size - WORD));
	buffer_add(backlog, used);
	memcpy(copy, &header, sizeof(header));
	memcpy(copy + offset, &kept, WORD);
}

static void fill_backlog(struct ring_reader *reader)
{
	for (size_t i = 0; i < reader->events->rings.count; i++) {
		struct ring *ring = &reader->events->rings.items[i];

		if (reader->backlog.len + ring->size <= BACKLOG_BYTES)
			ring_drain(ring, &reader->scratch, add_to_backlog, reader);
	}
}

static void *watch(void *context)
{
	struct ring_reader *reader = context;

	pthread_mutex_lock(&reader->lock);
	while (!reader->is_ending) {
		uint64_t now_ns = clock_now_ns(), due_ns = reader->drained_ns + reader->check_ns;

		if (now_ns >= due_ns) {
			fill_backlog(reader);
			due_ns = now_ns + reader->check_ns;
		}
		struct timespec due = { (time_t)(due_ns / (1000 * NS_PER_MS)), (long)(due_ns % (1000 * NS_PER_MS)) };
		pthread_cond_timedwait(&reader->ending, &reader->lock, &due);
	}
	pthread_mutex_unlock(&reader->lock);
	return NULL;
}

struct ring_reader *ring_reader_new(struct event_set *events)
{
	struct ring_reader *reader = mem_alloc(1, sizeof(*reader));
	uint64_t fill_ns = event_set_fill_ns(events);
	pthread_condattr_t monotonic;

	reader->events = events;
	reader->check_ns = fill_ns ? MIN_OF(MAX_OF(fill_ns / 2, CHECK_MIN_NS), CHECK_MAX_NS) : CHECK_AT_UNKNOWN_RATE_NS;
	buffer_reserve(&reader->backlog, BACKLOG_BYTES);
	buffer_reserve(&reader->scratch, UINT16_MAX);
	pthread_mutex_init(&reader->lock, NULL);
	pthread_condattr_init(&monotonic);
	pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
	pthread_cond_init(&reader->ending, &monotonic);
	pthread_condattr_destroy(&monotonic);
	/* Without the thread, more may be lost, which is counted. */
	reader->has_thread = pthread_create(&reader->thread, NULL, watch, reader) == 0;
	return reader;
}

void ring_reader_free(struct ring_reader *reader)
{
	if (!reader)
		return;
	pthread_mutex_lock(&reader->lock);
	reader->is_ending = true;
	pthread_cond_signal(&reader->ending);
	pthread_mutex_unlock(&reader->lock);
	if (reader->has_thread)
		pthread_join(reader->thread, NULL);
	pthread_cond_destroy(&reader->ending);
	pthread_mutex_destroy(&reader->lock);
	buffer_release(&reader->backlog);
	buffer_release(&reader->scratch);
	mem_free(reader);
}

void ring_reader_drain(struct ring_reader *reader, void (*take)(void *context, struct slice record), void *context)
{
	pthread_mutex_lock(&reader->lock);
	reader->drained_ns = clock_now_ns();
	for (struct slice rest = buffer_slice(&reader->backlog); rest.len;) {
		struct perf_event_header header;

		memcpy(&header, rest.ptr, sizeof(header));
		take(context, slice_take(rest, header.size));
		rest = slice_skip(rest, header.size);
	}
	reader->backlog.len = 0;
	for (size_t i = 0; i < reader->events->rings.count; i++)
		ring_drain(&reader->events->rings.items[i], &reader->scratch, take, context);
	pthread_mutex_unlock(&reader->lock);
}
