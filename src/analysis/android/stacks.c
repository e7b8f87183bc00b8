/* GPU;PROCESS;context N;hardware, and beside it the waits under [waiting]. */
#include <inttypes.h>

#include "analysis/android/steps.h"

static node_id child_named(struct profile *profile, node_id parent, const char *name)
{
	return profile_child(profile, parent, profile_frame(profile, slice_from(name)));
}

static bool add_stage(struct profile *profile, node_id context, enum span_role role, const char *name, uint64_t time_ns)
{
	if (!known_or(time_ns, 0))
		return true;
	node_id parent = role == SPAN_WAITING ? child_named(profile, context, PROFILE_WAITING) : context;
	return profile_add(profile, child_named(profile, parent, name),
	                   (struct weight[COLUMN_COUNT]){ [COLUMN_VALUE] = weight_of(time_ns) });
}

static bool add_batch(struct profile *profile, node_id context, const struct gpu_batch *batch)
{
	if (!add_stage(profile, context, SPAN_WAITING, "queue", batch->queue_ns))
		return false;
	if (!is_known(batch->hardware_ns))
		return add_stage(profile, context, SPAN_WAITING, "in flight", batch_flight_ns(batch));
	uint64_t lost_ns = known_or(batch->preempted_ns, 0);
	return add_stage(profile, context, SPAN_WAITING, "ring", batch->ring_ns) &&
	       add_stage(profile, context, SPAN_WAITING, "preempted", lost_ns) &&
	       add_stage(profile, context, SPAN_WORK, "hardware", batch->hardware_ns - lost_ns);
}

int batches_add_stacks(struct profile *profile, const struct gpu *gpu, struct diag *diag)
{
	if (profile->differential)
		return diag_error(diag, "a GPU trace cannot be merged with stacks that have two counts");
	CLEANUP(buffer_release) struct buffer name = { 0 };
	node_id root = child_named(profile, PROFILE_ROOT, "GPU");
	for (size_t i = 0; i < gpu->batches.count; i++) {
		const struct gpu_batch *batch = &gpu->batches.items[i];
		if (batch->never_runs)
			continue;
		name.len = 0;
		buffer_printf(&name, "context %" PRIu64, batch->context);
		node_id process = profile_child(profile, root, profile_frame(profile, batch_owner(batch)));
		if (!add_batch(profile, child_named(profile, process, buffer_string(&name)), batch))
			return diag_error(diag, "the GPU batches' times add up to more than the limit of 2^64 - 1");
	}
	return 0;
}
