#include "analysis/functions.h"

struct function_weights *functions_weigh_by(const struct preorder *preorder, metric_id metric, size_t key_count)
{
	const struct weight_column *self = &preorder->profile->metrics[metric].self,
				   *totals = &preorder->totals[metric];
	size_t count = preorder->profile->node_count;
	CLEANUP(mem_freep) uint32_t *counted_until = mem_alloc(key_count, sizeof(*counted_until));
	struct function_weights *sums = mem_alloc(key_count, sizeof(*sums));
	for (size_t position = 1; position < count; position++) {
		node_id later = preorder->nodes[MIN_OF(position + PROFILE_NODES_AHEAD, count - 1)].node;
		prefetch(&self->whole[later]);
		prefetch(&totals->whole[later]);
		struct preorder_node at = preorder->nodes[position];
		struct function_weights *sum = &sums[at.key];
		sum->self = weight_sum(sum->self, weight_column_get(self, at.node));
		if (position < counted_until[at.key])
			continue;
		counted_until[at.key] = at.end;
		sum->total = weight_sum(sum->total, weight_column_get(totals, at.node));
	}
	return sums;
}

struct function_weights *functions_weigh(const struct profile *profile, metric_id metric)
{
	CLEANUP(preorder_release) struct preorder preorder = preorder_of(profile, NULL);
	return functions_weigh_by(&preorder, metric, profile_function_count(profile));
}
