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
static node_id place(struct sink *sink, const struct pipeline *pipeline, struct placing *placings, element_id wanted)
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
		if (sink_depth(sink, stack) + 2 > PROFILE_DEPTH_MAX)
			stack = PROFILE_ROOT;
		stack = placings[id].stack =
			sink_child(sink, stack, sink_frame(sink, pipeline->elements.items[id].name));
	}
	mem_free(pending.items);
	return placings[wanted].stack;
}

/* `stacks` is numbered by timing_stack. */
static int add_timings(struct sink *sink, struct pipeline *pipeline, const node_id *stacks)
{
	sink_take_buckets(sink, &pipeline->timings);
	for (size_t i = 0; i < pipeline->timings.samples.count; i++) {
		struct sample timing = pipeline->timings.samples.items[i];
		struct sample sample = { .weight = timing.weight,
			                 .time_ns = timing.time_ns,
			                 .stack = stacks[timing.stack],
			                 .has_time = true };
		if (pipeline->elements.items[timing_element(timing.stack)].timers >> timing.metric & 1 &&
		    sink_add(sink, &sample) < 0)
			return -1;
	}
	sample_log_release(&pipeline->timings);
	return 0;
}

int elements_add_stacks(struct sink *sink)
{
	struct pipeline *pipeline = sink_pipeline(sink);
	CLEANUP(mem_freep) struct placing *placings = find_feeders(pipeline);
	CLEANUP(mem_freep) node_id *stacks = mem_alloc(pipeline->elements.count, 2 * sizeof(*stacks));
	for (element_id id = 0; id < pipeline->elements.count; id++) {
		const struct element *element = &pipeline->elements.items[id];
		if (!element->time_ns)
			continue;
		uint64_t busy_ns = element_busy_ns(element), waiting_ns = element->time_ns - busy_ns;
		node_id own = place(sink, pipeline, placings, id);
		node_id waiting =
			waiting_ns ? sink_child(sink, own, sink_frame(sink, slice_from(PROFILE_WAITING))) : own;
		stacks[timing_stack(id, true)] = busy_ns ? own : waiting;
		stacks[timing_stack(id, false)] = waiting;
		if (!pipeline->timings.samples.count &&
		    ((busy_ns && sink_sample(sink, own, weight_of(busy_ns)) < 0) ||
		     (waiting_ns && sink_sample(sink, waiting, weight_of(waiting_ns)) < 0)))
			return -1;
	}
	return add_timings(sink, pipeline, stacks);
}
