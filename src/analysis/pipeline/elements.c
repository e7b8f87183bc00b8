#include "analysis/pipeline/elements.h"

#define NO_FEEDER UINT32_MAX

struct placing {
	element_id feeder;
	size_t inputs;
	node_id stack; /* 0 until it is placed */
	bool is_pending;
};

static struct placing *find_feeders(const struct pipeline *pipeline)
{
	struct placing *placings = mem_alloc(pipeline->elements.count, sizeof(*placings));
	for (size_t i = 0; i < pipeline->links.count; i++) {
		placings[pipeline->links.items[i].to].feeder = pipeline->links.items[i].from;
		placings[pipeline->links.items[i].to].inputs++;
	}
	for (size_t id = 0; id < pipeline->elements.count; id++)
		if (placings[id].inputs != 1 || element_is_queue(&pipeline->elements.items[id]))
			placings[id].feeder = NO_FEEDER;
	return placings;
}

/* Go upstream to an element that has its stack, or starts one, or closes a loop; then place all on the way back. */
static node_id place(struct profile *profile, const struct pipeline *pipeline, struct placing *placings,
                     element_id wanted)
{
	VECTOR(element_id) pending = { 0 };
	element_id id = wanted;
	for (; id != NO_FEEDER && !placings[id].is_pending; id = placings[id].feeder) {
		placings[id].is_pending = true;
		VECTOR_PUSH(pending, id);
	}
	node_id stack = id == NO_FEEDER ? PROFILE_ROOT : placings[id].stack;
	while (pending.count) {
		id = pending.items[--pending.count];
		if (profile->nodes[stack].depth + 2 > PROFILE_DEPTH_MAX)
			stack = PROFILE_ROOT;
		stack = placings[id].stack =
			profile_child(profile, stack, profile_frame(profile, pipeline->elements.items[id].name));
	}
	mem_free(pending.items);
	return placings[wanted].stack;
}

int elements_add_stacks(struct profile *profile, const struct pipeline *pipeline, struct diag *diag)
{
	CLEANUP(mem_freep) struct placing *placings = find_feeders(pipeline);
	for (element_id id = 0; id < pipeline->elements.count; id++) {
		const struct element *element = &pipeline->elements.items[id];
		if (!element->time_ns)
			continue;
		if (profile->differential)
			return diag_error(diag, "a pipeline's trace cannot be merged with stacks that have two counts");
		node_id stack = place(profile, pipeline, placings, id);
		if (element_is_queue(element))
			stack = profile_child(profile, stack, profile_frame(profile, slice_from(PROFILE_WAITING)));
		if (!profile_add(profile, stack,
		                 (struct weight[COLUMN_COUNT]){ [COLUMN_VALUE] = weight_of(element->time_ns) }))
			return diag_error(diag, "the elements' times add up to more than the limit of 2^64 - 1");
	}
	return 0;
}
