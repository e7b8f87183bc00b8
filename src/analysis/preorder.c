#include "analysis/preorder.h"

struct placing {
	uint32_t count; /* of its descendants, and once it has its place, the position of its next child */
	uint32_t key;
};

static struct preorder_node *place_nodes(const struct profile *profile, const uint32_t *keys)
{
	const struct profile_node *nodes = profile->nodes;
	CLEANUP(mem_freep) struct placing *placings = mem_alloc(profile->node_count, sizeof(*placings));
	for (size_t node = profile->node_count; node-- > 1;)
		placings[nodes[node].parent].count += placings[node].count + 1;

	struct preorder_node *order = mem_resize(NULL, profile->node_count, sizeof(*order));
	order[0] = (struct preorder_node){ PROFILE_ROOT, (uint32_t)profile->node_count, PREORDER_ROOT_KEY,
		                           PREORDER_ROOT_KEY };
	placings[PROFILE_ROOT] = (struct placing){ 1, PREORDER_ROOT_KEY };
	for (node_id node = 1; node < profile->node_count; node++) {
		struct placing *parent = &placings[nodes[node].parent];
		uint32_t key = keys ? keys[node] : frames_function(profile->frames, nodes[node].frame);
		uint32_t position = parent->count;
		parent->count += placings[node].count + 1;
		order[position] = (struct preorder_node){ node, parent->count, key, parent->key };
		placings[node] = (struct placing){ position + 1, key };
	}
	return order;
}

struct preorder preorder_of(const struct profile *profile, const uint32_t *keys)
{
	struct preorder preorder = { profile, .nodes = place_nodes(profile, keys) };
	for (metric_id metric = 0; metric < profile_column_count(profile); metric++)
		preorder.totals[metric] = profile_totals(profile, metric);
	return preorder;
}

void preorder_release(struct preorder *preorder)
{
	mem_free(preorder->nodes);
	for (int metric = 0; metric < METRIC_COLUMNS; metric++)
		weight_column_release(&preorder->totals[metric]);
}
