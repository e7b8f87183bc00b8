/* Chrome's trace events, which clang -ftime-trace and many other programs write too. */
#include "collapse/json/chrome-slices.h"
#include "collapse/json/stream.h"

enum {
	DOCUMENT = JSON_FIRST_PLACE,
	BARE_EVENTS,
	EVENTS,
	EVENT,
	PHASE,
	NAME,
	TIME,
	DURATION,
	PID,
	TID,
	ARGS,
	ARG_NAME,
	ARG_AVERAGE
};

#define SCALAR (JSON_NUMBER | JSON_STRING)
#define ANY (SCALAR | JSON_OBJECT | JSON_ARRAY | JSON_BOOLEAN)

static const struct json_rule rules[] = {
	{ EVENT, "ph", JSON_STRING, PHASE },
	{ EVENT, "name", SCALAR, NAME },
	{ EVENT, "ts", SCALAR, TIME },
	{ EVENT, "dur", SCALAR, DURATION },
	{ EVENT, "pid", SCALAR, PID },
	{ EVENT, "tid", SCALAR, TID },
	{ EVENT, "args", ANY, ARGS },
	{ ARGS, "name", ANY, ARG_NAME },
	{ ARGS, "avg ms", ANY, ARG_AVERAGE },
	{ JSON_OUTSIDE, NULL, JSON_OBJECT, DOCUMENT },
	{ JSON_OUTSIDE, NULL, JSON_ARRAY, BARE_EVENTS },
	{ DOCUMENT, "traceEvents", JSON_ARRAY, EVENTS },
	{ BARE_EVENTS, NULL, JSON_OBJECT, EVENT },
	{ EVENTS, NULL, JSON_OBJECT, EVENT },
	{ 0 },
};

struct event_fields {
	int64_t time_ns, duration_ns;
	char phase;
	bool has_time, has_duration, has_average;
};

struct chrome {
	struct sink *sink;
	struct chrome_events events;
	size_t untimed_count;
	bool has_events, is_from_clang;

	struct event_fields fields;
	struct buffer name, pid, tid, arg_name;
};

static void reset(struct chrome *file)
{
	strtab_release(&file->events.names);
	intmap_release(&file->events.thread_names);
	intmap_release(&file->events.process_names);
	mem_free(file->events.list.items);
	buffer_release(&file->name);
	buffer_release(&file->pid);
	buffer_release(&file->tid);
	buffer_release(&file->arg_name);
	*file = (struct chrome){ .sink = file->sink };
}

static uint32_t intern_thread(struct chrome *file)
{
	buffer_add_byte(&file->pid, '/');
	buffer_add(&file->pid, buffer_slice(&file->tid));
	return strtab_intern(&file->events.names, buffer_slice(&file->pid));
}

static void keep_event(struct chrome *file)
{
	struct chrome_events *events = &file->events;
	struct event_fields fields = file->fields;
	struct slice name = buffer_slice(&file->name);
	if (fields.phase == 'M' && slice_is(name, "thread_name"))
		*intmap_put(&events->thread_names, intern_thread(file)) =
			strtab_intern(&events->names, buffer_slice(&file->arg_name)) + 1;
	if (fields.phase == 'M' && slice_is(name, "process_name"))
		*intmap_put(&events->process_names, strtab_intern(&events->names, buffer_slice(&file->pid))) =
			strtab_intern(&events->names, buffer_slice(&file->arg_name)) + 1;
	if (fields.phase != 'X' && fields.phase != 'B' && fields.phase != 'E')
		return;
	if (fields.has_average && slice_starts_with(name, "Total ")) {
		file->is_from_clang = true; /* these rows sum up the others */
		return;
	}
	/* Chrome writes an 'X' without a duration, or with -1, if it was still running. */
	if (fields.phase == 'X' && (!fields.has_duration || fields.duration_ns < 0))
		return;
	if (!fields.has_time) {
		file->untimed_count++;
		return;
	}
	struct chrome_event event = {
		.start_ns = fields.time_ns,
		.end_ns = fields.time_ns + (fields.phase == 'X' ? fields.duration_ns : 0),
		.order = (int64_t)events->list.count,
		.thread = intern_thread(file),
		.phase = fields.phase,
	};
	event.name = name.len ? strtab_intern(&events->names, name) : STRTAB_NONE;
	VECTOR_PUSH(events->list, event);
}

static int end_document(struct chrome *file)
{
	struct input *in = sink_input(file->sink);
	if (!file->has_events)
		return input_error(in, "this is not a Chrome trace: it has no 'traceEvents'");
	if (file->untimed_count &&
	    input_damaged(in, "events that are left out for lack of 'ts': %zu", file->untimed_count) < 0)
		return -1;
	/* clang writes an event when it ends, so the inner one comes first. */
	for (size_t i = 0; file->is_from_clang && i < file->events.list.count; i++)
		if (file->events.list.items[i].phase == 'X')
			file->events.list.items[i].order *= -1;
	int status = chrome_emit(&file->events, file->sink);
	reset(file);
	return status;
}

static int set_text(struct buffer *field, struct slice text)
{
	field->len = 0;
	buffer_add(field, text);
	return 0;
}

static int take(void *reader, struct json_stream *stream, int place, struct slice text)
{
	struct chrome *file = reader;
	switch (place) {
	case PHASE:
		file->fields.phase = slice_last(slice_take(text, text.len == 1));
		return 0;
	case NAME:
		return set_text(&file->name, text);
	case PID:
		return set_text(&file->pid, text);
	case TID:
		return set_text(&file->tid, text);
	case ARG_NAME:
		return set_text(&file->arg_name, text);
	case ARG_AVERAGE:
		file->fields.has_average = true;
		return 0;
	case TIME:
		file->fields.has_time = true;
		return json_microseconds(stream, text, &file->fields.time_ns);
	case DURATION:
		file->fields.has_duration = true;
		return json_microseconds(stream, text, &file->fields.duration_ns);
	case EVENT:
		keep_event(file);
		file->fields = (struct event_fields){ 0 };
		file->name.len = file->pid.len = file->tid.len = file->arg_name.len = 0;
		return 0;
	case EVENTS:
	case BARE_EVENTS:
		file->has_events = true;
		return place == BARE_EVENTS ? end_document(file) : 0;
	default:
		return place == DOCUMENT ? end_document(file) : 0;
	}
}

/* The format lets a bare array go without its closing bracket. */
static int take_unfinished(void *reader, bool is_allowed)
{
	struct chrome *file = reader;
	if (!is_allowed && input_damaged(sink_input(file->sink), "the JSON is cut off; its whole events are read") < 0)
		return -1;
	file->has_events = true;
	return end_document(file);
}

static int read_chrome(void *sink, struct input *in)
{
	CLEANUP(reset) struct chrome file = { .sink = sink };
	return json_read(in, &(struct json_syntax){ rules, take, .take_unfinished = take_unfinished }, &file);
}

static enum probe_answer probe_chrome(struct probe probe)
{
	return json_probe(probe, rules, JSON_BIT(EVENTS) | JSON_BIT(PHASE));
}

const struct format chrome_format = {
	.name = "chrome",
	.description = "Chrome's trace JSON; clang -ftime-trace",
	.probe = probe_chrome,
	.read = read_chrome,
};
