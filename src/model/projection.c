#include "model/projection.h"

static struct projection begin(const struct profile *source)
{
	struct profile *own = profile_new_like(source);
	return (struct projection){ source, own, own, mem_alloc(source->node_count, sizeof(node_id)) };
}

static struct projection with_weights(struct projection projection)
{
	const struct profile *source = projection.source;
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
	for (node_id node = 1; node < source->node_count; node++)
		result.node_of[node] = profile_child(result.own, result.node_of[source->nodes[node].parent],
		                                     frames_function(source->frames, source->nodes[node].frame));
	return with_weights(result);
}

struct projection projection_reversed(const struct profile *source)
{
	struct projection result = begin(source);
	for (node_id leaf = 1; leaf < source->node_count; leaf++) {
		if (!profile_has_self(source, leaf))
			continue;
		for (node_id node = leaf; node != PROFILE_ROOT; node = source->nodes[node].parent)
			result.node_of[leaf] =
				profile_child(result.own, result.node_of[leaf],
			                      frames_function(source->frames, source->nodes[node].frame));
	}
	return with_weights(result);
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
