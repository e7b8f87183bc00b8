/* Java's stack traces amid the other lines of a log. Each run of frames is one stack. */
#include "collapse/stacks/java.h"

/* Never certain, because the output of any Java program may hold a trace. */
static enum probe_answer java_exceptions_probe(struct probe probe)
{
	for (struct slice line, method; probe_next_line(&probe, &line);)
		if (java_parse_frame(line, &method) && is_blank(line.ptr[0]) && slice_find_byte(method, '.') &&
		    !slice_find_byte(method, ' ') && !is_digit(slice_last(line)))
			return PROBE_POSSIBLE;
	return PROBE_NO;
}

static int take_line(struct stack_text *text, struct input *in, struct slice line)
{
	struct slice method;
	if (java_parse_frame(line, &method))
		return java_push_method(text, line, method, '.');
	if (!text->frames.count || slice_contains(line, "waiting on ") ||
	    slice_starts_with(slice_trim_left(line), "- locked "))
		return 0;
	if (in->line_is_cut && slice_starts_with(slice_trim_left(line), "at "))
		return input_malformed(in, "the frame is cut off");
	return stack_text_end_sample(text, in);
}

static void *java_exceptions_new(const void *opts, struct sink *sink)
{
	static const struct stack_text_syntax syntax = { .take_line = take_line, .end_input = stack_text_end_sample };
	return stack_text_new(&syntax, opts, sink);
}

const struct format java_exceptions_format = {
	.name = "java-exceptions",
	.description = "Java stack traces in a log",
	.probe = java_exceptions_probe,
	.options = java_exception_options,
	.opts_size = sizeof(struct java_opts),
	STACK_TEXT_READER(java_exceptions_new),
};
