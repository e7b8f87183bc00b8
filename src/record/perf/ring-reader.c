#include "record/perf/ring-reader.h"

#include <errno.h>
#include <pthread.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "record/perf/watchers.h"

#define BACKLOG_BYTES ((size_t)64 << 20)
#define CHECK_MIN_NS NS_PER_MS
#define CHECK_MAX_NS (100 * NS_PER_MS)
#define CHECK_AT_UNKNOWN_RATE_NS (8 * NS_PER_MS)
/* A watcher that slept would let its CPU's thread run on. */
#define SPIN_NS (300 * NS_PER_US)
#define WORD sizeof(uint64_t)

struct ring_reader {
	struct event_set *events;
	uint64_t check_ns;
	int timer; /* wakes the thread. Each drain puts it off, so the thread sleeps while the caller keeps up. */
	pthread_t thread;
	bool has_thread;
	struct watchers *watchers;
	struct buffer taken; /* a backlog that the caller is working through */

	pthread_mutex_t lock; /* for the rings and all below */
	bool is_ending;
	struct buffer backlog; /* for each record: itself, the size of its snapshot in a word, and that */
	struct buffer scratch, snapshot;
	struct snapper snapper;
};

static uint64_t word_at(const char *bytes)
{
	uint64_t word;

	memcpy(&word, bytes, WORD);
	return word;
}

/* Where the size of a sample's copy of the stack is, or 0 if it has none. */
static size_t stack_offset(const struct perf_event_attr *attr, struct slice sample)
{
	size_t offset = sizeof(struct sample_start) + WORD /* time */;

	if (!attr->sample_stack_user)
		return 0;
	if (attr->sample_type & PERF_SAMPLE_PERIOD)
		offset += WORD;
	offset += WORD * (1 + word_at(sample.ptr + offset)); /* the call chain */
	if (word_at(sample.ptr + offset) == PERF_SAMPLE_REGS_ABI_NONE)
		return 0;
	offset += WORD * (1 + (size_t)__builtin_popcountll(attr->sample_regs_user));
	return word_at(sample.ptr + offset) ? offset : 0;
}

/* Keeps only the used part of a stack, which is mostly a small one. */
static void add_record(struct ring_reader *reader, struct slice record)
{
	struct buffer *backlog = &reader->backlog;
	struct perf_event_header header;

	memcpy(&header, record.ptr, sizeof(header));
	size_t event = EVENT_SAMPLED;
	if (header.type == PERF_RECORD_SAMPLE)
		decoder_find_event(reader->events->decoder, word_at(record.ptr + sizeof(header)), &event);
	size_t offset = header.type == PERF_RECORD_SAMPLE ? stack_offset(&reader->events->attrs[event], record) : 0;
	if (!offset) {
		buffer_add(backlog, record);
		return;
	}
	struct slice used = slice_skip(record, record.len - WORD);
	uint64_t kept = MAX_OF((word_at(used.ptr) + WORD - 1) / WORD, 1) * WORD;
	char *copy = buffer_reserve(backlog, record.len);

	header.size = (uint16_t)(offset + WORD + kept + WORD);
	buffer_add(backlog, slice_take(record, header.size - WORD));
	buffer_add(backlog, used);
	memcpy(copy, &header, sizeof(header));
	memcpy(copy + offset, &kept, WORD);
}

static void add_to_backlog(void *context, struct slice record)
{
	struct ring_reader *reader = context;

	reader->snapshot.len = 0;
	snapper_take(&reader->snapper, reader->events, record, &reader->snapshot);
	add_record(reader, record);
	buffer_add(&reader->backlog, (struct slice){ (const char *)&(uint64_t){ reader->snapshot.len }, WORD });
	buffer_add(&reader->backlog, buffer_slice(&reader->snapshot));
}

static void fill_backlog(struct ring_reader *reader)
{
	for (size_t i = 0; i < reader->events->rings.count; i++) {
		struct ring *ring = &reader->events->rings.items[i];

		if (reader->backlog.len + ring->size <= BACKLOG_BYTES)
			ring_drain(ring, &reader->scratch, add_to_backlog, reader);
	}
}

static void wake_thread_every(struct ring_reader *reader, uint64_t period_ns)
{
	struct timespec period = { (time_t)(period_ns / NS_PER_SECOND), (long)(period_ns % NS_PER_SECOND) };

	timerfd_settime(reader->timer, 0, &(struct itimerspec){ period, period }, NULL);
}

static void *keep_draining(void *context)
{
	struct ring_reader *reader = context;

	for (bool is_ending = false; !is_ending;) {
		uint64_t expiries;

		if (read(reader->timer, &expiries, sizeof(expiries)) < 0 && errno != EINTR)
			break;
		pthread_mutex_lock(&reader->lock);
		is_ending = reader->is_ending;
		if (!is_ending)
			fill_backlog(reader);
		pthread_mutex_unlock(&reader->lock);
	}
	return NULL;
}

struct ring_reader *ring_reader_new(struct event_set *events)
{
	struct ring_reader *reader = mem_alloc(1, sizeof(*reader));
	uint64_t fill_ns = event_set_fill_ns(events);

	reader->events = events;
	reader->check_ns = fill_ns ? MIN_OF(MAX_OF(fill_ns / 2, CHECK_MIN_NS), CHECK_MAX_NS) : CHECK_AT_UNKNOWN_RATE_NS;
	pthread_mutex_init(&reader->lock, NULL);
	reader->timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
	wake_thread_every(reader, reader->check_ns);
	/* Without the thread, more may be lost, which is counted. */
	reader->has_thread = pthread_create(&reader->thread, NULL, keep_draining, reader) == 0;
	return reader;
}

void ring_reader_free(struct ring_reader *reader)
{
	if (!reader)
		return;
	watchers_free(reader->watchers);
	pthread_mutex_lock(&reader->lock);
	reader->is_ending = true;
	wake_thread_every(reader, NS_PER_US);
	pthread_mutex_unlock(&reader->lock);
	if (reader->has_thread)
		pthread_join(reader->thread, NULL);
	close(reader->timer);
	pthread_mutex_destroy(&reader->lock);
	buffer_release(&reader->backlog);
	buffer_release(&reader->taken);
	buffer_release(&reader->scratch);
	buffer_release(&reader->snapshot);
	snapper_release(&reader->snapper);
	mem_free(reader);
}

struct taker {
	record_taker *take;
	void *context;
};

static void take_plain(void *context, struct slice record)
{
	const struct taker *taker = context;

	taker->take(taker->context, record, slice_from(""));
}

static void take_backlog(struct buffer *backlog, record_taker *take, void *context)
{
	for (struct slice rest = buffer_slice(backlog); rest.len;) {
		struct perf_event_header header;

		memcpy(&header, rest.ptr, sizeof(header));
		struct slice snapshot =
			slice_take(slice_skip(rest, header.size + WORD), word_at(rest.ptr + header.size));
		take(context, slice_take(rest, header.size), snapshot);
		rest = slice_between(slice_end(snapshot), slice_end(rest));
	}
	backlog->len = 0;
}

void ring_reader_drain(struct ring_reader *reader, record_taker *take, void *context)
{
	pthread_mutex_lock(&reader->lock);
	wake_thread_every(reader, reader->check_ns);
	if (reader->watchers) {
		fill_backlog(reader);
		struct buffer full = reader->backlog;
		reader->backlog = reader->taken;
		reader->taken = full;
	} else {
		take_backlog(&reader->backlog, take, context);
		for (size_t i = 0; i < reader->events->rings.count; i++)
			ring_drain(&reader->events->rings.items[i], &reader->scratch, take_plain,
			           &(struct taker){ take, context });
	}
	pthread_mutex_unlock(&reader->lock);
	take_backlog(&reader->taken, take, context);
}

static void serve(void *context)
{
	struct ring_reader *reader = context;

	for (uint64_t end_ns = clock_now_ns() + SPIN_NS; pthread_mutex_trylock(&reader->lock) != 0;)
		if (clock_now_ns() >= end_ns) {
			pthread_mutex_lock(&reader->lock);
			break;
		}
	fill_backlog(reader);
	pthread_mutex_unlock(&reader->lock);
}

void ring_reader_watch(struct ring_reader *reader)
{
	if (reader->watchers)
		return;
	pthread_mutex_lock(&reader->lock);
	reader->snapper.snapshots = snapshots_new();
	pthread_mutex_unlock(&reader->lock);
	reader->watchers = watchers_new(reader->events, serve, reader);
}

bool ring_reader_is_watching(const struct ring_reader *reader)
{
	return reader->watchers;
}

void ring_reader_snap(struct ring_reader *reader, const struct runtime_moment *moment, struct buffer *snapshot)
{
	if (!reader->watchers)
		return;
	pthread_mutex_lock(&reader->lock);
	snapshots_take(reader->snapper.snapshots, moment, SNAPSHOT_STOPPED, snapshot);
	pthread_mutex_unlock(&reader->lock);
}
