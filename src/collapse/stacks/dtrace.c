/* DTrace's aggregations of stack() and ustack(): indented frames, the innermost first, then an indented count. */
#include "collapse/stacks/counted.h"
#include "model/tidy.h"

#define BANNER_LINES 3

struct dtrace_opts {
	bool keeps_offsets;
};

struct dtrace_state {
	bool has_indented_frame; /* in the open stack; without one, its lines may be a banner */
	bool indents_frames;
};

static const struct cli_option dtrace_options[] = {
	{ CLI_OPTION("includeoffset", NULL, cli_flag, struct dtrace_opts, keeps_offsets),
	  .help = "keep the offsets of all frames but the innermost" },
	{ 0 },
};

static bool is_heading(struct slice line)
{
	return slice_starts_with(line, "CPU ") && slice_ends_with(line, "FUNCTION:NAME");
}

/* "2  71204  :tick-10s" */
static bool is_firing(struct slice line)
{
	struct slice cpu = slice_next_word(&line);
	struct slice id = slice_next_word(&line);
	return slice_all(cpu, is_digit) && slice_all(id, is_digit) && slice_find_byte(line, ':');
}

static bool is_frame(struct slice line)
{
	return slice_find_byte(line, '`') || (slice_eat(&line, "0x") && slice_all(line, is_hex_digit));
}

static enum probe_answer dtrace_probe(struct probe probe)
{
	if (counted_probe(probe, is_frame))
		return PROBE_CERTAIN;
	for (struct slice line; probe_next_line(&probe, &line);)
		if (is_heading(line))
			return PROBE_CERTAIN;
	return PROBE_NO;
}

/* A module may have parentheses, and so may the words of a stack helper, which have neither module nor scope. */
static struct slice without_arguments(struct slice frame)
{
	if (!slice_find_byte(frame, '('))
		return frame;
	const char *tick = slice_find_byte(frame, '`');
	if (!tick && !slice_contains(frame, "::"))
		return frame;
	struct slice function = tidy_strip_arguments(tick ? slice_between(tick + 1, slice_end(frame)) : frame);
	return function.len ? slice_between(frame.ptr, slice_end(function)) : frame;
}

static int push_function(struct stack_text *text, struct slice name, struct slice offset, bool is_inlined)
{
	name = without_arguments(name);
	if (slice_starts_with(name, "L") && !slice_find_byte(name, '`'))
		name = slice_skip(name, 1);
	if (!is_inlined && !offset.len)
		return stack_text_push(text, name.len ? name : slice_from("-"));
	text->scratch.len = 0;
	buffer_add(&text->scratch, name);
	buffer_add(&text->scratch, offset);
	if (is_inlined)
		frame_add_mark(&text->scratch, FRAME_INLINED);
	return stack_text_push(text, buffer_slice(&text->scratch));
}

static int push_frame(struct stack_text *text, struct slice frame)
{
	const struct dtrace_opts *opts = text->opts;
	size_t first = text->frames.count;
	struct slice symbol = counted_without_offset(frame), function, none = slice_from("");
	struct slice offset = opts->keeps_offsets && first ? slice_skip(frame, symbol.len) : none;
	struct tidy_chain chain = { .rest = none };
	if (slice_find_byte(symbol, '>'))
		chain = tidy_chain_start(symbol);
	if (!chain.rest.len)
		return push_function(text, symbol, offset, false);
	while (tidy_chain_next(&chain, &function))
		if (push_function(text, function, chain.rest.len ? none : offset, text->frames.count > first) < 0)
			return -1;
	stack_text_reverse(text, first, text->frames.count);
	return 0;
}

static int dtrace_line(struct stack_text *text, struct input *in, struct slice line)
{
	struct dtrace_state *state = text->state;
	struct slice trimmed = slice_trim_left(line);
	bool is_indented = trimmed.len < line.len;
	if (counted_skip_banner(text, line, is_frame)) {
		state->has_indented_frame = false;
		return 0;
	}
	if (!line.len || is_heading(line)) {
		if (!state->has_indented_frame)
			text->frames.count = 0;
		return line.len ? counted_abandon(text, in) : 0;
	}
	if (is_digit(trimmed.ptr[0])) {
		if (slice_all(trimmed, is_digit)) {
			state->has_indented_frame = false;
			return counted_add(text, in, trimmed, 1);
		}
		if (is_firing(trimmed))
			return 0;
	}
	if (!is_indented && (slice_starts_with(line, "dtrace: ") || (in->line <= BANNER_LINES && !is_frame(line))))
		return 0;
	if (state->indents_frames && counted_is_stray(line) && !is_frame(line))
		return counted_skip_stray(in, line);
	state->has_indented_frame |= is_indented;
	state->indents_frames |= is_indented && text->is_past_banner;
	return push_frame(text, trimmed);
}

static void *dtrace_new(const void *opts, struct sink *sink)
{
	static const struct stack_text_syntax syntax = {
		.state_size = sizeof(struct dtrace_state),
		.take_line = dtrace_line,
		.end_input = counted_abandon,
	};
	return stack_text_new(&syntax, opts, sink);
}

const struct format dtrace_format = {
	.name = "dtrace",
	.description = "stacks that DTrace has aggregated",
	.probe = dtrace_probe,
	.options = dtrace_options,
	.opts_size = sizeof(struct dtrace_opts),
	STACK_TEXT_READER(dtrace_new),
};
