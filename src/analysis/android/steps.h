/* The steps of batches_analyse, in the order in which they run, and what they share with the table and the summary. */
#ifndef FG_ANALYSIS_ANDROID_STEPS_H
#define FG_ANALYSIS_ANDROID_STEPS_H

#include "model/sink.h"

/* Rings 0 to 3 share the hardware, and a smaller one preempts a larger. The compute ring runs beside them. */
#define RING_COUNT 4
#define RING_COMPUTE 4

#define VERDICT_DRIVER "driver"

void batches_find_stages(struct gpu *gpu);
void batches_find_preemptions(struct gpu *gpu);
void batches_find_load(struct gpu *gpu, const struct trace *trace);
void batches_find_verdicts(struct gpu *gpu);
int batches_add_stacks(struct sink *sink);
void batches_add_lanes(struct trace *trace, const struct gpu *gpu);

/* Append sentences about each process's batches. */
void batches_describe(struct buffer *text, const struct gpu *gpu);

/* `later` - `earlier` across a wrap of a 32-bit counter. GPU_UNKNOWN if either is, or if they are out of order. */
uint64_t ticks_between(uint64_t earlier, uint64_t later);
uint64_t ticks_to_ns(const struct gpu *gpu, uint64_t ticks);

/* From submitted to retired, or else what the ticks show of that time. May be GPU_UNKNOWN. */
uint64_t batch_flight_ns(const struct gpu_batch *batch);
/* The total, or as much of it as the trace shows. */
uint64_t batch_elapsed_ns(const struct gpu_batch *batch);
/* How much shorter its time on the hardware could be at the trace's highest clock. May be GPU_UNKNOWN. */
uint64_t batch_clock_saving_ns(const struct gpu *gpu, const struct gpu_batch *batch);

static inline bool is_known(uint64_t number)
{
	return number != GPU_UNKNOWN;
}

static inline uint64_t known_or(uint64_t number, uint64_t fallback)
{
	return is_known(number) ? number : fallback;
}

/* As traced, or else the one that the driver gives to its priority. May be GPU_UNKNOWN. */
static inline uint64_t batch_ring(const struct gpu_batch *batch)
{
	if (is_known(batch->ring) || !is_known(batch->priority))
		return batch->ring;
	return MIN_OF(batch->priority / 4, (uint64_t)RING_COUNT - 1);
}

/* The process, or the thread where the trace has no process ids. */
static inline struct slice batch_owner(const struct gpu_batch *batch)
{
	if (batch->process.len)
		return batch->process;
	return batch->thread.len ? batch->thread : slice_from("[unknown]");
}

#endif
