/* The maps that bpftrace prints: "@NAME[KEYS", frames with the innermost first, then "KEYS]: COUNT".
 * A line that starts with a comma stands between two stacks of one key. */
#include "collapse/stacks/counted.h"

#define MAP_NAME_MAX 128

struct bpftrace_state {
	bool in_entry, is_other_map, has_map, has_warned, indents_frames;
	char map[MAP_NAME_MAX]; /* the first that has stacks */
	size_t map_len;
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

/* Whether the keys of an entry on one line leave room for an empty stack. */
static bool has_empty_stack(struct slice keys)
{
	return !keys.len || keys.ptr[0] == ',' || slice_last(slice_trim_right(keys)) == ',';
}

static enum probe_answer bpftrace_probe(struct probe probe)
{
	for (struct slice line, name, digits; probe_next_line(&probe, &line);) {
		if (!eat_map(&line, &name))
			continue;
		if (chop_count(&line, &digits) ? has_empty_stack(line) : !line.len || slice_last(line) == ',')
			return PROBE_CERTAIN;
	}
	return PROBE_NO;
}

static struct slice without_commas(struct slice keys)
{
	while (keys.len && (keys.ptr[0] == ',' || is_blank(keys.ptr[0])))
		keys = slice_skip(keys, 1);
	while (slice_last(keys) == ',' || is_blank(slice_last(keys)))
		keys.len--;
	return keys;
}

/* Maps measure different things, so they are not added up. */
static void choose_map(struct bpftrace_state *state, struct input *in, struct slice name)
{
	name.len = MIN_OF(name.len, MAP_NAME_MAX);
	if (!state->has_map) {
		memcpy(state->map, name.ptr, name.len);
		state->map_len = name.len;
		state->has_map = true;
	}
	state->is_other_map = !slice_equal(name, (struct slice){ state->map, state->map_len });
	if (state->is_other_map && !state->has_warned) {
		diag_warn(in->diag, "%s: only the first map with stacks, @%.*s, is read; @%.*s is left out", in->name,
		          (int)state->map_len, state->map, (int)name.len, name.ptr);
		state->has_warned = true;
	}
}

static int end_entry(struct stack_text *text, struct input *in, struct slice keys, struct slice digits)
{
	struct bpftrace_state *state = text->state;
	state->in_entry = false;
	if (state->is_other_map) {
		stack_text_drop(text);
		return 0;
	}
	keys = without_commas(keys);
	if (keys.len && stack_text_push(text, keys) < 0)
		return -1;
	return counted_add(text, in, digits, 1);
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
	if (!state->in_entry && !(is_whole && has_empty_stack(keys)))
		return 0;
	choose_map(state, in, name);
	if (is_whole)
		return end_entry(text, in, keys, digits);
	keys = without_commas(keys);
	if (keys.len)
		stack_text_set_root(text, keys);
	return 0;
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
	if (chop_count(&line, &digits))
		return end_entry(text, in, line, digits);
	if (line.ptr[0] == ']' || (line.ptr[0] == ',' && slice_contains(line, "]:"))) {
		state->in_entry = false;
		stack_text_drop(text);
		return input_malformed(in, "expected a count after the stack, as from count() or sum()");
	}
	if (is_stray(state, line))
		return counted_skip_stray(in, line);
	state->indents_frames |= is_blank(line.ptr[0]);
	line = line.ptr[0] == ',' ? without_commas(line) : slice_trim_left(line);
	return line.len ? stack_text_push(text, line) : 0;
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
