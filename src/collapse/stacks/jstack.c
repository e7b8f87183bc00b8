/* HotSpot's thread dumps in text: that of jstack and Thread.print, and that of Thread.dump_to_file. */
#include "collapse/stacks/hotspot.h"

#define STATE_LABEL "java.lang.Thread.State: "
#define CARRIER_LABEL "Carrying virtual thread #"

struct heading {
	struct slice name, rest;
	struct slice number; /* only in Thread.dump_to_file */
};

/* "NAME" REST, or #NUMBER "NAME" REST. A name may have quotes in it. */
static bool parse_heading(struct slice line, struct heading *heading)
{
	heading->number = slice_from("");
	if (slice_eat(&line, "#")) {
		heading->number = slice_next_field(&line, ' ');
		if (!slice_all(heading->number, is_digit))
			return false;
	}
	if (!slice_eat(&line, "\""))
		return false;
	const char *quote = slice_find_last_byte(line, '"');
	heading->name = quote ? slice_between(line.ptr, quote) : line;
	heading->rest = slice_skip(line, heading->name.len + (quote ? 1 : 0));
	return true;
}

/* Of Thread.dump_to_file: "[virtual] STATE TIME", or before Java 25 only "[virtual]". */
static struct slice state_in_heading(struct slice rest)
{
	slice_eat(&rest, " virtual");
	return slice_next_word(&rest);
}

/* Before Java 25, Thread.dump_to_file writes no "at". */
static bool is_bare_frame(struct slice line)
{
	return line.len && is_blank(line.ptr[0]) && slice_last(line) == ')' && slice_find_byte(line, '(');
}

static bool proves_dump(const struct heading *heading, struct slice next)
{
	struct slice words = slice_trim_left(next);
	if (!heading->number.len)
		return (slice_starts_with(words, STATE_LABEL) || slice_starts_with(words, CARRIER_LABEL)) &&
		       !probe_is_folded(next);
	struct slice state = state_in_heading(heading->rest);
	return slice_is(state, "RUNNABLE") || slice_is(state, "BLOCKED") || slice_ends_with(state, "WAITING") ||
	       (!state.len && is_bare_frame(next));
}

static enum probe_answer jstack_probe(struct probe probe)
{
	struct heading heading;
	for (struct slice line = slice_from(""), next; probe_next_line(&probe, &next); line = next)
		if (parse_heading(line, &heading) && !(heading.number.len && probe_is_folded(line)) &&
		    proves_dump(&heading, next))
			return PROBE_CERTAIN;
	return PROBE_NO;
}

/* In hexadecimal, and from Java 19 on in decimal. A carrier has only "#31 [731]". */
static int64_t native_id(struct slice line)
{
	const char *key = slice_find(line, " nid=");
	if (!key) {
		slice_next_field(&line, '[');
		return thread_parse_id(slice_next_field(&line, ']'));
	}
	struct slice rest = slice_between(key + strlen(" nid="), slice_end(line));
	struct slice id = slice_next_word(&rest);
	return slice_eat(&id, "0x") ? thread_parse_hex_id(id) : thread_parse_id(id);
}

static void begin_thread(struct stack_text *text, const struct heading *heading)
{
	struct hotspot_thread *thread = text->state;
	if (!heading->number.len) {
		thread->state = HOTSPOT_NAMED;
		thread->may_be_service = slice_contains(heading->rest, " daemon ");
		hotspot_name_thread(text, heading->name,
		                    sink_wants_threads(text->sink) ? native_id(heading->rest) : THREAD_NO_ID);
		return;
	}
	*thread = (struct hotspot_thread){ .state = HOTSPOT_UNSTATED, .may_be_service = true, .is_listed_apart = true };
	hotspot_name_thread(text, heading->name, thread_parse_id(heading->number));
	struct slice state = state_in_heading(heading->rest);
	if (state.len)
		hotspot_set_state(text, state);
}

static int take_stack_line(struct stack_text *text, struct input *in, struct slice line)
{
	struct hotspot_thread *thread = text->state;
	struct slice words = slice_trim_left(line);
	if (slice_eat(&words, "at "))
		return hotspot_take_frame(text, words);
	if (slice_starts_with(words, "Mounted virtual thread "))
		thread->carrier_count = text->frames.count;
	else if (slice_starts_with(words, "- waiting to lock ") && thread->state == HOTSPOT_UNSTATED)
		thread->state = HOTSPOT_IDLE;
	else if (!slice_starts_with(words, "- ") && !slice_starts_with(words, CARRIER_LABEL))
		return thread->is_listed_apart && is_bare_frame(line) ? hotspot_take_frame(text, words)
		                                                      : stack_text_pass_over(text, in);
	return 0;
}

static int take_line(struct stack_text *text, struct input *in, struct slice line)
{
	struct hotspot_thread *thread = text->state;
	struct heading heading;
	if (!line.len)
		return hotspot_end_thread(text, in);
	if (parse_heading(line, &heading)) {
		int status = hotspot_end_thread(text, in);
		begin_thread(text, &heading);
		return status;
	}
	if (thread->state == HOTSPOT_IDLE)
		return 0;
	if (thread->state == HOTSPOT_RUNNABLE || thread->state == HOTSPOT_UNSTATED)
		return take_stack_line(text, in, line);
	line = slice_trim_left(line);
	if (slice_eat(&line, STATE_LABEL))
		hotspot_set_state(text, line);
	else if (slice_starts_with(line, CARRIER_LABEL))
		thread->state = HOTSPOT_UNSTATED;
	return 0;
}

static void *jstack_new(const void *opts, struct sink *sink)
{
	static const struct stack_text_syntax syntax = { .state_size = sizeof(struct hotspot_thread),
		                                         .take_line = take_line,
		                                         .end_input = hotspot_end_thread };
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
