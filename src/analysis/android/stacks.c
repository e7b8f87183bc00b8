/* GPU;PROCESS;context N;hardware, and beside it the waits under [waiting]. */
#include <inttypes.h>

#include "analysis/android/steps.h"

static node_id child_named(struct sink *sink, node_id parent, const char *name)
{
	return sink_child(sink, parent, sink_frame(sink, slice_from(name)));
}

/* `sample` is the batch's, at the stack of its context. */
static bool add_stage(struct sink *sink, struct sample sample, enum span_role role, const char *name, uint64_t time_ns)
{
	if (!known_or(time_ns, 0))
		return true;
	node_id parent = role == SPAN_WAITING ? child_named(sink, sample.stack, PROFILE_WAITING) : sample.stack;
	sample.stack = child_named(sink, parent, name);
	sample.weight = weight_of(time_ns);
	return sink_add(sink, &sample) == 0;
}

static bool add_batch(struct sink *sink, node_id context, const struct gpu_batch *batch)
{
	struct sample sample = { .time_ns = batch->life.start_ns,
		                 .span_ns = batch->life.duration_ns,
		                 .stack = context,
		                 .thread = batch->queuer,
		                 .metric = batch->metric,
		                 .has_time = true };
	if (!add_stage(sink, sample, SPAN_WAITING, "queue", batch->queue_ns))
		return false;
	if (!is_known(batch->hardware_ns))
		return add_stage(sink, sample, SPAN_WAITING, "in flight", batch_flight_ns(batch));
	uint64_t lost_ns = known_or(batch->preempted_ns, 0);
	return add_stage(sink, sample, SPAN_WAITING, "ring", batch->ring_ns) &&
	       add_stage(sink, sample, SPAN_WAITING, "preempted", lost_ns) &&
	       add_stage(sink, sample, SPAN_WORK, "hardware", batch->hardware_ns - lost_ns);
}

int batches_add_stacks(struct sink *sink)
{
	const struct gpu *gpu = sink_gpu(sink);
	CLEANUP(buffer_release) struct buffer name = { 0 };
	node_id root = child_named(sink, PROFILE_ROOT, "GPU");
	for (size_t i = 0; i < gpu->batches.count; i++) {
		const struct gpu_batch *batch = &gpu->batches.items[i];
		if (batch->never_runs)
			continue;
		name.len = 0;
		buffer_printf(&name, "context %" PRIu64, batch->context);
		node_id process = sink_child(sink, root, sink_frame(sink, batch_owner(batch)));
		if (!add_batch(sink, child_named(sink, process, buffer_string(&name)), batch))
			return -1;
	}
	return 0;
}
