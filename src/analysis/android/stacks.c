/* GPU;PROCESS;context N;hardware, and beside it the waits under [waiting]. */
#include <inttypes.h>
#include <stdio.h>

#include "analysis/android/steps.h"

#define CONTEXTS_CACHED 64

enum stage { STAGE_QUEUE, STAGE_IN_FLIGHT, STAGE_RING, STAGE_PREEMPTED, STAGE_HARDWARE, STAGES };

/* The stacks of one process's context; 0 until they are needed. */
struct context_stacks {
	uint64_t context;
	struct slice owner;
	node_id stack, stages[STAGES];
};

static node_id child_named(struct sink *sink, node_id parent, const char *name)
{
	return sink_child(sink, parent, sink_frame(sink, slice_from(name)));
}

static COLD node_id stage_under(struct sink *sink, node_id context, enum stage stage)
{
	static const char *const names[STAGES] = { "queue", "in flight", "ring", "preempted", "hardware" };
	node_id parent = stage == STAGE_HARDWARE ? context : child_named(sink, context, PROFILE_WAITING);
	return child_named(sink, parent, names[stage]);
}

static bool add_stage(struct sink *sink, struct context_stacks *stacks, struct sample *sample, enum stage stage,
                      uint64_t time_ns)
{
	if (!known_or(time_ns, 0))
		return true;
	if (!stacks->stages[stage])
		stacks->stages[stage] = stage_under(sink, stacks->stack, stage);
	sample->stack = stacks->stages[stage];
	sample->weight = weight_of(time_ns);
	return sink_add(sink, sample) == 0;
}

static bool add_batch(struct sink *sink, struct context_stacks *stacks, const struct gpu_batch *batch)
{
	struct sample sample = { .time_ns = batch->life.start_ns,
		                 .span_ns = batch->life.duration_ns,
		                 .thread = batch->queuer,
		                 .metric = batch->metric,
		                 .has_time = true };
	if (!add_stage(sink, stacks, &sample, STAGE_QUEUE, batch->queue_ns))
		return false;
	if (!is_known(batch->hardware_ns))
		return add_stage(sink, stacks, &sample, STAGE_IN_FLIGHT, batch_flight_ns(batch));
	uint64_t lost_ns = known_or(batch->preempted_ns, 0);
	return add_stage(sink, stacks, &sample, STAGE_RING, batch->ring_ns) &&
	       add_stage(sink, stacks, &sample, STAGE_PREEMPTED, lost_ns) &&
	       add_stage(sink, stacks, &sample, STAGE_HARDWARE, batch->hardware_ns - lost_ns);
}

static struct context_stacks stacks_of(struct sink *sink, node_id root, const struct gpu_batch *batch)
{
	char name[sizeof("context ") + NUMBER_TEXT_MAX];
	snprintf(name, sizeof(name), "context %" PRIu64, batch->context);
	node_id process = sink_child(sink, root, sink_frame(sink, batch_owner(batch)));
	return (struct context_stacks){ batch->context, batch_owner(batch), .stack = child_named(sink, process, name) };
}

int batches_add_stacks(struct sink *sink)
{
	const struct gpu *gpu = sink_gpu(sink);
	struct context_stacks cache[CONTEXTS_CACHED] = { 0 };
	node_id root = child_named(sink, PROFILE_ROOT, "GPU");
	for (size_t i = 0; i < gpu->batches.count; i++) {
		const struct gpu_batch *batch = &gpu->batches.items[i];
		if (batch->never_runs)
			continue;
		struct context_stacks *stacks = &cache[batch->context % CONTEXTS_CACHED];
		if (stacks->context != batch->context || !slice_equal(stacks->owner, batch_owner(batch)))
			*stacks = stacks_of(sink, root, batch);
		if (!add_batch(sink, stacks, batch))
			return -1;
	}
	return 0;
}
