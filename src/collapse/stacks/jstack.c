/* HotSpot's thread dumps. Only threads that are likely to be on a CPU count. */
#include "collapse/stacks/java.h"

#define STATE_LABEL "java.lang.Thread.State: "

enum thread_state { THREAD_NONE, THREAD_NAMED, THREAD_RUNNING, THREAD_IDLE };

static enum probe_answer jstack_probe(struct probe probe)
{
	bool follows_name = false;
	for (struct slice line; probe_next_line(&probe, &line);) {
		if (follows_name && slice_starts_with(slice_trim_left(line), STATE_LABEL) && !probe_is_folded(line))
			return PROBE_CERTAIN;
		follows_name = slice_starts_with(line, "\"");
	}
	return PROBE_NO;
}

static bool is_background(struct slice name)
{
	const char *compiler = slice_find(name, " CompilerThread");
	return (compiler && compiler - name.ptr >= 2 && compiler[-2] == 'C') ||
	       slice_contains(name, "Signal Dispatcher") || slice_contains(name, "Service Thread") ||
	       slice_contains(name, "Attach Listener");
}

/* The JVM calls a thread runnable while it waits in one of these. */
static bool is_waiting(struct slice method)
{
	if (slice_ends_with(method, "socketAccept") || slice_ends_with(method, "socketRead0"))
		return true;
	if (slice_ends_with(method, "accept0") && slice_contains(method, "Socket"))
		return true;
	return (slice_find_byte(method, 'W') && slice_contains(method, "epollWait")) ||
	       (slice_find_byte(method, 'E') && slice_contains(method, "EPoll.wait"));
}

static int end_stack(struct stack_text *text, struct input *in)
{
	(void)in;
	enum thread_state *state = text->state, ended = *state;
	*state = THREAD_NONE;
	if (ended == THREAD_RUNNING && (text->has_root || text->frames.count))
		return stack_text_add(text, weight_of(1));
	if (ended != THREAD_NONE)
		stack_text_drop(text);
	return 0;
}

static struct slice without_number(struct slice name)
{
	struct slice stem = name;
	while (is_digit(slice_last(stem)))
		stem.len--;
	return stem.len < name.len && slice_chop(&stem, "-") && stem.len ? stem : name;
}

/* In hexadecimal, and from Java 19 on in decimal. */
static int64_t native_id(struct slice line)
{
	const char *key = slice_find(line, " nid=");
	struct slice rest = slice_between(key ? key + strlen(" nid=") : slice_end(line), slice_end(line));
	struct slice id = slice_next_word(&rest);
	return slice_eat(&id, "0x") ? thread_parse_hex_id(id) : thread_parse_id(id);
}

static void begin_thread(struct stack_text *text, struct slice line)
{
	struct slice name = slice_next_field(&line, '"');
	if (sink_wants_threads(text->sink))
		text->thread = sink_thread(text->sink, (struct sampled_thread){ name, THREAD_NO_ID, native_id(line) });
	const struct java_opts *opts = text->opts;
	enum thread_state *state = text->state;
	*state = is_background(name) ? THREAD_IDLE : THREAD_NAMED;
	if (!opts->omits_thread_name && name.len)
		stack_text_set_root(text, opts->has_thread_id ? name : without_number(name));
}

static int take_frame(struct stack_text *text, struct input *in, struct slice line)
{
	struct slice method;
	if (!java_parse_frame(line, &method))
		return input_malformed(in, "expected 'at METHOD(SOURCE)'");
	if (is_waiting(method))
		*(enum thread_state *)text->state = THREAD_IDLE;
	return java_push_method(text, line, method, '.');
}

static int take_line(struct stack_text *text, struct input *in, struct slice line)
{
	enum thread_state *state = text->state;
	if (!line.len)
		return end_stack(text, in);
	if (slice_eat(&line, "\"")) {
		int status = end_stack(text, in);
		begin_thread(text, line);
		return status;
	}
	if (*state == THREAD_IDLE)
		return 0;
	line = slice_trim_left(line);
	if (*state == THREAD_RUNNING && slice_starts_with(line, "at "))
		return take_frame(text, in, line);
	if (*state == THREAD_RUNNING)
		return slice_starts_with(line, "- ") ? 0 : stack_text_pass_over(text, in); /* "- locked <0x1>" */
	if (slice_eat(&line, STATE_LABEL))
		*state = slice_starts_with(line, "RUNNABLE") ? THREAD_RUNNING : THREAD_IDLE;
	return 0;
}

static void *jstack_new(const void *opts, struct sink *sink)
{
	static const struct stack_text_syntax syntax = { .state_size = sizeof(enum thread_state),
		                                         .take_line = take_line,
		                                         .end_input = end_stack };
	return stack_text_new(&syntax, opts, sink);
}

const struct format jstack_format = {
	.name = "jstack",
	.description = "Java thread dumps of jstack or jcmd",
	.probe = jstack_probe,
	.options = java_thread_options,
	.opts_size = sizeof(struct java_opts),
	STACK_TEXT_READER(jstack_new),
};
