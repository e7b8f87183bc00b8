#include "render/flame/preorder.h"

#include <stdlib.h>

#define NODES_AHEAD 12
#define FAR 10000
#define SCATTERED_RUN 200
#define INSERTION_SORT_MAX 24

/* Each is a node's rank and, in the low half, the node. */
typedef VECTOR(uint64_t) ranked_nodes;

static int compare_ranked(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static void sort_ranked(uint64_t *items, size_t count)
{
	if (count > INSERTION_SORT_MAX) {
		qsort(items, count, sizeof(*items), compare_ranked);
		return;
	}
	for (size_t sorted = 1; sorted < count; sorted++) {
		uint64_t item = items[sorted];
		size_t at = sorted;
		for (; at && items[at - 1] > item; at--)
			items[at] = items[at - 1];
		items[at] = item;
	}
}

static inline void fetch(const struct profile_node *nodes, const uint32_t *numbers, node_id node)
{
	prefetch(&nodes[node].frame);
	prefetch(&nodes[node].next_sibling);
	prefetch(&numbers[node]);
}

/* The first three children of the parents that come next, each a step after the one that links to it. */
static inline void fetch_children(const struct profile *profile, const uint32_t *numbers, size_t parent)
{
	const struct profile_node *nodes = profile->nodes;
	if (parent + 3 * NODES_AHEAD >= profile->node_count)
		return;
	fetch(nodes, numbers, nodes[parent + 3 * NODES_AHEAD].first_child);
	fetch(nodes, numbers, nodes[nodes[parent + 2 * NODES_AHEAD].first_child].next_sibling);
	fetch(nodes, numbers, nodes[nodes[nodes[parent + NODES_AHEAD].first_child].next_sibling].next_sibling);
}

node_id *preorder_number(const struct profile *profile, const uint32_t *ranks, uint32_t *numbers)
{
	const struct profile_node *nodes = profile->nodes;
	node_id *order = mem_resize(NULL, numbers[PROFILE_ROOT], sizeof(*order));
	order[0] = PROFILE_ROOT;
	numbers[PROFILE_ROOT] = 0;

	ranked_nodes children = { 0 };
	size_t scattered_until = 0; /* from sorted input, siblings are seldom far apart, and fetching only costs */
	for (node_id parent = 0; parent < profile->node_count; parent++) {
		if (parent < scattered_until)
			fetch_children(profile, numbers, parent);
		node_id first = nodes[parent].first_child;
		if (!first)
			continue;
		if (nodes[first].next_sibling > first + FAR)
			scattered_until = parent + SCATTERED_RUN;
		/* Descending, as sorted input leaves the later children. */
		children.count = 0;
		for (node_id node = nodes[first].next_sibling; node; node = nodes[node].next_sibling)
			VECTOR_PUSH(children, intmap_pair(~ranks[nodes[node].frame], node));
		VECTOR_PUSH(children, intmap_pair(~ranks[nodes[first].frame], first));
		sort_ranked(children.items, children.count);

		uint32_t place = numbers[parent] + 1;
		for (size_t i = children.count; i--;) {
			node_id node = (node_id)children.items[i];
			uint32_t size = numbers[node];
			if (!size)
				continue;
			order[numbers[node] = place] = node;
			place += size;
		}
	}
	mem_free(children.items);
	return order;
}
