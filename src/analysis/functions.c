#include "analysis/functions.h"

bool *functions_find_outermost(const struct profile *profile, const uint32_t *keys, size_t key_count)
{
	const struct profile_node *nodes = profile->nodes;
	bool *is_outermost = mem_alloc(profile->node_count, sizeof(*is_outermost));
	CLEANUP(mem_freep) uint32_t *on_stack = mem_alloc(key_count, sizeof(*on_stack));

	for (node_id node = nodes[PROFILE_ROOT].first_child; node;) {
		is_outermost[node] = on_stack[keys[node]]++ == 0;
		node_id next = nodes[node].first_child;
		for (; !next && node; node = nodes[node].parent) {
			on_stack[keys[node]]--;
			next = nodes[node].next_sibling;
		}
		node = next;
	}
	return is_outermost;
}

struct function_weights *functions_weigh_by(const struct profile *profile, metric_id metric, const uint32_t *keys,
                                            size_t key_count)
{
	CLEANUP(mem_freep) bool *is_outermost = functions_find_outermost(profile, keys, key_count);
	CLEANUP(weight_column_release) struct weight_column totals = profile_totals(profile, metric);
	struct function_weights *sums = mem_alloc(key_count, sizeof(*sums));
	for (node_id node = 1; node < profile->node_count; node++) {
		struct function_weights *sum = &sums[keys[node]];
		sum->self = weight_sum(sum->self, profile_self(profile, metric, node));
		if (is_outermost[node])
			sum->total = weight_sum(sum->total, weight_column_get(&totals, node));
	}
	return sums;
}

struct function_weights *functions_weigh(const struct profile *profile, metric_id metric)
{
	CLEANUP(mem_freep) frame_id *functions = mem_alloc(profile->node_count, sizeof(*functions));
	for (node_id node = 1; node < profile->node_count; node++)
		functions[node] = frames_function(profile->frames, profile->nodes[node].frame);
	return functions_weigh_by(profile, metric, functions, profile_function_count(profile));
}
