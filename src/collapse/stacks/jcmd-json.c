/* The thread dump of jcmd Thread.dump_to_file -format=json. */
#include <inttypes.h>

#include "collapse/json/stream.h"
#include "collapse/stacks/hotspot.h"

enum { DOCUMENT = JSON_FIRST_PLACE, DUMP, CONTAINERS, CONTAINER, THREADS, THREAD, ID, NAME, STATE, STACK, FRAME };

static const struct json_rule rules[] = {
	{ JSON_OUTSIDE, NULL, JSON_OBJECT, DOCUMENT },
	{ DOCUMENT, "threadDump", JSON_OBJECT, DUMP },
	{ DUMP, "threadContainers", JSON_ARRAY, CONTAINERS },
	{ CONTAINERS, NULL, JSON_OBJECT, CONTAINER },
	{ CONTAINER, "threads", JSON_ARRAY, THREADS },
	{ THREADS, NULL, JSON_OBJECT, THREAD },
	{ THREAD, "tid", JSON_STRING | JSON_NUMBER, ID },
	{ THREAD, "name", JSON_STRING, NAME },
	{ THREAD, "state", JSON_STRING, STATE },
	{ THREAD, "stack", JSON_ARRAY, STACK },
	{ STACK, NULL, JSON_STRING | JSON_NEEDED, FRAME },
	{ 0 },
};

struct reading {
	struct stack_text *text;
	struct input *in;
	struct buffer name;
	int64_t id;
};

static enum probe_answer jcmd_json_probe(struct probe probe)
{
	return json_probe(probe, rules, JSON_BIT(CONTAINERS));
}

static void await_thread(struct reading *reading)
{
	*(struct hotspot_thread *)reading->text->state =
		(struct hotspot_thread){ .state = HOTSPOT_UNSTATED, .may_be_service = true, .is_listed_apart = true };
	reading->name.len = 0;
	reading->id = THREAD_NO_ID;
}

static int end_thread(struct reading *reading)
{
	hotspot_name_thread(reading->text, reading->name.len ? buffer_slice(&reading->name) : slice_from(""),
	                    reading->id);
	int status = hotspot_end_thread(reading->text, reading->in);
	await_thread(reading);
	return status;
}

static int take(void *self, struct json_stream *stream, int place, struct slice value)
{
	(void)stream;
	struct reading *reading = self;
	if (place == FRAME)
		return hotspot_take_frame(reading->text, value);
	if (place == ID)
		reading->id = thread_parse_id(value);
	else if (place == NAME)
		buffer_add(&reading->name, value);
	else if (place == STATE)
		hotspot_set_state(reading->text, value);
	return place == THREAD ? end_thread(reading) : 0;
}

static int take_unfinished(void *self, bool is_between_items)
{
	(void)is_between_items;
	struct input *in = ((struct reading *)self)->in;
	return input_damaged(in, "the JSON is cut off at byte %" PRIu64 "; the threads before that are kept",
	                     in->offset);
}

static int jcmd_json_read(void *self, struct input *in)
{
	static const struct json_syntax syntax = { .rules = rules, .take = take, .take_unfinished = take_unfinished };
	struct reading reading = { .text = self, .in = in };
	stack_text_begin_input(reading.text);
	await_thread(&reading);
	int status = json_read(in, &syntax, &reading);
	buffer_release(&reading.name);
	return status;
}

static void *jcmd_json_new(const void *opts, struct sink *sink)
{
	static const struct stack_text_syntax syntax = { .state_size = sizeof(struct hotspot_thread) };
	return stack_text_new(&syntax, opts, sink);
}

const struct format jcmd_json_format = {
	.name = "jcmd-json",
	.description = "Java thread dumps of jcmd in JSON",
	.probe = jcmd_json_probe,
	.options = java_thread_options,
	.opts_size = sizeof(struct java_opts),
	.reader_new = jcmd_json_new,
	.read = jcmd_json_read,
	.reader_free = stack_text_free,
};
