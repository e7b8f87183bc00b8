/* bcc's profile and offcputime without -f: indented frames, the innermost first, "-  COMMAND (PID)", then a count. */
#include "collapse/count.h"
#include "collapse/stacks/counted.h"

struct bcc_state {
	bool counts_microseconds;
};

static bool is_process(struct slice line)
{
	if (!slice_starts_with(line, "- "))
		return false;
	struct slice pid = slice_last_word(&line);
	return slice_eat(&pid, "(") && slice_chop(&pid, ")") && slice_all(pid, is_digit);
}

static enum probe_answer bcc_probe(struct probe probe)
{
	return counted_probe(probe, is_process) ? PROBE_CERTAIN : PROBE_NO;
}

/* Some versions print names as Python's bytes: b'name'. */
static struct slice unquoted(struct slice name)
{
	struct slice inner = name;
	return slice_eat(&inner, "b'") && slice_chop(&inner, "'") ? inner : name;
}

static int bcc_line(struct stack_text *text, struct input *in, struct slice line)
{
	struct bcc_state *state = text->state;
	struct slice trimmed = slice_trim_left(line);
	bool had_frames = text->frames.count > 0;
	bool is_banner = counted_skip_banner(text, line, is_process);
	if (is_banner || trimmed.len == line.len) {
		if (!text->is_past_banner)
			text->frames.count = 0;
		if (!slice_starts_with(line, "Tracing ") || !slice_contains(line, " time (us)"))
			return had_frames && line.len ? counted_skip_stray(in, line) : 0;
		state->counts_microseconds = true;
		return sink_unit(text->sink, slice_from("ns"));
	}
	if (slice_all(trimmed, is_digit))
		return counted_add(text, in, trimmed, state->counts_microseconds ? NS_PER_US : 1);
	if (is_process(trimmed)) {
		slice_last_word(&trimmed);
		struct slice command = unquoted(slice_trim(slice_skip(trimmed, trimmed.len ? 1 : 0)));
		stack_text_set_root(text, command.len ? command : slice_from("[unknown]"));
		return 0;
	}
	return stack_text_push(text,
	                       slice_is(trimmed, "--") ? slice_from("-") : unquoted(counted_without_address(trimmed)));
}

static void *bcc_new(const void *opts, struct sink *sink)
{
	static const struct stack_text_syntax syntax = {
		.state_size = sizeof(struct bcc_state),
		.take_line = bcc_line,
		.end_input = counted_abandon,
	};
	return stack_text_new(&syntax, opts, sink);
}

const struct format bcc_format = {
	.name = "bcc",
	.description = "the multi-line output of bcc's profile and offcputime",
	.probe = bcc_probe,
	STACK_TEXT_READER(bcc_new),
};
