#include "model/reshape.h"

bool reshape_move_weights(struct profile *target, const struct profile *source, const node_id *destination)
{
	if (source->keeps_runs) {
		for (size_t i = 0; i < source->runs.count; i++) {
			const struct profile_run *run = &source->runs.items[i];
			if (destination[run->node] != RESHAPE_DROP &&
			    !profile_add(target, destination[run->node], run->weight))
				return false;
		}
		return true;
	}
	for (node_id node = 0; node < source->node_count; node++) {
		if (destination[node] == RESHAPE_DROP || !profile_has_self(source, node))
			continue;
		struct weight weight[COLUMN_COUNT] = { profile_self(source, COLUMN_VALUE, node),
			                               profile_self(source, COLUMN_BEFORE, node) };
		if (!profile_add(target, destination[node], weight))
			return false;
	}
	return true;
}

struct profile *reshape_reverse(const struct profile *source)
{
	struct profile *reversed = profile_new_like(source);
	CLEANUP(mem_freep) node_id *destination = mem_alloc(source->node_count, sizeof(*destination));
	for (node_id leaf = 1; leaf < source->node_count; leaf++) {
		if (!profile_has_self(source, leaf))
			continue;
		for (node_id node = leaf; node != PROFILE_ROOT; node = source->nodes[node].parent)
			destination[leaf] = profile_child(reversed, destination[leaf], source->nodes[node].frame);
	}
	reshape_move_weights(reversed, source, destination);
	return reversed;
}
