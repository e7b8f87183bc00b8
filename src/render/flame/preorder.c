#include "render/flame/preorder.h"

struct sibling {
	node_id node, parent;
	uint32_t size;
};

typedef VECTOR(struct sibling) sibling_list;

/* Half of all nodes are, and can be told without waiting for memory. */
static inline bool is_plainly_alone(const struct profile_node *nodes, node_id node)
{
	return (nodes[node - 1].first_child == node) & !nodes[node].next_sibling;
}

/* The other wanted nodes, by a counting sort. Each size becomes 1, which is how far a first child is from its parent.
 */
static sibling_list sort_by_rank(const struct profile *profile, const uint32_t *ranks, uint32_t *sizes)
{
	const struct profile_node *nodes = profile->nodes;
	size_t function_count = profile_function_count(profile);
	CLEANUP(mem_freep) uint32_t *starts = mem_alloc(function_count + 1, sizeof(*starts));
	for (node_id node = 1; node < profile->node_count; node++)
		starts[ranks[nodes[node].frame] + 1] += (sizes[node] > 0) & !is_plainly_alone(nodes, node);
	for (size_t rank = 1; rank <= function_count; rank++)
		starts[rank] += starts[rank - 1];

	size_t count = starts[function_count];
	sibling_list sorted = { mem_resize(NULL, count, sizeof(struct sibling)), count, count };
	for (node_id node = 1; node < profile->node_count; node++) {
		if (sizes[node] && !is_plainly_alone(nodes, node))
			sorted.items[starts[ranks[nodes[node].frame]]++] =
				(struct sibling){ node, nodes[node].parent, sizes[node] };
		sizes[node] = sizes[node] > 0;
	}
	return sorted;
}

/* Replace each size by how far the node comes after its parent. `taken` has a zero for each node. */
static void find_distances(const struct profile *profile, const uint32_t *ranks, uint32_t *numbers, uint32_t *taken)
{
	sibling_list sorted = sort_by_rank(profile, ranks, numbers);
	for (size_t i = 0; i < sorted.count; i++) {
		const struct sibling *sibling = &sorted.items[i];
		const struct sibling *later = &sorted.items[MIN_OF(i + PROFILE_NODES_AHEAD, sorted.count - 1)];
		prefetch(&taken[later->parent]);
		prefetch(&numbers[later->node]);
		numbers[sibling->node] += taken[sibling->parent];
		taken[sibling->parent] += sibling->size;
	}
	mem_free(sorted.items);
}

node_id *preorder_number(const struct profile *profile, const uint32_t *ranks, uint32_t *numbers)
{
	node_id *order = mem_alloc(profile->node_count, sizeof(*order));
	find_distances(profile, ranks, numbers, order);
	order[0] = PROFILE_ROOT;
	numbers[PROFILE_ROOT] = 0;
	for (node_id node = 1; node < profile->node_count; node++) {
		if (!numbers[node])
			continue;
		numbers[node] += numbers[profile->nodes[node].parent];
		order[numbers[node]] = node;
	}
	return order;
}
