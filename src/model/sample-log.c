#include "model/sample-log.h"

#include "base/clock.h"

#define SLOTS_FIRST 1024

void sample_log_release(struct sample_log *log)
{
	mem_free(log->samples.items);
	mem_free(log->slots);
	threads_release(&log->threads);
	labels_release(&log->labels);
	*log = (struct sample_log){ 0 };
}

static bool are_alike(const struct sample *a, const struct sample *b)
{
	return a->stack == b->stack && a->time_ns == b->time_ns && a->thread == b->thread && a->labels == b->labels &&
	       a->metric == b->metric && a->has_time == b->has_time;
}

static void merge(struct sample *into, const struct sample *sample)
{
	into->weight = weight_sum(into->weight, sample->weight);
	into->count += sample->count;
}

static bool is_indexed(const struct sample_log *log, const struct sample *sample)
{
	return sample->has_time ? log->bucket_ns != 0 : !log->keeps_order;
}

static uint64_t mix(uint64_t hash, uint64_t value)
{
	hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
	return hash ^ hash >> 32;
}

/* The slot of the sample that is like this one, or the free one where it belongs. */
static uint32_t *find_slot(const struct sample_log *log, const struct sample *sample)
{
	uint64_t hash = mix(mix(mix(sample->metric, sample->time_ns), (uint64_t)sample->thread << 32 | sample->stack),
	                    sample->labels);
	for (;; hash++) {
		uint32_t *slot = &log->slots[hash & (log->slot_count - 1)];
		if (!*slot || are_alike(&log->samples.items[*slot - 1], sample))
			return slot;
	}
}

static void clear_index(struct sample_log *log, size_t room)
{
	mem_free(log->slots);
	for (log->slot_count = SLOTS_FIRST; log->slot_count < 2 * room;)
		log->slot_count *= 2;
	log->slots = mem_alloc(log->slot_count, sizeof(*log->slots));
}

static COLD void grow_index(struct sample_log *log)
{
	clear_index(log, log->indexed_count + 1);
	for (size_t i = 0; i < log->samples.count; i++)
		if (is_indexed(log, &log->samples.items[i]))
			*find_slot(log, &log->samples.items[i]) = (uint32_t)i + 1;
}

/* The two samples of a differential's line count as one neighbour. */
static struct sample *find_neighbour(const struct sample_log *log, const struct sample *sample)
{
	for (size_t back = 1; back <= MIN_OF(log->samples.count, (size_t)METRIC_COLUMNS); back++) {
		struct sample *earlier = &log->samples.items[log->samples.count - back];
		if (earlier->stack != sample->stack)
			break;
		if (are_alike(earlier, sample))
			return earlier;
	}
	return NULL;
}

static void put(struct sample_log *log, struct sample sample)
{
	struct sample *known = NULL;
	if (is_indexed(log, &sample)) {
		sample.time_ns -= sample.has_time ? sample.time_ns % log->bucket_ns : 0;
		sample.span_ns = 0;
		if (unlikely(2 * log->indexed_count >= log->slot_count))
			grow_index(log);
		uint32_t *slot = find_slot(log, &sample);
		if (*slot) {
			merge(&log->samples.items[*slot - 1], &sample);
			return;
		}
		*slot = (uint32_t)log->samples.count + 1;
		log->indexed_count++;
	} else if (!sample.has_time) {
		known = find_neighbour(log, &sample);
	}
	if (known) {
		merge(known, &sample);
		return;
	}
	VECTOR_PUSH(log->samples, sample);
	log->timed_count += sample.has_time;
}

void sample_log_coarsen(struct sample_log *log, uint64_t bucket_ns)
{
	if (bucket_ns <= log->bucket_ns)
		return;
	size_t count = log->samples.count;
	log->bucket_ns = bucket_ns;
	log->samples.count = log->timed_count = log->indexed_count = 0;
	clear_index(log, count);
	for (size_t i = 0; i < count; i++)
		put(log, log->samples.items[i]);
}

/* Round numbers, each a multiple of the one before. */
static uint64_t wider_than(uint64_t bucket_ns)
{
	static const unsigned widths_ms[] = { 1, 5, 10, 50, 100, 500, 1000, 5000, 10000, 30000, 60000 };
	for (size_t i = 0; i < ARRAY_LEN(widths_ms); i++)
		if (widths_ms[i] * NS_PER_MS > bucket_ns)
			return widths_ms[i] * NS_PER_MS;
	return 2 * bucket_ns;
}

static size_t limit_of(const struct sample_log *log)
{
	return log->limit ? log->limit : SAMPLE_LOG_EXACT_MAX;
}

/* With more distinct stacks than one bucket may hold, it is the limit that gives way. */
static COLD void widen(struct sample_log *log)
{
	log->has_widened = true;
	while (log->timed_count > limit_of(log) / 2 && log->bucket_ns <= MIN_OF(log->latest_ns, UINT64_MAX / 2))
		sample_log_coarsen(log, wider_than(log->bucket_ns));
	log->limit = MAX_OF(limit_of(log), 2 * log->timed_count);
}

void sample_log_add(struct sample_log *log, struct sample sample)
{
	log->latest_ns = MAX_OF(log->latest_ns, sample.time_ns);
	put(log, sample);
	if (unlikely(log->timed_count > limit_of(log)))
		widen(log);
}

void sample_log_close(struct sample_log *log)
{
	if (log->has_widened)
		widen(log);
	mem_free(log->slots);
	log->slots = NULL;
	log->slot_count = 0;
}
