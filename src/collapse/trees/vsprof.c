/* The call tree that Visual Studio's profiler exports as CSV. Level 0 is the process. */
#include "collapse/trees/call-tree.h"
#include "collapse/trees/csv-row.h"

struct vsprof_state {
	char delimiter;
	int weight_column;
};

static bool is_header(struct slice line)
{
	char delimiter = csv_row_delimiter(line, "Level");
	return delimiter && csv_row_column(line, delimiter, "Function Name") == 1 && !is_digit(slice_last(line));
}

static int take_header(struct call_tree *tree, struct input *in, struct slice line)
{
	struct vsprof_state *state = tree->state;
	tree->has_header = true;
	state->delimiter = csv_row_delimiter(line, "Level");
	state->weight_column = csv_row_column(line, state->delimiter, "Exclusive Samples");
	if (state->weight_column >= 0 &&
	    state->weight_column != csv_row_column(line, state->delimiter, "Exclusive Samples %")) {
		sink_weighs(tree->sink, "samples");
		return 0;
	}
	state->weight_column = csv_row_column(line, state->delimiter, "Number of Calls");
	if (state->weight_column < 0)
		return input_error(in, "no column 'Exclusive Samples' or 'Number of Calls'; add one and export again");
	sink_weighs(tree->sink, "calls");
	return sink_unit(tree->sink, slice_from("calls"));
}

static int take_line(struct call_tree *tree, struct input *in, struct slice line)
{
	const struct vsprof_state *state = tree->state;
	if (is_header(line))
		return take_header(tree, in, line);
	if (!tree->has_header)
		return 0;

	struct slice field, function;
	uint64_t level = 0;
	int status = csv_row_field(line, state->delimiter, 0, &field) ? csv_row_count(in, field, &level) : 0;
	if (status <= 0 || level > UINT32_MAX)
		return status < 0 ? -1 : call_tree_skip(tree, in, 0, "a level");
	struct call_row row = { .depth = (size_t)level };
	bool has_fields = csv_row_field(line, state->delimiter, 1, &function) &&
	                  csv_row_field(line, state->delimiter, state->weight_column, &field);
	status = has_fields ? csv_row_count(in, field, &row.weight) : 0;
	if (status <= 0)
		return status < 0 ? -1 : call_tree_skip(tree, in, row.depth, "a function and its count");
	if (level == 0)
		return 0;
	csv_row_add_text(&tree->scratch, function);
	row.name = buffer_slice(&tree->scratch);
	return call_tree_add(tree, in, row);
}

static void *reader_new(const void *opts, struct sink *sink)
{
	static const struct call_tree_syntax syntax = { .header = "a header that starts with 'Level,Function Name'",
		                                        .state_size = sizeof(struct vsprof_state),
		                                        .take_line = take_line };
	return call_tree_new(&syntax, opts, sink);
}

static enum probe_answer recognise(struct probe probe)
{
	return probe_header(probe, is_header);
}

const struct format vsprof_format = {
	.name = "vsprof",
	.description = "the call tree of Visual Studio's profiler, as CSV",
	.probe = recognise,
	.has_no_break_spaces = true,
	CALL_TREE_READER(reader_new),
};
