#include "collapse/stacks/counted.h"

int counted_add(struct stack_text *text, struct input *in, struct slice digits, uint64_t scale)
{
	uint64_t count;
	if (slice_to_u64(digits, &count) && !__builtin_mul_overflow(count, scale, &count))
		return stack_text_add(text, weight_of(count));
	stack_text_drop(text);
	return input_malformed(in, "expected a count that fits in 64 bits, found '%s'", DIAG_EXCERPT(digits));
}

int counted_add_line(struct stack_text *text, struct input *in, struct slice digits, uint64_t scale)
{
	if (in->line_is_cut)
		diag_warn(in->diag, "%s: the last line has no newline, so its count may be cut short", in->name);
	return counted_add(text, in, digits, scale);
}

int counted_abandon(struct stack_text *text, struct input *in)
{
	if (!text->frames.count)
		return 0;
	stack_text_drop(text);
	return input_malformed(in, "a stack ends without its count");
}

bool counted_probe(struct probe probe, bool (*is_last_line)(struct slice line))
{
	struct slice above = { 0 };
	for (struct slice line; probe_next_line(&probe, &line);) {
		struct slice trimmed = slice_trim_left(line);
		if (trimmed.len == line.len)
			trimmed.len = 0;
		if (above.len && slice_all(trimmed, is_digit) && is_last_line(above))
			return true;
		above = trimmed;
	}
	return false;
}

struct slice counted_without_offset(struct slice frame)
{
	size_t end = frame.len;
	while (end && (is_hex_digit(frame.ptr[end - 1]) || frame.ptr[end - 1] == 'x' || frame.ptr[end - 1] == '/'))
		end--;
	bool has_offset = end && end < frame.len && frame.ptr[end - 1] == '+' && is_digit(frame.ptr[end]);
	return has_offset ? slice_take(frame, end - 1) : frame;
}
