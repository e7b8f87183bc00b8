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

struct function_weights *functions_weigh(const struct profile *profile, enum profile_column column)
{
	CLEANUP(mem_freep) frame_id *frames = mem_alloc(profile->node_count, sizeof(*frames));
	for (node_id node = 1; node < profile->node_count; node++)
		frames[node] = profile->nodes[node].frame;
	CLEANUP(mem_freep) bool *is_outermost = functions_find_outermost(profile, frames, profile->names->count);
	CLEANUP(weight_column_release) struct weight_column totals = profile_totals(profile, column);

	struct function_weights *functions = mem_alloc(profile->names->count, sizeof(*functions));
	for (node_id node = 1; node < profile->node_count; node++) {
		struct function_weights *function = &functions[frames[node]];
		function->self = weight_sum(function->self, profile_self(profile, column, node));
		if (is_outermost[node])
			function->total = weight_sum(function->total, weight_column_get(&totals, node));
	}
	return functions;
}
