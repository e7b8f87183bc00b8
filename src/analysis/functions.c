#include "analysis/functions.h"

#include "analysis/preorder.h"

struct function_weights *functions_weigh_by(const struct profile *profile, metric_id metric, const uint32_t *keys,
                                            size_t key_count)
{
	CLEANUP(mem_freep) struct preorder_node *order = preorder_of(profile, keys);
	CLEANUP(weight_column_release) struct weight_column totals = profile_totals(profile, metric);
	CLEANUP(mem_freep) uint32_t *counted_until = mem_alloc(key_count, sizeof(*counted_until));
	struct function_weights *sums = mem_alloc(key_count, sizeof(*sums));
	for (uint32_t position = 1; position < profile->node_count; position++) {
		struct preorder_node at = order[position];
		struct function_weights *sum = &sums[at.key];
		sum->self = weight_sum(sum->self, profile_self(profile, metric, at.node));
		if (position < counted_until[at.key])
			continue;
		counted_until[at.key] = at.end;
		sum->total = weight_sum(sum->total, weight_column_get(&totals, at.node));
	}
	return sums;
}

struct function_weights *functions_weigh(const struct profile *profile, metric_id metric)
{
	return functions_weigh_by(profile, metric, NULL, profile_function_count(profile));
}
