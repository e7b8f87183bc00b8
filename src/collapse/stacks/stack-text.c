#include "collapse/stacks/stack-text.h"

void *stack_text_new(const struct stack_text_syntax *syntax, const void *opts, struct sink *sink)
{
	struct stack_text *text = mem_alloc(1, sizeof(*text));
	*text = (struct stack_text){
		.syntax = syntax, .opts = opts, .sink = sink, .state = mem_alloc(1, syntax->state_size)
	};
	return text;
}

void stack_text_begin_input(struct stack_text *text)
{
	memset(text->state, 0, text->syntax->state_size);
	text->frames.count = text->thread = 0;
	text->has_root = text->is_past_banner = text->has_warned = false;
}

int stack_text_read(void *self, struct input *in)
{
	struct stack_text *text = self;
	stack_text_begin_input(text);

	struct slice line;
	int status;
	while ((status = input_next_line(in, &line)) > 0)
		if (text->syntax->take_line(text, in, line) < 0)
			return -1;
	if (status == 0 && in->line_is_cut && text->frames.count && !in->malformed_count)
		diag_warn(in->diag, "%s ends within a stack and without a newline, so that stack may be cut", in->name);
	return status == 0 && text->syntax->end_input ? text->syntax->end_input(text, in) : status;
}

void stack_text_free(void *self)
{
	struct stack_text *text = self;
	mem_free(text->state);
	mem_free(text->frames.items);
	buffer_release(&text->scratch);
	mem_free(text);
}

int stack_text_pass_over(struct stack_text *text, struct input *in)
{
	if (!text->stray_count++)
		text->first_stray_line = in->line;
	return 0;
}

static COLD int count_strays(struct stack_text *text)
{
	uint64_t count = text->frames.count ? text->stray_count : 0;
	text->stray_count = 0;
	while (count--)
		if (input_malformed_at(sink_input(text->sink), text->first_stray_line,
		                       "other text interrupts a stack") < 0)
			return -1;
	return 0;
}

int stack_text_push(struct stack_text *text, struct slice name)
{
	if (unlikely(text->stray_count) && count_strays(text) < 0)
		return -1;
	VECTOR_PUSH(text->frames, sink_frame(text->sink, name));
	return sink_check_depth(text->sink, text->frames.count);
}

void stack_text_reverse(struct stack_text *text, size_t first, size_t end)
{
	for (; first + 1 < end; first++, end--) {
		frame_id frame = text->frames.items[first];
		text->frames.items[first] = text->frames.items[end - 1];
		text->frames.items[end - 1] = frame;
	}
}

void stack_text_set_line(struct stack_text *text, struct slice place)
{
	const char *colon = slice_find_last_byte(place, ':');
	uint64_t line;
	if (!text->frames.count || !colon || !slice_to_u64(slice_between(colon + 1, slice_end(place)), &line))
		return;
	frame_id *frame = &text->frames.items[text->frames.count - 1];
	*frame = sink_frame_at_line(text->sink, *frame, slice_between(place.ptr, colon), line);
}

void stack_text_set_root(struct stack_text *text, struct slice name)
{
	text->root = sink_frame(text->sink, name);
	text->has_root = true;
}

int stack_text_add(struct stack_text *text, struct weight weight)
{
	node_id stack = text->has_root ? sink_child(text->sink, PROFILE_ROOT, text->root) : PROFILE_ROOT;
	for (size_t i = text->frames.count; i-- > 0;)
		stack = sink_child(text->sink, stack, text->frames.items[i]);
	struct sample sample = { .weight = weight, .stack = stack, .thread = text->thread };
	stack_text_drop(text);
	return sink_add(text->sink, &sample);
}

void stack_text_drop(struct stack_text *text)
{
	sink_count_records(text->sink, 1);
	text->frames.count = text->thread = 0;
	text->has_root = false;
}

int stack_text_end_sample(struct stack_text *text, struct input *in)
{
	(void)in;
	return text->frames.count ? stack_text_add(text, weight_of(1)) : 0;
}
