/* The threads of a javacore file from IBM Java or OpenJ9, in any state. Every line starts with a tag. */
#include "collapse/stacks/java.h"

/* The name is kept in the scratch buffer until the thread's id has had its turn, before any frame. */
struct javacore_thread {
	bool is_open, awaits_id;
};

static enum probe_answer ibmjava_probe(struct probe probe)
{
	for (struct slice line; probe_next_line(&probe, &line);)
		if ((slice_starts_with(line, "3XMTHREADINFO   ") || slice_starts_with(line, "0SECTION       TITLE")) &&
		    !probe_is_folded(line))
			return PROBE_CERTAIN;
	return PROBE_NO;
}

static int end_stack(struct stack_text *text, struct input *in)
{
	(void)in;
	struct javacore_thread *thread = text->state;
	bool was_open = thread->is_open;
	*thread = (struct javacore_thread){ 0 };
	if (text->has_root || text->frames.count)
		return stack_text_add(text, weight_of(1));
	if (was_open)
		stack_text_drop(text);
	return 0;
}

static void begin_thread(struct stack_text *text, struct slice line)
{
	const struct java_opts *opts = text->opts;
	struct javacore_thread *thread = text->state;
	struct slice name = slice_eat(&line, "\"") ? slice_next_field(&line, '"') : line;
	*thread = (struct javacore_thread){ .is_open = true, .awaits_id = !opts->omits_thread_name && name.len };
	text->thread = sink_thread(text->sink, (struct sampled_thread){ name, THREAD_NO_ID, THREAD_NO_ID });
	if (!thread->awaits_id)
		return;
	text->scratch.len = 0;
	buffer_add(&text->scratch, name);
	stack_text_set_root(text, name);
}

static void add_thread_id(struct stack_text *text, struct slice line)
{
	const struct java_opts *opts = text->opts;
	struct javacore_thread *thread = text->state;
	if (text->frames.count || !slice_eat(&line, "(native thread ID:"))
		return;
	struct slice id = slice_next_field(&line, ','), digits = id;
	struct sampled_thread known = threads_get(&sink_profile(text->sink)->log.threads, text->thread);
	known.tid = slice_eat(&digits, "0x") ? thread_parse_hex_id(digits) : THREAD_NO_ID;
	text->thread = sink_thread(text->sink, known);
	if (!opts->has_thread_id || !thread->awaits_id)
		return;
	thread->awaits_id = false;
	buffer_add_byte(&text->scratch, '-');
	buffer_add(&text->scratch, id);
	stack_text_set_root(text, buffer_slice(&text->scratch));
}

static int take_line(struct stack_text *text, struct input *in, struct slice line)
{
	struct slice tag = slice_next_word(&line), method;
	line = slice_trim_left(line);
	if (slice_is(tag, "4XESTACKTRACE")) {
		if (java_parse_frame(line, &method))
			return java_push_method(text, line, method, '/');
		return slice_starts_with(line, "at ") ? input_malformed(in, "expected 'at METHOD(SOURCE)'") : 0;
	}
	if (slice_is(tag, "3XMTHREADINFO")) {
		int status = end_stack(text, in);
		begin_thread(text, line);
		return status;
	}
	if (slice_is(tag, "3XMTHREADINFO1"))
		add_thread_id(text, line);
	return 0;
}

static void *ibmjava_new(const void *opts, struct sink *sink)
{
	static const struct stack_text_syntax syntax = { .state_size = sizeof(struct javacore_thread),
		                                         .take_line = take_line,
		                                         .end_input = end_stack };
	return stack_text_new(&syntax, opts, sink);
}

const struct format ibmjava_format = {
	.name = "ibmjava",
	.description = "javacore files of IBM Java and OpenJ9",
	.probe = ibmjava_probe,
	.options = java_thread_options,
	.opts_size = sizeof(struct java_opts),
	STACK_TEXT_READER(ibmjava_new),
};
