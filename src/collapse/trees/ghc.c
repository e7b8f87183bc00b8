/* GHC's .prof report. A row is an indented cost centre, its module, perhaps its source, and then numbers: id, entries,
 * own %time and %alloc, inherited %time and %alloc, and under +RTS -P ticks and bytes. */
#include "collapse/trees/call-tree.h"

struct ghc_opts {
	bool by_time, by_ticks, by_bytes;
};

struct ghc_state {
	uint64_t total_ticks, tick_ns;
	unsigned number_count;
	unsigned column; /* of the weight, counted from the last */
	uint64_t scale;
	bool in_tree;
};

static const struct cli_option options[] = {
	{ CLI_OPTION("time", NULL, cli_flag, struct ghc_opts, by_time), .help = "count time (the default)" },
	{ CLI_OPTION("ticks", NULL, cli_flag, struct ghc_opts, by_ticks), .help = "count ticks; needs +RTS -P" },
	{ CLI_OPTION("bytes", NULL, cli_flag, struct ghc_opts, by_bytes),
	  .help = "count the bytes allocated; needs +RTS -P" },
	{ 0 },
};

static bool is_title(struct slice line)
{
	return slice_last(line) == ')' && slice_contains(line, "Time and Allocation Profiling Report");
}

static bool is_header(struct slice line)
{
	return slice_starts_with(line, "COST CENTRE ") && slice_contains(line, " entries ");
}

static bool is_start(struct slice line)
{
	return is_title(line) || is_header(line);
}

/* "total time  =  0.02 secs   (23 ticks @ 1000 us, 1 processor)" */
static int take_total(struct ghc_state *state, struct input *in, struct slice line)
{
	slice_next_field(&line, '(');
	struct slice ticks = slice_next_word(&line);
	slice_next_field(&line, '@');
	struct slice interval = slice_next_word(&line);
	uint64_t scale = slice_starts_with(slice_next_word(&line), "ms") ? NS_PER_MS : 1000;
	state->tick_ns = 0;
	int status = count_parse(in, ticks, &state->total_ticks);
	return status > 0 ? count_parse_decimal(in, interval, scale, &state->tick_ns) : status;
}

static int take_header(struct call_tree *tree, struct input *in, struct slice line)
{
	const struct ghc_opts *opts = tree->opts;
	struct ghc_state *state = tree->state;
	bool by_bytes = sink_weighs(tree->sink, "bytes") || opts->by_bytes;
	bool by_ticks = sink_weighs(tree->sink, "ticks") || opts->by_ticks;
	bool by_time = sink_weighs(tree->sink, "time") || opts->by_time;
	bool is_detailed = slice_ends_with(line, "bytes");
	if (by_bytes + by_ticks + by_time > 1)
		return input_error(in, "choose one of --time, --ticks and --bytes");

	tree->has_header = state->in_tree = true;
	state->number_count = is_detailed ? 8 : 6;
	if (by_bytes || by_ticks) {
		if (!is_detailed)
			return input_error(in, "no columns of ticks and bytes; run the program with +RTS -P");
		state->column = by_ticks;
		state->scale = 1;
		return sink_unit(tree->sink, slice_from(by_ticks ? "ticks" : "bytes"));
	}
	state->column = is_detailed ? 1 : 3;
	state->scale = state->tick_ns;
	if (!state->tick_ns)
		return input_error(in, "expected 'total time = ... (N ticks @ N us' above the tree");
	if (!is_detailed && __builtin_mul_overflow(state->tick_ns / 100, state->total_ticks, &state->scale))
		return count_refuse(in);
	return sink_unit(tree->sink, slice_from("ns"));
}

static int take_row(struct call_tree *tree, struct input *in, struct slice line)
{
	const struct ghc_state *state = tree->state;
	struct call_row row = { .depth = call_tree_indent(&line) };
	struct slice centre = slice_next_word(&line);
	struct slice module = slice_next_word(&line);
	for (unsigned i = 0; i < state->number_count; i++) {
		struct slice number = slice_last_word(&line);
		if (!count_is_decimal(number))
			return call_tree_skip(tree, in, row.depth, "a cost centre, its module and its costs");
		if (i == state->column && count_parse_decimal(in, number, state->scale, &row.weight) < 0)
			return -1;
	}
	buffer_add(&tree->scratch, module);
	buffer_add_byte(&tree->scratch, '.');
	buffer_add(&tree->scratch, centre);
	row.name = buffer_slice(&tree->scratch);
	return call_tree_add(tree, in, row);
}

static int take_line(struct call_tree *tree, struct input *in, struct slice line)
{
	struct ghc_state *state = tree->state;
	if (is_header(line))
		return take_header(tree, in, line);
	if (is_title(line))
		state->in_tree = false;
	else if (state->in_tree)
		return take_row(tree, in, line);
	else if (slice_starts_with(slice_trim_left(line), "total time"))
		return take_total(state, in, line) < 0 ? -1 : 0;
	return 0;
}

static void *reader_new(const void *opts, struct sink *sink)
{
	static const struct call_tree_syntax syntax = { .header = "the columns COST CENTRE, MODULE and entries",
		                                        .state_size = sizeof(struct ghc_state),
		                                        .take_line = take_line };
	return call_tree_new(&syntax, opts, sink);
}

static enum probe_answer recognise(struct probe probe)
{
	return probe_header(probe, is_start);
}

const struct format ghc_format = {
	.name = "ghc",
	.description = "GHC's .prof report",
	.probe = recognise,
	.options = options,
	.opts_size = sizeof(struct ghc_opts),
	CALL_TREE_READER(reader_new),
};
