#include "collapse/svg/embedded-tree.h"

void embedded_tree_release(struct embedded_tree *tree)
{
	mem_free(tree->functions.items);
	mem_free(tree->nodes.items);
}

/* A name may end in a blank, but the line of the start tag does so only if a terminal or an editor padded the lines. */
static bool has_padded_lines(const struct embedded *embedded)
{
	struct slice margin = buffer_slice(&embedded->margin);
	return margin.len && is_blank(margin.ptr[0]) && slice_starts_with(slice_trim_left(margin), "\n");
}

static int read_names(struct embedded_tree *tree, const struct embedded *embedded, struct sink *sink)
{
	struct input *in = sink_input(sink);
	bool is_padded = has_padded_lines(embedded);
	bool is_indented = is_blank(slice_last(buffer_slice(&embedded->margin)));
	CLEANUP(buffer_release) struct buffer name = { 0 };
	for (struct slice lines = buffer_slice(&embedded->parts[EMBEDDED_NAMES]); lines.len;) {
		struct slice line = slice_next_field(&lines, '\n');
		line = is_padded ? slice_trim_right(line) : line;
		line = is_indented ? slice_trim_left(line) : line;
		if (!line.len && tree->functions.count) /* names are sorted, so only the first can be empty */
			continue;
		if (embedded_unescape(in, line, &name) < 0)
			return -1;
		if (name.len > INPUT_RECORD_MAX)
			return input_error(in, "a name is longer than the limit of %zu MiB", INPUT_RECORD_MAX >> 20);
		VECTOR_PUSH(tree->functions, sink_frame(sink, buffer_slice(&name)));
	}
	return 0;
}

static int read_self(struct embedded_digits *digits, const struct embedded *embedded, struct embedded_node *node)
{
	if (digits_weight(digits, &node->owed[METRIC_SHOWN]) < 0)
		return -1;
	return embedded->differential ? digits_weight(digits, &node->owed[METRIC_BEFORE]) : 0;
}

/* `*depth` is that of the previous node, and becomes this one's. */
static int read_node(struct embedded_tree *tree, struct embedded_digits *digits, const struct embedded *embedded,
                     size_t *depth)
{
	uint64_t head, levels = 0;
	if (digits_number(digits, &head) < 0 || ((head & EMBEDDED_NODE_CLIMBS) && digits_number(digits, &levels) < 0))
		return -1;
	if (head >> EMBEDDED_NODE_FLAG_BITS >= tree->functions.count)
		return digits_refuse(digits, "uses a name that is not in <names>");
	if (levels > *depth)
		return digits_refuse(digits, "climbs above the root");
	*depth = *depth - levels + 1;
	struct embedded_node node = { .parent = (uint32_t)tree->nodes.count - 1,
		                      .name = (uint32_t)(head >> EMBEDDED_NODE_FLAG_BITS) };
	for (; levels; levels--)
		node.parent = tree->nodes.items[node.parent].parent;
	if (sink_check_depth(digits->sink, *depth) < 0 ||
	    ((head & EMBEDDED_NODE_HAS_WEIGHTS) && read_self(digits, embedded, &node) < 0))
		return -1;
	VECTOR_PUSH(tree->nodes, node);
	return 0;
}

int embedded_tree_read(struct embedded_tree *tree, const struct embedded *embedded, struct sink *sink)
{
	struct embedded_digits digits = embedded_digits_of(embedded, EMBEDDED_TREE, sink);
	VECTOR_PUSH(tree->nodes, (struct embedded_node){ 0 });
	if (read_names(tree, embedded, sink) < 0 || read_self(&digits, embedded, tree->nodes.items) < 0)
		return -1;
	for (size_t depth = 0; tree->nodes.count < embedded->node_count;)
		if (read_node(tree, &digits, embedded, &depth) < 0)
			return -1;
	return digits_remain(&digits) ? digits_refuse(&digits, "has more nodes than stated") : 0;
}

int embedded_tree_pay(struct embedded_node *node, metric_id metric, struct weight weight,
                      const struct embedded_digits *digits)
{
	if (weight_compare(weight, node->owed[metric]) > 0)
		return digits_refuse(digits, "weighs more than <tree>");
	node->owed[metric] = weight_difference(node->owed[metric], weight);
	return 0;
}

int embedded_tree_check_paid(const struct embedded_tree *tree, const struct embedded_digits *digits)
{
	for (size_t i = 0; i < tree->nodes.count; i++)
		for (int metric = 0; metric < METRIC_COLUMNS; metric++)
			if (!weight_is_zero(tree->nodes.items[i].owed[metric]))
				return digits_refuse(digits, "weighs less than <tree>");
	return 0;
}
