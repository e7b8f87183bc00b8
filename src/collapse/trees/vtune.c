/* VTune's top-down report as CSV, of hotspots or of memory consumption. The header says which column is which. */
#include "collapse/trees/call-tree.h"
#include "collapse/trees/csv-row.h"

struct vtune_opts {
	bool no_modules, by_size;
};

struct vtune_state {
	char delimiter;
	int weight_column, module_column;
	bool has_rows;
};

static const struct cli_option hotspots_options[] = {
	{ CLI_OPTION("no-modules", NULL, cli_flag, struct vtune_opts, no_modules),
	  .help = "leave the module out of names" },
	{ 0 },
};

static const struct cli_option memory_options[] = {
	{ CLI_OPTION("no-modules", NULL, cli_flag, struct vtune_opts, no_modules),
	  .help = "leave the module out of names" },
	{ CLI_OPTION("size", NULL, cli_flag, struct vtune_opts, by_size), .letter = 's',
	  .help = "count the bytes allocated, not the allocations" },
	{ 0 },
};

static bool is_header(struct slice line)
{
	return csv_row_delimiter(line, "Function Stack") && !is_digit(slice_last(line));
}

static bool is_memory_header(struct slice line)
{
	char delimiter = csv_row_delimiter(line, "Function Stack");
	return is_header(line) && (csv_row_column(line, delimiter, "Allocation") >= 0 ||
	                           csv_row_column(line, delimiter, "Deallocation") >= 0);
}

static bool is_hotspots_header(struct slice line)
{
	return is_header(line) && !is_memory_header(line);
}

static int take_header(struct call_tree *tree, struct input *in, struct slice line, const char *title, const char *unit)
{
	struct vtune_state *state = tree->state;
	tree->has_header = true;
	state->has_rows = false;
	state->delimiter = csv_row_delimiter(line, "Function Stack");
	state->module_column = csv_row_column(line, state->delimiter, "Module");
	state->weight_column = csv_row_column(line, state->delimiter, title);
	if (state->weight_column < 0)
		return input_error(in, "no column '%s'; export the report with -column=\"%s\",Module", title, title);
	return sink_unit(tree->sink, slice_from(unit));
}

static void name_row(struct buffer *name, struct slice function, struct slice module, bool is_memory)
{
	if (module.len && !is_memory) {
		csv_row_add_text(name, module);
		buffer_add_byte(name, '!');
	}
	csv_row_add_text(name, function);
	if (module.len && is_memory) {
		buffer_add_byte(name, '(');
		csv_row_add_text(name, module);
		buffer_add_byte(name, ')');
	}
}

static int take_row(struct call_tree *tree, struct input *in, struct slice line, bool is_memory)
{
	const struct vtune_opts *opts = tree->opts;
	struct vtune_state *state = tree->state;
	if (!tree->has_header || slice_starts_with(line, "war:") || slice_starts_with(line, "vtune: ") ||
	    slice_starts_with(line, "amplxe: "))
		return 0;

	struct call_row row = { .depth = call_tree_indent(&line) };
	struct slice function, amount, module;
	if (!csv_row_field(line, state->delimiter, 0, &function) ||
	    !csv_row_field(line, state->delimiter, state->weight_column, &amount))
		return call_tree_skip(tree, in, row.depth, "the columns of the header");
	row.depth += call_tree_indent(&function);
	slice_chop(&amount, "s");
	int status = amount.len ? count_parse_decimal(in, amount, is_memory ? 1 : NS_PER_SECOND, &row.weight) : 1;
	if (status < 0)
		return -1;
	if (!status)
		return call_tree_skip(tree, in, row.depth, is_memory ? "a number" : "a time in seconds");
	if (!csv_row_field(line, state->delimiter, state->module_column, &module))
		module = slice_from("");
	/* VTune's own "Total" is the first row. */
	if (state->has_rows && !row.depth && !module.len && slice_is(function, "Total"))
		return call_tree_skip(tree, in, 0, "a function, not a sum of the rows above");
	state->has_rows = true;
	name_row(&tree->scratch, function.len ? function : slice_from("[unknown]"),
	         opts->no_modules ? slice_from("") : module, is_memory);
	row.name = buffer_slice(&tree->scratch);
	return call_tree_add(tree, in, row);
}

static int take_hotspots_line(struct call_tree *tree, struct input *in, struct slice line)
{
	return is_header(line) ? take_header(tree, in, line, "CPU Time:Self", "ns") : take_row(tree, in, line, false);
}

static int take_memory_line(struct call_tree *tree, struct input *in, struct slice line)
{
	const struct vtune_opts *opts = tree->opts;
	if (!is_header(line))
		return take_row(tree, in, line, true);
	if (sink_weighs(tree->sink, "bytes") || opts->by_size)
		return take_header(tree, in, line, "Allocation Size:Self", "bytes");
	return take_header(tree, in, line, "Allocations:Self", "allocations");
}

static void *hotspots_new(const void *opts, struct sink *sink)
{
	static const struct call_tree_syntax syntax = { .header = "a header that starts with 'Function Stack'",
		                                        .state_size = sizeof(struct vtune_state),
		                                        .take_line = take_hotspots_line };
	return call_tree_new(&syntax, opts, sink);
}

static void *memory_new(const void *opts, struct sink *sink)
{
	static const struct call_tree_syntax syntax = { .header = "a header that starts with 'Function Stack'",
		                                        .state_size = sizeof(struct vtune_state),
		                                        .take_line = take_memory_line };
	return call_tree_new(&syntax, opts, sink);
}

static enum probe_answer recognise_hotspots(struct probe probe)
{
	return probe_header(probe, is_hotspots_header);
}

static enum probe_answer recognise_memory(struct probe probe)
{
	return probe_header(probe, is_memory_header);
}

const struct format vtune_format = {
	.name = "vtune",
	.description = "VTune's top-down report of hotspots, as CSV",
	.probe = recognise_hotspots,
	.options = hotspots_options,
	.opts_size = sizeof(struct vtune_opts),
	CALL_TREE_READER(hotspots_new),
};

const struct format vtune_mc_format = {
	.name = "vtune-mc",
	.description = "VTune's top-down report of memory consumption, as CSV",
	.probe = recognise_memory,
	.options = memory_options,
	.opts_size = sizeof(struct vtune_opts),
	CALL_TREE_READER(memory_new),
};
