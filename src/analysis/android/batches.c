#include "analysis/android/batches.h"

#include "analysis/android/frames.h"
#include "analysis/android/steps.h"

/* A context belongs to one process, so a batch with no queued event has that of its neighbour in the context. Returns
 * whether any had none on this side. */
static bool inherit_processes(struct gpu *gpu, bool backwards)
{
	CLEANUP(intmap_release) struct intmap owned = { 0 };
	bool has_orphans = false;
	for (size_t step = 0; step < gpu->batches.count; step++) {
		size_t i = backwards ? gpu->batches.count - 1 - step : step;
		struct gpu_batch *batch = &gpu->batches.items[i];
		if (batch->process.len) {
			*intmap_put(&owned, batch->context) = (uint32_t)i + 1;
			continue;
		}
		uint32_t neighbour = is_known(batch->queued_ns) ? 0 : intmap_get(&owned, batch->context);
		if (neighbour) {
			batch->pid = gpu->batches.items[neighbour - 1].pid;
			batch->process = gpu->batches.items[neighbour - 1].process;
		}
		has_orphans |= !neighbour && !is_known(batch->queued_ns);
	}
	return has_orphans;
}

static void report_incomplete(const struct gpu *gpu, struct diag *diag)
{
	size_t count = 0, without_event = 0, without_ticks = 0;
	for (size_t i = 0; i < gpu->batches.count; i++) {
		const struct gpu_batch *batch = &gpu->batches.items[i];
		if (batch->never_runs)
			continue;
		count++;
		if (!is_known(batch->queue_ns) || !is_known(batch->total_ns))
			without_event++;
		else if (!is_known(batch->ring_ns) || !is_known(batch->hardware_ns))
			without_ticks++;
	}
	if (without_event + without_ticks)
		diag_note(diag,
		          "incomplete GPU batches: %zu of %zu (%zu with an event cut off, lost or not traced; "
		          "%zu without usable ticks)",
		          without_event + without_ticks, count, without_event, without_ticks);
}

static void keep(struct gpu *gpu, size_t index, size_t *kept)
{
	if (index != *kept)
		gpu->batches.items[*kept] = gpu->batches.items[index];
	++*kept;
}

static void keep_in_range(struct gpu *gpu)
{
	size_t kept = 0;
	for (size_t i = 0; i < gpu->batches.count; i++)
		if (gpu->batches.items[i].is_in_range)
			keep(gpu, i, &kept);
	gpu->batches.count = kept;
}

/* Only now, since the batches of other threads explain what happened to these. */
static void keep_chosen_threads(struct sink *sink)
{
	struct gpu *gpu = sink_gpu(sink);
	size_t kept = 0;
	for (size_t i = 0; i < gpu->batches.count; i++)
		if (sink_keeps(sink, &(struct sample){ .thread = gpu->batches.items[i].queuer }))
			keep(gpu, i, &kept);
	gpu->batches.count = kept;
}

int batches_analyse(struct sink *sink)
{
	struct gpu *gpu = sink_gpu(sink);
	if (gpu->batches.count) {
		if (inherit_processes(gpu, false))
			inherit_processes(gpu, true);
		batches_find_stages(gpu);
		batches_find_preemptions(gpu);
	}
	drawn_frames_analyse(sink);
	keep_in_range(gpu);
	if (!gpu->batches.count)
		return 0;
	if (sink_wants(sink)->keeps_trace) { /* no stack depends on these */
		batches_find_load(gpu, sink_trace(sink));
		batches_find_verdicts(gpu);
	}
	keep_chosen_threads(sink);
	report_incomplete(gpu, sink_diag(sink));
	if (sink_wants(sink)->keeps_timeline)
		batches_add_lanes(sink_trace(sink), gpu);
	return batches_add_stacks(sink);
}
