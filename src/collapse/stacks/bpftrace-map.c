#include "collapse/stacks/bpftrace-map.h"

#include "model/tidy.h"

bool bpftrace_has_empty_stack(struct slice keys)
{
	return !keys.len || keys.ptr[0] == ',' || slice_last(slice_trim_right(keys)) == ',';
}

static struct slice without_commas(struct slice keys)
{
	while (keys.len && (keys.ptr[0] == ',' || is_blank(keys.ptr[0])))
		keys = slice_skip(keys, 1);
	while (slice_last(keys) == ',' || is_blank(slice_last(keys)))
		keys.len--;
	return keys;
}

static void choose_map(struct bpftrace_maps *maps, struct input *in, struct slice name)
{
	name.len = MIN_OF(name.len, BPFTRACE_MAP_NAME_MAX);
	if (!maps->has_first) {
		memcpy(maps->first, name.ptr, name.len);
		maps->first_len = name.len;
		maps->has_first = true;
	}
	maps->is_other = !slice_equal(name, (struct slice){ maps->first, maps->first_len });
	if (maps->is_other && !maps->has_warned) {
		diag_warn(in->diag, "%s: only the first map with stacks, @%.*s, is read; @%.*s is left out", in->name,
		          (int)maps->first_len, maps->first, (int)name.len, name.ptr);
		maps->has_warned = true;
	}
}

void bpftrace_begin_entry(struct stack_text *text, struct bpftrace_maps *maps, struct slice name, struct slice keys)
{
	choose_map(maps, sink_input(text->sink), name);
	keys = without_commas(keys);
	if (keys.len)
		stack_text_set_root(text, keys);
}

/* The style `perf` is "ADDRESS SYMBOL (MODULE)". It gets the name that the default style prints. */
static int push_perf_style(struct stack_text *text, struct slice frame)
{
	text->scratch.len = 0;
	if (slice_chop(&frame, " (inlined)"))
		buffer_add_string(&text->scratch, "[inlined] ");
	const char *module = tidy_final_group(frame);
	if (module && (!text->scratch.len || module[1] == '/'))
		frame = slice_between(frame.ptr, module - 1);
	buffer_add(&text->scratch, frame);
	return stack_text_push(text, buffer_slice(&text->scratch));
}

int bpftrace_take_line(struct stack_text *text, struct slice line)
{
	if (slice_starts_with(line, ",")) {
		line = without_commas(line);
	} else {
		line = slice_trim_left(line);
		struct slice rest = slice_find_byte(line, ' ') ? counted_without_address(line) : line;
		if (rest.len < line.len)
			return push_perf_style(text, rest);
	}
	return line.len ? stack_text_push(text, line) : 0;
}

int bpftrace_end_entry(struct stack_text *text, const struct bpftrace_maps *maps, struct slice keys,
                       struct slice digits)
{
	if (maps->is_other) {
		stack_text_drop(text);
		return 0;
	}
	keys = without_commas(keys);
	if (keys.len && stack_text_push(text, keys) < 0)
		return -1;
	return counted_add(text, sink_input(text->sink), digits, 1);
}
