/* Which batches were slow, and why. docs/gpu-batches.md states these rules. */
#include <stdlib.h>

#include "analysis/android/steps.h"

/* Far above what is usual: this many times the median of a context with enough batches, and noticeably longer. */
#define UNUSUAL_FACTOR 3
#define UNUSUAL_EXCESS_NS 2000000
#define USUAL_BATCHES_MIN 5

#define PREEMPTED_SHARE 0.25
#define LOW_CLOCK_SHARE 0.8
#define SATURATED_PERCENT 90

struct timed_batch {
	uint64_t context, elapsed_ns;
	int32_t pid; /* context ids are used again */
	struct gpu_batch *batch;
};

static int compare_contexts(const struct timed_batch *a, const struct timed_batch *b)
{
	return a->context != b->context ? COMPARE(a->context, b->context) : COMPARE(a->pid, b->pid);
}

static int by_context_and_time(const void *left, const void *right)
{
	const struct timed_batch *a = left, *b = right;
	int order = compare_contexts(a, b);
	return order ? order : COMPARE(a->elapsed_ns, b->elapsed_ns);
}

static const char *verdict_of(const struct gpu *gpu, const struct gpu_batch *batch)
{
	uint64_t flight_ns = batch_flight_ns(batch);
	if (is_known(batch->queue_ns) && batch->queue_ns >= known_or(flight_ns, 0))
		return VERDICT_DRIVER;
	/* With the submitted event lost, time before the hardware's could have been spent on either side. */
	if (!is_known(batch->submitted_ns) && known_or(flight_ns, 0) < batch_elapsed_ns(batch) / 2)
		return "unknown";
	/* The hardware was done long before the driver said so. */
	if (is_known(batch->ring_ns) && is_known(batch->hardware_ns) &&
	    batch->ring_ns + batch->hardware_ns < batch_elapsed_ns(batch) / 4)
		return VERDICT_DRIVER;
	if (known_or(batch->preempted_ns, 0) && (double)batch->preempted_ns >= PREEMPTED_SHARE * (double)flight_ns)
		return "preempted";
	if (batch->frequency_hz <= LOW_CLOCK_SHARE * gpu->highest_hz)
		return "low clock";
	return batch->busy_percent >= SATURATED_PERCENT ? "saturated" : "hardware";
}

static void judge_context(const struct gpu *gpu, const struct timed_batch *sorted, size_t count)
{
	uint64_t unusual_ns = UINT64_MAX, median_ns = sorted[(count - 1) / 2].elapsed_ns;
	if (count >= USUAL_BATCHES_MIN && median_ns < UINT64_MAX / UNUSUAL_FACTOR)
		unusual_ns = MAX_OF(median_ns * UNUSUAL_FACTOR, median_ns + UNUSUAL_EXCESS_NS);
	for (size_t i = 0; i < count; i++)
		if (sorted[i].elapsed_ns > MIN_OF(sorted[i].batch->budget_ns, unusual_ns))
			sorted[i].batch->verdict = verdict_of(gpu, sorted[i].batch);
}

void batches_find_verdicts(struct gpu *gpu)
{
	CLEANUP(mem_freep) struct timed_batch *timed = mem_alloc(gpu->batches.count, sizeof(*timed));
	size_t count = 0;
	for (size_t i = 0; i < gpu->batches.count; i++) {
		struct gpu_batch *batch = &gpu->batches.items[i];
		uint64_t elapsed_ns = batch_elapsed_ns(batch);
		if (batch->never_runs || !elapsed_ns)
			continue;
		/* One that never retired says nothing of what is usual. */
		if (is_known(batch->retired_ns))
			timed[count++] = (struct timed_batch){ batch->context, elapsed_ns, batch->pid, batch };
		else if (elapsed_ns > batch->budget_ns)
			batch->verdict = verdict_of(gpu, batch);
	}
	qsort(timed, count, sizeof(*timed), by_context_and_time);
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && compare_contexts(&timed[first], &timed[end]) == 0)
			end++;
		judge_context(gpu, &timed[first], end - first);
	}
}
