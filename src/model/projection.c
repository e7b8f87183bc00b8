#include "model/projection.h"

#define NODES_AT_ONCE 64

void projection_look_ahead(const struct profile *result, const struct profile *source, const node_id *node_of,
                           node_id node)
{
	if (node % NODES_AT_ONCE)
		return;
	struct profile_walk walks[NODES_AT_ONCE];
	size_t count = MIN_OF(source->node_count - node, (size_t)NODES_AT_ONCE);
	for (size_t i = 0; i < count; i++) {
		const struct profile_node *at = &source->nodes[node + i];
		walks[i] = (struct profile_walk){ node_of[at->parent], &at->frame, 1 };
	}
	profile_fetch_walks(result, walks, count);
}

static struct projection begin(const struct profile *source)
{
	struct profile *own = profile_new_like(source);
	return (struct projection){ source, own, own, mem_alloc(source->node_count, sizeof(node_id)) };
}

static struct projection finish(struct projection projection)
{
	const struct profile *source = projection.source;
	profile_drop_index(projection.own);
	for (metric_id metric = 0; metric < profile_column_count(source); metric++) {
		for (node_id node = 0; node < source->node_count; node++) {
			struct weight weight = profile_self(source, metric, node);
			if (!weight_is_zero(weight))
				profile_add(projection.own, projection.node_of[node], metric, weight);
		}
	}
	return projection;
}

struct projection projection_of(const struct profile *source)
{
	if (!source->frames->details.count)
		return (struct projection){ .source = source, .profile = source };
	struct projection result = begin(source);
	for (node_id node = 1; node < source->node_count; node++) {
		projection_look_ahead(result.own, source, result.node_of, node);
		result.node_of[node] = profile_child(result.own, result.node_of[source->nodes[node].parent],
		                                     frames_function(source->frames, source->nodes[node].frame));
	}
	return finish(result);
}

/* A stack that is being turned round. */
struct climb {
	node_id leaf;
	node_id next; /* the innermost of its nodes that is not in the result yet */
};

/* The stacks that have reached one node of the newest level. */
struct arrivals {
	struct weight total[METRIC_COLUMNS];
	size_t count;
};

static void climb_one_frame(struct projection *result, struct climb *climb)
{
	const struct profile_node *at = &result->source->nodes[climb->next];
	node_id *reached = &result->node_of[climb->leaf];
	*reached = profile_child(result->own, *reached, frames_function(result->source->frames, at->frame));
	climb->next = at->parent;
}

static bool is_followed(const struct arrivals *arrivals, const double least[METRIC_COLUMNS])
{
	for (int metric = 0; metric < METRIC_COLUMNS; metric++)
		if (!weight_is_zero(arrivals->total[metric]) &&
		    weight_to_double(arrivals->total[metric]) >= least[metric])
			return true;
	return false;
}

/* Take each stack one frame further, and return how many are to go on. */
static size_t add_level(struct projection *result, struct climb *climbs, size_t count,
                        const double least[METRIC_COLUMNS])
{
	size_t first = result->own->node_count, kept = 0;
	for (size_t i = 0; i < count; i++)
		climb_one_frame(result, &climbs[i]);
	CLEANUP(mem_freep) struct arrivals *level = mem_alloc(result->own->node_count - first, sizeof(*level));
	for (size_t i = 0; i < count; i++) {
		struct arrivals *arrivals = &level[result->node_of[climbs[i].leaf] - first];
		arrivals->count++;
		for (metric_id metric = 0; metric < profile_column_count(result->source); metric++)
			arrivals->total[metric] = weight_sum(arrivals->total[metric],
			                                     profile_self(result->source, metric, climbs[i].leaf));
	}
	for (size_t i = 0; i < count; i++) {
		struct climb climb = climbs[i];
		const struct arrivals *arrivals = &level[result->node_of[climb.leaf] - first];
		if (!is_followed(arrivals, least))
			continue;
		while (arrivals->count == 1 && climb.next != PROFILE_ROOT) /* so that its nodes lie side by side */
			climb_one_frame(result, &climb);
		if (climb.next != PROFILE_ROOT)
			climbs[kept++] = climb;
	}
	return kept;
}

struct projection projection_reversed(const struct profile *source, const double least[METRIC_COLUMNS])
{
	struct projection result = begin(source);
	VECTOR(struct climb) climbs = { 0 };
	for (node_id leaf = 1; leaf < source->node_count; leaf++)
		if (profile_has_self(source, leaf))
			VECTOR_PUSH(climbs, (struct climb){ leaf, leaf });
	while (climbs.count)
		climbs.count = add_level(&result, climbs.items, climbs.count, least);
	mem_free(climbs.items);
	return finish(result);
}

void projection_release(struct projection *projection)
{
	profile_free(projection->own);
	mem_free(projection->node_of);
}

bool projection_next_run(const struct projection *projection, size_t *next, struct projected_run *run)
{
	const struct profile *source = projection->source;
	bool has_begun = false;
	*run = (struct projected_run){ 0 };
	for (; *next < source->log.samples.count; ++*next) {
		const struct sample *sample = &source->log.samples.items[*next];
		metric_id metric = source->differential ? sample->metric : METRIC_SHOWN;
		struct weight weight = profile_weight_of(source, sample, metric);
		if (weight_is_zero(weight))
			continue;
		node_id node = projection_node(projection, sample->stack);
		if (has_begun && node != run->node)
			break;
		has_begun = true;
		run->node = node;
		run->weight[metric] = weight_sum(run->weight[metric], weight);
	}
	return has_begun;
}
