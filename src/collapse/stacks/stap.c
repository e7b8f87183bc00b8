/* SystemTap's print_stack: lines of "ADDRESS : FUNCTION+OFFSET/SIZE [MODULE]", the innermost first, then a count. */
#include "collapse/stacks/counted.h"

static bool is_frame(struct slice line)
{
	struct slice address = slice_next_word(&line);
	return slice_eat(&address, "0x") && slice_all(address, is_hex_digit) && slice_is(slice_next_word(&line), ":");
}

static bool is_frame_or_address(struct slice line)
{
	return slice_starts_with(line, "0x") && !slice_find_byte(line, '`');
}

/* A stack may end in a bare address, as DTrace's do, so one frame with a name is needed too. */
static enum probe_answer stap_probe(struct probe probe)
{
	bool has_name = false, is_below_frame = false;
	for (struct slice line; probe_next_line(&probe, &line);) {
		line = slice_trim_left(line);
		if (has_name && is_below_frame && slice_all(line, is_digit))
			return PROBE_CERTAIN;
		if (line.len)
			is_below_frame = is_frame_or_address(line);
		has_name = has_name || (is_below_frame && is_frame(line));
	}
	return PROBE_NO;
}

static struct slice function_of(struct slice frame)
{
	const char *colon = slice_find(frame, " : ");
	if (colon)
		frame = slice_between(colon + strlen(" : "), slice_end(frame));
	/* The module, as in "[libstdc++.so]", may have a '+' too. */
	for (size_t end = frame.len; end > 1; end--)
		if (frame.ptr[end - 2] == '+' && slice_starts_with(slice_skip(frame, end - 1), "0x"))
			return end > 2 ? slice_take(frame, end - 2) : slice_from("-");
	return frame;
}

static int stap_line(struct stack_text *text, struct input *in, struct slice line)
{
	struct slice trimmed = slice_trim_left(line);
	if (counted_skip_banner(text, line, is_frame_or_address))
		return 0;
	if (slice_all(trimmed, is_digit))
		return counted_add(text, in, trimmed, 1);
	if (!line.len && !text->is_past_banner)
		text->frames.count = 0;
	bool is_message = trimmed.len == line.len && !slice_starts_with(line, "0x") && slice_find_byte(line, ' ');
	if (is_message)
		return stack_text_pass_over(text, in);
	return line.len ? stack_text_push(text, function_of(trimmed)) : 0;
}

static void *stap_new(const void *opts, struct sink *sink)
{
	static const struct stack_text_syntax syntax = {
		.take_line = stap_line,
		.end_input = counted_abandon,
	};
	return stack_text_new(&syntax, opts, sink);
}

const struct format stap_format = {
	.name = "stap",
	.description = "SystemTap's stacks, each followed by a count",
	.probe = stap_probe,
	STACK_TEXT_READER(stap_new),
};
