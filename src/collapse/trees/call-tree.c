#include "collapse/trees/call-tree.h"

void *call_tree_new(const struct call_tree_syntax *syntax, const void *opts, struct sink *sink)
{
	struct call_tree *tree = mem_alloc(1, sizeof(*tree));
	*tree = (struct call_tree){
		.syntax = syntax, .opts = opts, .sink = sink, .state = mem_alloc(1, syntax->state_size)
	};
	return tree;
}

static node_id over_gap(struct sink *sink, node_id stack, const struct open_call *call)
{
	return call->follows_gap ? sink_child(sink, stack, sink_frame(sink, slice_from("[unknown]"))) : stack;
}

static node_id inverted_stack(struct call_tree *tree)
{
	node_id stack = PROFILE_ROOT;
	for (size_t i = tree->path.count; i-- > 0;) {
		const struct open_call *call = &tree->path.items[i];
		stack = over_gap(tree->sink, sink_child(tree->sink, stack, call->frame), call);
	}
	return stack;
}

/* End the open calls at `depth` and below: only now is their own weight known. */
static int close_calls(struct call_tree *tree, size_t depth)
{
	for (; tree->path.count; tree->path.count--) {
		const struct open_call *call = &tree->path.items[tree->path.count - 1];
		if (call->depth < depth)
			break;
		if (!call->self || call->is_hidden)
			continue;
		node_id stack = tree->syntax->is_inverted ? inverted_stack(tree) : call->stack;
		if (sink_add(tree->sink, &(struct sample){ .weight = weight_of(call->self),
		                                           .stack = stack,
		                                           .thread = call->thread }) < 0)
			return -1;
	}
	return 0;
}

int call_tree_read(void *self, struct input *in)
{
	struct call_tree *tree = self;
	memset(tree->state, 0, tree->syntax->state_size);
	tree->path.count = tree->thread = 0;
	tree->has_header = tree->has_gap = false;

	struct slice line;
	int status;
	while ((status = input_next_line(in, &line)) > 0) {
		tree->scratch.len = 0;
		if (line.len && tree->syntax->take_line(tree, in, line) < 0)
			return -1;
	}
	if (status < 0 || close_calls(tree, 0) < 0)
		return -1;
	if (!tree->has_header)
		return input_error(in, "no call tree: expected %s", tree->syntax->header);
	return tree->syntax->end_input ? tree->syntax->end_input(tree, in) : 0;
}

void call_tree_free(void *self)
{
	struct call_tree *tree = self;
	mem_free(tree->state);
	mem_free(tree->path.items);
	buffer_release(&tree->scratch);
	mem_free(tree);
}

static int attach(struct call_tree *tree, struct input *in, struct open_call *above, struct open_call *call,
                  bool is_total)
{
	call->follows_gap = call->depth > above->depth + 1;
	if (call->follows_gap && !tree->has_gap) {
		tree->has_gap = true;
		if (input_damaged(in, "a level of the tree is missing; it is shown as [unknown]") < 0)
			return -1;
	}
	if (!is_total)
		return 0;
	uint64_t excess = call->self - MIN_OF(call->self, above->self);
	above->self -= call->self - excess;
	above->rounding += call->rounding;
	bool is_too_heavy = excess > above->rounding;
	above->rounding -= MIN_OF(excess, above->rounding);
	if (!is_too_heavy || tree->has_gap)
		return 0;
	tree->has_gap = true;
	return input_damaged(in, "rows weigh more than the row that they are part of");
}

int call_tree_add(struct call_tree *tree, struct input *in, struct call_row row)
{
	if (close_calls(tree, row.depth) < 0)
		return -1;
	struct sink *sink = tree->sink;
	struct open_call call = { .depth = row.depth,
		                  .frame = sink_frame(sink, row.name.len ? row.name : slice_from("[unknown]")),
		                  .stack = PROFILE_ROOT,
		                  .thread = tree->thread,
		                  .self = row.weight,
		                  .rounding = row.rounding,
		                  .is_hidden = row.is_hidden };
	if (tree->path.count) {
		struct open_call *above = &tree->path.items[tree->path.count - 1];
		if (attach(tree, in, above, &call, tree->syntax->is_inclusive || row.is_total) < 0)
			return -1;
		call.stack = above->stack;
	}
	if (!tree->syntax->is_inverted)
		call.stack = sink_child(sink, over_gap(sink, call.stack, &call), call.frame);
	VECTOR_PUSH(tree->path, call);
	sink_count_records(sink, 1);
	return sink_check_depth(sink, tree->path.count);
}

int call_tree_skip(struct call_tree *tree, struct input *in, size_t depth, const char *expected)
{
	/* Stray text is not indented, and must not cut the rows after it off from their callers. */
	if (depth && close_calls(tree, depth) < 0)
		return -1;
	tree->has_gap = true;
	return input_malformed(in, "expected %s", expected);
}

size_t call_tree_indent(struct slice *line)
{
	size_t count = 0;
	while (count < line->len && line->ptr[count] == ' ')
		count++;
	*line = slice_skip(*line, count);
	return count;
}
