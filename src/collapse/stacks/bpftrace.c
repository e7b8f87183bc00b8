/* The maps that bpftrace prints: "@NAME[KEYS", frames with the innermost first, then "KEYS]: COUNT".
 * A line that starts with a comma stands between two stacks of one key. */
#include "collapse/stacks/bpftrace-map.h"

struct bpftrace_state {
	bool in_entry, indents_frames;
	struct bpftrace_maps maps;
};

/* Take "@NAME[" from the line. */
static bool eat_map(struct slice *line, struct slice *name)
{
	const char *bracket = slice_starts_with(*line, "@") ? slice_find_byte(*line, '[') : NULL;
	if (!bracket)
		return false;
	*name = slice_between(line->ptr + 1, bracket);
	*line = slice_between(bracket + 1, slice_end(*line));
	return !name->len || slice_all(*name, is_word_byte);
}

/* Take "]: COUNT" from the end of the line. */
static bool chop_count(struct slice *line, struct slice *digits)
{
	struct slice rest = *line;
	while (is_digit(slice_last(rest)))
		rest.len--;
	*digits = slice_skip(*line, rest.len);
	if (!digits->len || !slice_chop(&rest, "]: "))
		return false;
	*line = rest;
	return true;
}

static enum probe_answer bpftrace_probe(struct probe probe)
{
	for (struct slice line, name, digits; probe_next_line(&probe, &line);) {
		if (!eat_map(&line, &name))
			continue;
		if (chop_count(&line, &digits) ? bpftrace_has_empty_stack(line) : !line.len || slice_last(line) == ',')
			return PROBE_CERTAIN;
	}
	return PROBE_NO;
}

static int begin_entry(struct stack_text *text, struct input *in, struct slice name, struct slice keys)
{
	struct bpftrace_state *state = text->state;
	if (counted_abandon(text, in) < 0)
		return -1;
	text->has_root = false;
	struct slice digits;
	bool is_whole = chop_count(&keys, &digits);
	state->in_entry = !is_whole && (!keys.len || slice_last(keys) == ',');
	if (!state->in_entry && !(is_whole && bpftrace_has_empty_stack(keys)))
		return 0;
	bpftrace_begin_entry(text, &state->maps, name, keys);
	return is_whole ? bpftrace_end_entry(text, &state->maps, slice_from(""), digits) : 0;
}

/* Where frames are not known to be indented, one with blanks in its name shows by its offset. */
static bool is_stray(const struct bpftrace_state *state, struct slice line)
{
	return line.ptr[0] != ',' && counted_is_stray(line) &&
	       (state->indents_frames || counted_without_offset(line).len == line.len);
}

static int bpftrace_line(struct stack_text *text, struct input *in, struct slice line)
{
	struct bpftrace_state *state = text->state;
	struct slice rest = line, name, digits;
	if (eat_map(&rest, &name))
		return begin_entry(text, in, name, rest);
	if (!state->in_entry || !line.len)
		return 0;
	if (chop_count(&line, &digits)) {
		state->in_entry = false;
		return bpftrace_end_entry(text, &state->maps, line, digits);
	}
	if (line.ptr[0] == ']' || (line.ptr[0] == ',' && slice_contains(line, "]:"))) {
		state->in_entry = false;
		stack_text_drop(text);
		return input_malformed(in, "expected a count after the stack, as from count() or sum()");
	}
	if (is_stray(state, line))
		return counted_skip_stray(in, line);
	state->indents_frames |= is_blank(line.ptr[0]);
	return bpftrace_take_line(text, line);
}

static void *bpftrace_new(const void *opts, struct sink *sink)
{
	static const struct stack_text_syntax syntax = {
		.state_size = sizeof(struct bpftrace_state),
		.take_line = bpftrace_line,
		.end_input = counted_abandon,
	};
	return stack_text_new(&syntax, opts, sink);
}

const struct format bpftrace_format = {
	.name = "bpftrace",
	.description = "bpftrace's maps with stacks as keys",
	.probe = bpftrace_probe,
	STACK_TEXT_READER(bpftrace_new),
};
