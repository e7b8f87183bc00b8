#include "collapse/stacks/counted.h"

#include "collapse/count.h"

/* Frames are indented further. */
#define BANNER_INDENT_MAX 2
#define ADDRESS_DIGITS_MIN 6

int counted_add(struct stack_text *text, struct input *in, struct slice digits, uint64_t scale)
{
	uint64_t count = 0;
	text->is_past_banner = true;
	count_warn_if_cut(in);
	return count_parse_decimal(in, digits, scale, &count) < 0 ? -1 : stack_text_add(text, weight_of(count));
}

bool counted_skip_banner(struct stack_text *text, struct slice line, bool (*is_frame)(struct slice line))
{
	struct slice words = slice_trim_left(line);
	if (text->is_past_banner || is_frame(words)) {
		text->is_past_banner = true;
		return false;
	}
	size_t indent = line.len - words.len;
	bool is_prose =
		indent ? indent <= BANNER_INDENT_MAX && (slice_contains(words, ": ") || slice_starts_with(words, "* "))
		       : slice_find_byte(words, ' ') != NULL;
	if (is_prose)
		text->frames.count = 0;
	return is_prose;
}

bool counted_is_stray(struct slice line)
{
	return line.len && !is_blank(line.ptr[0]) && slice_find_byte(line, ' ');
}

int counted_skip_stray(struct input *in, struct slice line)
{
	return input_malformed(in, "expected an indented frame or a count, found '%s'", DIAG_EXCERPT(line));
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

struct slice counted_without_address(struct slice frame)
{
	struct slice rest = frame, address = slice_next_word(&rest);
	slice_eat(&address, "0x");
	bool has_address = rest.len && address.len >= ADDRESS_DIGITS_MIN && slice_all(address, is_hex_digit);
	return has_address ? slice_trim_left(rest) : frame;
}

struct slice counted_without_offset(struct slice frame)
{
	size_t end = frame.len;
	while (end && (is_hex_digit(frame.ptr[end - 1]) || frame.ptr[end - 1] == 'x' || frame.ptr[end - 1] == '/'))
		end--;
	bool has_offset = end && end < frame.len && frame.ptr[end - 1] == '+' && is_digit(frame.ptr[end]);
	return has_offset ? slice_take(frame, end - 1) : frame;
}
