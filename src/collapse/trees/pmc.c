/* The call graph of FreeBSD's pmcstat -G: for each event, the sampled functions with their callers below them. */
#include "collapse/trees/call-tree.h"

struct pmc_opts {
	const char *event;
};

struct pmc_state {
	bool has_event, skips_event;
	frame_id event; /* the name of the one that is kept */
};

static const struct cli_option options[] = {
	{ CLI_OPTION("event-filter", "EVENT", cli_string, struct pmc_opts, event),
	  .help = "keep this event (default: the first)" },
	{ 0 },
};

/* "@ instructions [50 samples]" */
static bool is_event(struct slice line)
{
	return slice_starts_with(line, "@ ") && slice_ends_with(line, " samples]");
}

/* "60.00%  [30]       bcopy @ /boot/kernel/kernel" */
static bool parse_row(struct slice line, struct call_row *row, struct slice *count)
{
	row->depth = call_tree_indent(&line);
	struct slice share = slice_next_word(&line);
	line = slice_trim_left(line);
	if (slice_last(share) != '%' || !is_digit(share.ptr[0]) || !slice_eat(&line, "["))
		return false;
	*count = slice_next_field(&line, ']');
	const char *image = slice_find(line, " @ ");
	row->name = slice_trim(image ? slice_between(line.ptr, image) : line);
	return row->name.len && slice_all(*count, is_digit);
}

static bool is_start(struct slice line)
{
	struct call_row row;
	struct slice count;
	return is_event(line) || (parse_row(line, &row, &count) && row.depth == 0 && slice_contains(line, " @ /"));
}

static void take_event(struct call_tree *tree, struct input *in, struct slice line)
{
	const struct pmc_opts *opts = tree->opts;
	struct pmc_state *state = tree->state;
	slice_next_word(&line);
	struct slice name = slice_next_word(&line);
	if (opts->event) {
		state->skips_event = !slice_is(name, opts->event);
		state->has_event |= !state->skips_event;
		return;
	}
	frame_id event = sink_frame(tree->sink, name);
	if (!state->has_event)
		state->event = event;
	state->has_event = true;
	state->skips_event = event != state->event;
	if (state->skips_event)
		diag_warn(in->diag, "%s: left out the event '%s'; --event-filter chooses it", in->name,
		          DIAG_EXCERPT(name));
}

static int take_line(struct call_tree *tree, struct input *in, struct slice line)
{
	const struct pmc_state *state = tree->state;
	struct call_row row = { 0 };
	if (is_event(line)) {
		tree->has_header = true;
		take_event(tree, in, line);
		return 0;
	}
	if (state->skips_event)
		return 0;
	struct slice count;
	if (!parse_row(line, &row, &count))
		return tree->has_header ? call_tree_skip(tree, in, row.depth, "'PERCENT%  [COUNT]  FUNCTION'") : 0;
	tree->has_header = true;
	return count_parse(in, count, &row.weight) < 0 ? -1 : call_tree_add(tree, in, row);
}

static int end_input(struct call_tree *tree, struct input *in)
{
	const struct pmc_opts *opts = tree->opts;
	const struct pmc_state *state = tree->state;
	sink_weighs(tree->sink, "samples");
	return opts->event && !state->has_event ? input_error(in, "no event is named '%s'", opts->event) : 0;
}

static void *reader_new(const void *opts, struct sink *sink)
{
	static const struct call_tree_syntax syntax = { .header = "the output of pmcstat -G",
		                                        .is_inclusive = true,
		                                        .is_inverted = true,
		                                        .state_size = sizeof(struct pmc_state),
		                                        .take_line = take_line,
		                                        .end_input = end_input };
	return call_tree_new(&syntax, opts, sink);
}

static enum probe_answer recognise(struct probe probe)
{
	return probe_header(probe, is_start);
}

const struct format pmc_format = {
	.name = "pmc",
	.description = "the call graph of FreeBSD's pmcstat -G",
	.probe = recognise,
	.options = options,
	.opts_size = sizeof(struct pmc_opts),
	CALL_TREE_READER(reader_new),
};
