/* How long each stage of a batch took, and where its time on the hardware lies on the trace's clock. */
#include "analysis/android/steps.h"

#define WRAP (UINT64_C(1) << 32)
/* Anything longer is a damaged number. The limits also keep sums of a few such values far from overflow. */
#define TICKS_MAX (UINT64_C(1) << 40)
#define DURATION_MAX_NS 1e17
/* Events are written late, but never by this much. */
#define LATENESS_MAX_NS 1000000000

uint64_t ticks_between(uint64_t earlier, uint64_t later)
{
	if (!is_known(earlier) || !is_known(later))
		return GPU_UNKNOWN;
	if (later >= earlier)
		return later - earlier < TICKS_MAX ? later - earlier : GPU_UNKNOWN;
	return earlier < WRAP && later + WRAP - earlier < WRAP / 2 ? later + WRAP - earlier : GPU_UNKNOWN;
}

uint64_t ticks_to_ns(const struct gpu *gpu, uint64_t ticks)
{
	double rounded_ns = (double)ticks * 1e9 / gpu->tick_hz + 0.5;
	return is_known(ticks) && rounded_ns < DURATION_MAX_NS ? (uint64_t)rounded_ns : GPU_UNKNOWN;
}

static uint64_t time_between(uint64_t earlier_ns, uint64_t later_ns)
{
	return is_known(later_ns) && earlier_ns <= later_ns ? later_ns - earlier_ns : GPU_UNKNOWN;
}

/* Ticks that far outlast the batch's own events are stale or damaged. */
static uint64_t stage_between(const struct gpu *gpu, const struct gpu_batch *batch, uint64_t earlier, uint64_t later)
{
	uint64_t stage_ns = ticks_to_ns(gpu, ticks_between(earlier, later));
	uint64_t life_ns = time_between(known_or(batch->queued_ns, batch->submitted_ns), batch->retired_ns);
	return stage_ns > life_ns && stage_ns - life_ns > LATENESS_MAX_NS ? GPU_UNKNOWN : stage_ns;
}

/* The start by way of an event that has both a time and ticks. */
static uint64_t start_from(const struct gpu *gpu, const struct gpu_batch *batch, uint64_t time_ns, uint64_t ticks)
{
	uint64_t wait_ns = ticks_to_ns(gpu, ticks_between(ticks, batch->start_ticks)), start_ns;
	if (!is_known(wait_ns) || __builtin_add_overflow(time_ns, wait_ns, &start_ns))
		return GPU_UNKNOWN;
	return start_ns;
}

/* The counter restarts when the GPU sleeps, so each batch has its own anchor. Its end cannot follow the retired line.
 */
static uint64_t hardware_start(const struct gpu *gpu, const struct gpu_batch *batch)
{
	uint64_t latest_ns = time_between(batch->hardware_ns, batch->retired_ns);
	if (!is_known(latest_ns))
		return GPU_UNKNOWN;
	uint64_t anchored_ns = known_or(start_from(gpu, batch, batch->sync_ns, batch->sync_ticks),
	                                start_from(gpu, batch, batch->submitted_ns, batch->submit_ticks));
	return MIN_OF(anchored_ns, latest_ns);
}

void batches_find_stages(struct gpu *gpu)
{
	for (size_t i = 0; i < gpu->batches.count; i++) {
		struct gpu_batch *batch = &gpu->batches.items[i];
		batch->queue_ns = time_between(batch->queued_ns, batch->submitted_ns);
		batch->ring_ns = stage_between(gpu, batch, batch->submit_ticks, batch->start_ticks);
		batch->hardware_ns = stage_between(gpu, batch, batch->start_ticks, batch->retire_ticks);
		batch->total_ns = time_between(batch->queued_ns, batch->retired_ns);
		batch->hardware_start_ns = hardware_start(gpu, batch);
	}
}

uint64_t batch_flight_ns(const struct gpu_batch *batch)
{
	return known_or(time_between(batch->submitted_ns, batch->retired_ns), batch->hardware_ns);
}

uint64_t batch_elapsed_ns(const struct gpu_batch *batch)
{
	return known_or(batch->total_ns, known_or(batch_flight_ns(batch), known_or(batch->queue_ns, 0)));
}
