#include "render/flame/layout.h"

#include <stdlib.h>

struct visible_child {
	struct slice name;
	node_id node;
	struct weight gap; /* of the narrow siblings between the previous visible one and this */
};

struct tree_walk {
	const struct profile *profile;
	double min_weight;
	struct weight_column totals[METRIC_COLUMNS];
	VECTOR(struct visible_child) children;
	VECTOR(struct flame_box) pending;
};

struct run_walk {
	struct flame_layout *layout;
	double min_weight;
	struct weight position[METRIC_COLUMNS];
	/* By depth, the indexes of the boxes that the last run reached. Their weights hold the position at which they
	 * opened. */
	VECTOR(size_t) open;
};

void flame_layout_release(struct flame_layout *layout)
{
	mem_free(layout->boxes.items);
}

static bool is_visible(struct weight weight, double min_weight)
{
	return !weight_is_zero(weight) && weight_to_double(weight) >= min_weight;
}

static struct weight total_of(const struct tree_walk *walk, metric_id column, node_id node)
{
	return walk->totals[column].whole ? weight_column_get(&walk->totals[column], node) : weight_of(0);
}

static struct flame_box box_of(const struct tree_walk *walk, node_id node, struct weight start)
{
	return (struct flame_box){
		.node = node,
		.depth = walk->profile->nodes[node].depth,
		.start = start,
		.weight = { total_of(walk, METRIC_SHOWN, node), total_of(walk, METRIC_BEFORE, node) },
	};
}

static int compare_children(const void *a, const void *b)
{
	return slice_compare(((const struct visible_child *)a)->name, ((const struct visible_child *)b)->name);
}

/* A narrow child is not sorted. It only has to push aside the visible ones that come after it. */
static void leave_gap(struct tree_walk *walk, struct slice name, struct weight weight)
{
	struct visible_child *children = walk->children.items;
	size_t low = 0, high = walk->children.count;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (slice_compare(children[middle].name, name) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	if (low < walk->children.count)
		children[low].gap = weight_sum(children[low].gap, weight);
}

static void find_visible_children(struct tree_walk *walk, node_id parent)
{
	const struct profile *profile = walk->profile;
	const struct profile_node *nodes = profile->nodes;
	walk->children.count = 0;
	for (node_id node = nodes[parent].first_child; node; node = nodes[node].next_sibling) {
		if (is_visible(total_of(walk, METRIC_SHOWN, node), walk->min_weight)) {
			struct visible_child child = { .name = profile_frame_name(profile, nodes[node].frame),
				                       .node = node };
			VECTOR_PUSH(walk->children, child);
		}
	}
	if (!walk->children.count)
		return;
	if (walk->children.count > 1)
		qsort(walk->children.items, walk->children.count, sizeof(*walk->children.items), compare_children);
	for (node_id node = nodes[parent].first_child; node; node = nodes[node].next_sibling) {
		struct weight weight = total_of(walk, METRIC_SHOWN, node);
		if (!is_visible(weight, walk->min_weight))
			leave_gap(walk, profile_frame_name(profile, nodes[node].frame), weight);
	}
}

/* Push them so that the leftmost is on top. */
static void push_children(struct tree_walk *walk, const struct flame_box *parent)
{
	find_visible_children(walk, parent->node);
	size_t top = walk->pending.count + walk->children.count;
	MEM_RESERVE(walk->pending.items, walk->pending.capacity, top);
	walk->pending.count = top;

	struct weight position = weight_sum(parent->start, profile_self(walk->profile, METRIC_SHOWN, parent->node));
	for (size_t i = 0; i < walk->children.count; i++) {
		const struct visible_child *child = &walk->children.items[i];
		struct flame_box box = box_of(walk, child->node, weight_sum(position, child->gap));
		walk->pending.items[top - 1 - i] = box;
		position = weight_sum(box.start, box.weight[METRIC_SHOWN]);
	}
}

void flame_layout_tree(struct flame_layout *layout, const struct projection *projection, double min_weight)
{
	const struct profile *profile = projection->profile;
	struct tree_walk walk = { .profile = profile, .min_weight = min_weight };
	walk.totals[METRIC_SHOWN] = profile_totals(profile, METRIC_SHOWN);
	if (profile->differential)
		walk.totals[METRIC_BEFORE] = profile_totals(profile, METRIC_BEFORE);

	VECTOR_PUSH(walk.pending, box_of(&walk, PROFILE_ROOT, weight_of(0)));
	while (walk.pending.count) {
		struct flame_box box = walk.pending.items[--walk.pending.count];
		VECTOR_PUSH(layout->boxes, box);
		layout->max_depth = MAX_OF(layout->max_depth, box.depth);
		push_children(&walk, &box);
	}

	for (int column = 0; column < METRIC_COLUMNS; column++)
		weight_column_release(&walk.totals[column]);
	mem_free(walk.children.items);
	mem_free(walk.pending.items);
}

/* Close open boxes until `count` are left. */
static void close_boxes(struct run_walk *walk, size_t count)
{
	struct flame_layout *layout = walk->layout;
	while (walk->open.count > count) {
		size_t index = walk->open.items[--walk->open.count];
		struct flame_box *box = &layout->boxes.items[index];
		for (int column = 0; column < METRIC_COLUMNS; column++)
			box->weight[column] = weight_difference(walk->position[column], box->weight[column]);
		/* The descendants of a narrow box were narrow too, so it is the last one. */
		if (box->depth && !is_visible(box->weight[METRIC_SHOWN], walk->min_weight))
			layout->boxes.count = index;
		else
			layout->max_depth = MAX_OF(layout->max_depth, box->depth);
	}
}

static bool is_open(const struct run_walk *walk, node_id node, uint32_t depth)
{
	return depth < walk->open.count && walk->layout->boxes.items[walk->open.items[depth]].node == node;
}

/* Make the open boxes those of the stack that ends at `leaf`. */
static void open_stack(struct run_walk *walk, const struct profile_node *nodes, node_id leaf)
{
	node_id shared = leaf;
	while (!is_open(walk, shared, nodes[shared].depth))
		shared = nodes[shared].parent;
	close_boxes(walk, nodes[shared].depth + 1);

	struct flame_layout *layout = walk->layout;
	size_t index = layout->boxes.count + (nodes[leaf].depth - nodes[shared].depth);
	MEM_RESERVE(layout->boxes.items, layout->boxes.capacity, index);
	layout->boxes.count = index;
	MEM_RESERVE(walk->open.items, walk->open.capacity, nodes[leaf].depth + 1);
	walk->open.count = nodes[leaf].depth + 1;

	for (node_id node = leaf; node != shared; node = nodes[node].parent) {
		walk->open.items[nodes[node].depth] = --index;
		layout->boxes.items[index] = (struct flame_box){
			.node = node,
			.depth = nodes[node].depth,
			.start = walk->position[METRIC_SHOWN],
			.weight = { walk->position[METRIC_SHOWN], walk->position[METRIC_BEFORE] },
		};
	}
}

void flame_layout_runs(struct flame_layout *layout, const struct projection *projection, double min_weight)
{
	struct run_walk walk = { .layout = layout, .min_weight = min_weight };
	VECTOR_PUSH(layout->boxes, (struct flame_box){ .node = PROFILE_ROOT });
	VECTOR_PUSH(walk.open, 0);
	size_t next = 0;
	for (struct projected_run run; projection_next_run(projection, &next, &run);) {
		open_stack(&walk, projection->profile->nodes, run.node);
		for (int column = 0; column < METRIC_COLUMNS; column++)
			walk.position[column] = weight_sum(walk.position[column], run.weight[column]);
	}
	close_boxes(&walk, 0);
	mem_free(walk.open.items);
}
