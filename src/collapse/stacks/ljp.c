/* The Lightweight Java Profiler's traces.txt: "COUNT DEPTH FRAME", then the callers, indented. After a line that
 * starts with "Total" comes a flat profile. */
#include "collapse/count.h"
#include "collapse/stacks/stack-text.h"

struct ljp_state {
	uint64_t count;
	bool in_stack, in_summary;
};

/* Take "COUNT DEPTH" from the line, if a frame follows. */
static bool eat_counts(struct slice *line, struct slice *count)
{
	struct slice rest = *line;
	*count = slice_next_word(&rest);
	if (!slice_all(*count, is_digit) || !slice_all(slice_next_word(&rest), is_digit) || !rest.len)
		return false;
	*line = slice_trim_left(rest);
	return true;
}

/* "demo.Cart.total(Cart.java:31)" */
static bool is_frame(struct slice line)
{
	struct slice method = slice_next_field(&line, '(');
	return slice_last(line) == ')' && slice_find_byte(line, ':') && slice_find_byte(method, '.') &&
	       !slice_find_byte(method, ' ');
}

static enum probe_answer ljp_probe(struct probe probe)
{
	for (struct slice line, count; probe_next_line(&probe, &line);)
		if (slice_last(line) == ')' && eat_counts(&line, &count) && is_frame(line))
			return PROBE_CERTAIN;
	return PROBE_NO;
}

static int end_stack(struct stack_text *text, struct input *in)
{
	(void)in;
	struct ljp_state *state = text->state;
	if (!state->in_stack)
		return 0;
	state->in_stack = false;
	return stack_text_add(text, weight_of(state->count));
}

static int ljp_line(struct stack_text *text, struct input *in, struct slice line)
{
	struct ljp_state *state = text->state;
	struct slice count;
	if (eat_counts(&line, &count)) {
		if (end_stack(text, in) < 0 || count_parse(in, count, &state->count) < 0)
			return -1;
		state->in_stack = true;
		state->in_summary = false;
	} else if (slice_starts_with(line, "Total ") || slice_is(line, "Total")) {
		state->in_summary = true;
		return end_stack(text, in);
	} else if (!line.len || state->in_summary) {
		return 0;
	} else if (!state->in_stack || !is_blank(line.ptr[0])) {
		return input_malformed(in, "expected a count, a depth and a frame, found '%s'", DIAG_EXCERPT(line));
	}
	if (in->line_is_cut && !slice_find_byte(line, '('))
		return input_malformed(in, "the last frame is cut off");
	return stack_text_push(text, slice_trim(slice_next_field(&line, '(')));
}

static void *ljp_new(const void *opts, struct sink *sink)
{
	static const struct stack_text_syntax syntax = {
		.state_size = sizeof(struct ljp_state),
		.take_line = ljp_line,
		.end_input = end_stack,
	};
	return stack_text_new(&syntax, opts, sink);
}

const struct format ljp_format = {
	.name = "ljp",
	.description = "the traces of the Lightweight Java Profiler",
	.probe = ljp_probe,
	STACK_TEXT_READER(ljp_new),
};
