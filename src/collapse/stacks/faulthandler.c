/* Tracebacks of Python's faulthandler. A frame is named FILE:LINE:FUNCTION. */
#include "collapse/stacks/stack-text.h"

static enum probe_answer faulthandler_probe(struct probe probe)
{
	bool follows_heading = false;
	for (struct slice line; probe_next_line(&probe, &line);) {
		if (follows_heading && slice_starts_with(line, "  File \""))
			return PROBE_CERTAIN;
		follows_heading = slice_ends_with(line, "(most recent call first):") ||
		                  (follows_heading && slice_starts_with(line, "  "));
	}
	return PROBE_NO;
}

static bool ends_stack(struct slice line)
{
	return !line.len || slice_contains(line, "(most recent call ") || slice_starts_with(line, "Thread 0x") ||
	       slice_starts_with(line, "Current thread ");
}

/* Thread 0x7f01 [NAME] (most recent call first): */
static int begin_stack(struct stack_text *text, struct input *in, struct slice line)
{
	int status = stack_text_end_sample(text, in);
	text->thread = 0;
	if (!slice_eat(&line, "Thread ") && !slice_eat(&line, "Current thread "))
		return status;
	struct slice name = slice_next_word(&line);
	if (slice_eat(&line, " ["))
		name = slice_next_field(&line, ']');
	text->thread = sink_thread(text->sink, (struct sampled_thread){ name, THREAD_NO_ID, THREAD_NO_ID });
	return status;
}

static int take_line(struct stack_text *text, struct input *in, struct slice line)
{
	if (!slice_find_byte(line, '"') || !slice_eat(&line, "  File"))
		return ends_stack(line) ? begin_stack(text, in, line) : stack_text_pass_over(text, in);
	if (!slice_eat(&line, " \""))
		return input_malformed(in, "expected a blank and a quoted name after 'File'");
	const char *file_end = slice_find(line, "\", line ");
	if (!file_end)
		return input_malformed(in, "expected a line number after the file");
	struct slice rest = slice_skip(slice_between(file_end, slice_end(line)), strlen("\", line "));
	struct slice number = slice_next_field(&rest, ' ');
	if (slice_ends_with(number, ","))
		return 0; /* an ordinary traceback, which runs the other way */
	if (!slice_eat(&rest, "in "))
		return input_malformed(in, "expected 'in FUNCTION' after the line number");

	text->scratch.len = 0;
	buffer_add(&text->scratch, slice_between(line.ptr, file_end));
	buffer_add_byte(&text->scratch, ':');
	buffer_add(&text->scratch, number);
	size_t place_len = text->scratch.len;
	buffer_add_byte(&text->scratch, ':');
	buffer_add(&text->scratch, rest);
	int status = stack_text_push(text, buffer_slice(&text->scratch));
	stack_text_set_line(text, slice_take(buffer_slice(&text->scratch), place_len));
	return status;
}

static void *faulthandler_new(const void *opts, struct sink *sink)
{
	static const struct stack_text_syntax syntax = { .take_line = take_line, .end_input = stack_text_end_sample };
	return stack_text_new(&syntax, opts, sink);
}

const struct format faulthandler_format = {
	.name = "faulthandler",
	.description = "tracebacks of Python's faulthandler",
	.probe = faulthandler_probe,
	STACK_TEXT_READER(faulthandler_new),
};
