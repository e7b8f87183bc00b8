/* A batch was preempted by each batch of a more urgent ring that started while it was on the hardware. This is decided
 * in ticks: on the trace's clock, the anchors' jitter would make batches that ran back to back overlap. */
#include <math.h>

#include "analysis/android/steps.h"
#include "base/sort.h"

/* Ticks that differ from the trace's clock by more than this are of another run of the counter. */
#define DRIFT_MAX_NS 20e6

/* Of a batch's preemptors, so many are looked at for their contexts. */
#define PREEMPTORS_TRIED 256

/* A tick count that neither wraps nor restarts. */
struct moment {
	size_t epoch;
	int64_t ticks;
};

struct run {
	struct gpu_batch *batch;
	uint64_t start_ns, start_ticks, ring; /* the batch's, copied so that it need not be fetched */
	struct moment start;
	int64_t length;
};

/* A run of a more urgent ring, with running totals over it and those before it. */
struct preemptor {
	const struct gpu_batch *batch;
	struct moment start;
	int64_t latest_end; /* in its epoch */
	int64_t covered;    /* the length of their union */
};

static int compare_moments(struct moment a, struct moment b)
{
	return a.epoch != b.epoch ? COMPARE(a.epoch, b.epoch) : COMPARE(a.ticks, b.ticks);
}

static bool by_trace_clock(const void *left, const void *right)
{
	const struct run *a = left, *b = right;
	return a->start_ns < b->start_ns;
}

static bool by_ticks(const void *left, const void *right)
{
	const struct run *a = left, *b = right;
	return compare_moments(a->start, b->start) < 0;
}

static struct moment start_after(const struct gpu *gpu, const struct run *previous, const struct run *run)
{
	struct moment restarted = { previous->start.epoch + 1, 0 };
	uint64_t ahead = ticks_between(previous->start_ticks, run->start_ticks);
	uint64_t behind = ticks_between(run->start_ticks, previous->start_ticks);
	if (!is_known(ahead) && !is_known(behind))
		return restarted;
	int64_t step = ahead <= behind ? (int64_t)ahead : -(int64_t)behind;
	double step_ns = (double)(run->start_ns - previous->start_ns);
	if (fabs((double)step * 1e9 / gpu->tick_hz - step_ns) > DRIFT_MAX_NS)
		return restarted;
	return (struct moment){ previous->start.epoch, previous->start.ticks + step };
}

static size_t list_preemptors(struct preemptor *list, const struct run *runs, size_t run_count, uint64_t ring)
{
	size_t count = 0;
	struct preemptor last = { .latest_end = INT64_MIN };
	for (const struct run *run = runs; run < runs + run_count; run++) {
		if (run->ring >= ring)
			continue;
		int64_t from = run->start.ticks, end = from + run->length;
		if (run->start.epoch == last.start.epoch)
			from = MAX_OF(from, last.latest_end);
		end = MAX_OF(from, end);
		last = list[count++] = (struct preemptor){ run->batch, run->start, end, last.covered + (end - from) };
	}
	return count;
}

static size_t count_before(const struct preemptor *list, size_t count, struct moment moment)
{
	size_t low = 0;
	while (low < count) {
		size_t middle = low + (count - low) / 2;
		if (compare_moments(list[middle].start, moment) < 0)
			low = middle + 1;
		else
			count = middle;
	}
	return low;
}

/* Up to `ticks`, which lies between the start of `last` and that of the next. */
static int64_t covered_until(const struct preemptor *last, int64_t ticks)
{
	return last->covered - MAX_OF(last->latest_end - ticks, (int64_t)0);
}

static void name_preemptors(struct gpu_batch *batch, const struct preemptor *list, size_t count)
{
	for (size_t i = 0;
	     i < MIN_OF(count, (size_t)PREEMPTORS_TRIED) && batch->preemptor_count <= GPU_PREEMPTORS_NAMED; i++) {
		unsigned at = 0;
		while (at < batch->preemptor_count && batch->preemptors[at].context != list[i].batch->context)
			at++;
		if (at < GPU_PREEMPTORS_NAMED)
			batch->preemptors[at] =
				(struct gpu_preemptor){ list[i].batch->context, list[i].batch->process };
		batch->preemptor_count += at == batch->preemptor_count;
	}
}

static void measure(const struct gpu *gpu, const struct run *run, const struct preemptor *list, size_t count)
{
	struct moment start = run->start, end = { start.epoch, start.ticks + run->length };
	size_t first = count_before(list, count, (struct moment){ start.epoch, start.ticks + 1 });
	size_t after = count_before(list, count, end);
	if (first >= after)
		return;
	int64_t lost =
		covered_until(&list[after - 1], end.ticks) - covered_until(&list[first], list[first].start.ticks);
	run->batch->preemptions = after - first;
	name_preemptors(run->batch, list + first, after - first);
	run->batch->preempted_ns = ticks_to_ns(gpu, (uint64_t)lost);
}

void batches_find_preemptions(struct gpu *gpu)
{
	CLEANUP(mem_freep) struct run *runs = mem_resize(NULL, gpu->batches.count, sizeof(*runs));
	size_t count = 0;
	bool has_several_rings = false;
	for (size_t i = 0; i < gpu->batches.count; i++) {
		struct gpu_batch *batch = &gpu->batches.items[i];
		bool is_placed = is_known(batch->hardware_start_ns);
		batch->preemptions = batch->preempted_ns = is_placed ? 0 : GPU_UNKNOWN;
		if (!is_placed || batch_ring(batch) >= RING_COUNT)
			continue;
		runs[count++] =
			(struct run){ batch, batch->hardware_start_ns, batch->start_ticks, batch_ring(batch),
			              .length = (int64_t)ticks_between(batch->start_ticks, batch->retire_ticks) };
		has_several_rings |= batch_ring(batch) != runs[0].ring;
	}
	if (!has_several_rings)
		return;
	runs = sort_runs(runs, count, sizeof(*runs), by_trace_clock);
	for (size_t i = 1; i < count; i++)
		runs[i].start = start_after(gpu, &runs[i - 1], &runs[i]);
	runs = sort_runs(runs, count, sizeof(*runs), by_ticks);

	CLEANUP(mem_freep) struct preemptor *list = mem_resize(NULL, count, sizeof(*list));
	for (uint64_t ring = 1; ring < RING_COUNT; ring++) {
		size_t listed = list_preemptors(list, runs, count, ring);
		for (size_t i = 0; i < count; i++)
			if (runs[i].ring == ring)
				measure(gpu, &runs[i], list, listed);
	}
}
