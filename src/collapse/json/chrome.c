/* Chrome's trace events, which clang -ftime-trace and many other programs write too. */
#include "collapse/json/chrome-emit.h"

enum {
	/* The members of an event or a stack frame that are kept as text until it ends, since they come in any order.
	 */
	NAME = V8_PLACES_END,
	CATEGORY,
	PID,
	TID,
	ID,
	STACK,
	PARENT,
	THREAD_DURATION,
	ARG_NAME,
	DATA_START,
	DATA_END,
	TEXTS_END,

	DOCUMENT,
	PREAMBLE,
	BARE_EVENTS,
	EVENTS,
	EVENT,
	PHASE,
	TIME,
	DURATION,
	ARGS,
	ARG_AVERAGE,
	DATA,
	SAMPLES,
	SAMPLE,
	WEIGHT,
	STACK_FRAMES,
	STACK_FRAME,
};

static const struct json_rule rules[] = {
	{ EVENT, "ph", JSON_STRING, PHASE },
	{ EVENT, "name", JSON_SCALAR, NAME },
	{ EVENT, "ts", JSON_SCALAR, TIME },
	{ EVENT, "dur", JSON_SCALAR, DURATION },
	{ EVENT, "pid", JSON_SCALAR, PID },
	{ EVENT, "tid", JSON_SCALAR, TID },
	{ EVENT, "args", JSON_ANY, ARGS },
	{ EVENT, "cat", JSON_ANY, CATEGORY },
	{ EVENT, "tdur", JSON_ANY, THREAD_DURATION },
	{ EVENT, "id", JSON_ANY, ID },
	{ EVENT, "sf", JSON_ANY, STACK },
	{ ARGS, "name", JSON_ANY, ARG_NAME },
	{ ARGS, "avg ms", JSON_ANY, ARG_AVERAGE },
	{ ARGS, "data", JSON_ANY, DATA },
	{ DATA, "startTime", JSON_ANY, DATA_START },
	{ DATA, "endTime", JSON_ANY, DATA_END },
	{ DATA, "cpuProfile", JSON_ANY, V8_PROFILE },
	{ DATA, "timeDeltas", JSON_ANY, V8_DELTAS },
	{ DATA, "lines", JSON_ANY, V8_SAMPLE_LINES },
	{ SAMPLE, "ts", JSON_SCALAR, TIME },
	{ SAMPLE, "pid", JSON_SCALAR, PID },
	{ SAMPLE, "tid", JSON_SCALAR, TID },
	{ SAMPLE, "sf", JSON_SCALAR, STACK },
	{ SAMPLE, "weight", JSON_SCALAR, WEIGHT },
	{ STACK_FRAMES, NULL, JSON_KEYS, ID },
	{ STACK_FRAMES, NULL, JSON_ANY, STACK_FRAME },
	{ STACK_FRAME, "name", JSON_ANY, NAME },
	{ STACK_FRAME, "parent", JSON_ANY, PARENT },
	V8_RULES,
	{ JSON_OUTSIDE, NULL, JSON_OBJECT, DOCUMENT },
	{ JSON_OUTSIDE, NULL, JSON_ARRAY, BARE_EVENTS },
	{ DOCUMENT, "traceEvents", JSON_ARRAY, EVENTS },
	{ DOCUMENT, "samples", JSON_ANY, SAMPLES },
	{ DOCUMENT, "stackFrames", JSON_ANY, STACK_FRAMES },
	{ DOCUMENT, "metadata", JSON_ANY, PREAMBLE },
	{ DOCUMENT, "otherData", JSON_ANY, PREAMBLE },
	{ DOCUMENT, "displayTimeUnit", JSON_ANY, PREAMBLE },
	{ BARE_EVENTS, NULL, JSON_OBJECT, EVENT },
	{ EVENTS, NULL, JSON_OBJECT, EVENT },
	{ SAMPLES, NULL, JSON_ANY, SAMPLE },
	{ 0 },
};

struct event_fields {
	int64_t time_ns, duration_ns;
	struct weight weight;
	char phase;
	bool has_time, has_duration, has_average, has_weight;
};

struct chrome {
	struct sink *sink;
	struct chrome_metrics metrics;
	struct chrome_events events;
	struct chrome_samples samples;
	VECTOR(size_t) includes; /* clang's that are open, as indexes of events */
	size_t untimed_count;
	bool has_events, is_from_clang;

	struct event_fields fields;
	struct buffer texts[TEXTS_END - NAME], key;
};

/* Of everything but the metrics, which last for the input. */
static void reset(struct chrome *file)
{
	chrome_events_release(&file->events);
	chrome_samples_release(&file->samples);
	mem_free(file->includes.items);
	for (size_t i = 0; i < ARRAY_LEN(file->texts); i++)
		buffer_release(&file->texts[i]);
	buffer_release(&file->key);
	*file = (struct chrome){ .sink = file->sink, .metrics = file->metrics, .samples = file->samples };
}

static void clear_fields(struct chrome *file)
{
	file->fields = (struct event_fields){ 0 };
	for (size_t i = 0; i < ARRAY_LEN(file->texts); i++)
		file->texts[i].len = 0;
}

static struct slice text_at(const struct chrome *file, int place)
{
	return buffer_slice(&file->texts[place - NAME]);
}

static uint32_t intern_in_process(struct chrome *file, char separator, int place)
{
	file->key.len = 0;
	buffer_add(&file->key, text_at(file, PID));
	buffer_add_byte(&file->key, separator);
	buffer_add(&file->key, text_at(file, place));
	return strtab_intern(&file->events.names, buffer_slice(&file->key));
}

static uint32_t intern_thread(struct chrome *file)
{
	return intern_in_process(file, '/', TID);
}

/* Leaves `time_ns` as it is if the member is missing. */
static int time_at(const struct chrome *file, struct json_stream *stream, int place, int64_t *time_ns)
{
	return text_at(file, place).len ? json_microseconds(stream, text_at(file, place), time_ns) : 0;
}

static void keep_names(struct chrome *file)
{
	struct chrome_events *events = &file->events;
	if (slice_is(text_at(file, NAME), "thread_name"))
		*intmap_put(&events->thread_names, intern_thread(file)) =
			strtab_intern(&events->names, text_at(file, ARG_NAME)) + 1;
	if (slice_is(text_at(file, NAME), "process_name"))
		*intmap_put(&events->process_names, strtab_intern(&events->names, text_at(file, PID))) =
			strtab_intern(&events->names, text_at(file, ARG_NAME)) + 1;
}

static void keep_slice(struct chrome *file, char phase)
{
	struct chrome_events *events = &file->events;
	struct event_fields fields = file->fields;
	struct slice name = text_at(file, NAME);
	if (fields.has_average && slice_starts_with(name, "Total ")) {
		file->is_from_clang = true; /* these rows sum up the others */
		return;
	}
	/* Chrome writes an 'X' without a duration, or with -1, if it was still running. */
	if (phase == 'X' && (!fields.has_duration || fields.duration_ns < 0))
		return;
	if (!fields.has_time) {
		file->untimed_count++;
		return;
	}
	struct chrome_event event = {
		.start_ns = fields.time_ns,
		.end_ns = fields.time_ns + (phase == 'X' ? fields.duration_ns : 0),
		.order = (int64_t)events->list.count,
		.thread = intern_thread(file),
		.phase = phase,
	};
	event.name = name.len ? strtab_intern(&events->names, name) : STRTAB_NONE;
	VECTOR_PUSH(events->list, event);
}

/* clang writes an included file as a pair of asynchronous events, all with one id, so only their order pairs them. */
static void keep_include(struct chrome *file)
{
	struct chrome_events *events = &file->events;
	file->is_from_clang = true;
	if (file->fields.phase == 'e' && file->fields.has_time && file->includes.count) {
		struct chrome_event *begin = &events->list.items[file->includes.items[file->includes.count - 1]];
		if (begin->thread == intern_thread(file) && begin->start_ns <= file->fields.time_ns) {
			begin->phase = 'X';
			begin->end_ns = file->fields.time_ns;
			file->includes.count--;
			return;
		}
	}
	size_t index = events->list.count;
	keep_slice(file, file->fields.phase == 'b' ? 'B' : 'E');
	if (file->fields.phase == 'b' && events->list.count > index)
		VECTOR_PUSH(file->includes, index);
}

static void keep_sample(struct chrome *file)
{
	if (!file->fields.has_time) {
		file->untimed_count++;
		return;
	}
	struct call_sample sample = {
		.time_ns = file->fields.time_ns,
		.count = file->fields.has_weight ? weight_round(file->fields.weight) : 1,
		.order = file->samples.list.count,
		.node = call_nodes_text(&file->samples.frames, text_at(file, STACK)),
		.thread = intern_thread(file),
	};
	VECTOR_PUSH(file->samples.list, sample);
}

static void keep_stack_frame(struct chrome *file)
{
	struct call_nodes *frames = &file->samples.frames;
	struct call_node node = {
		.id = call_nodes_text(frames, text_at(file, ID)),
		.parent_id = call_nodes_text(frames, text_at(file, PARENT)),
		.function = call_nodes_text(frames, text_at(file, NAME)),
	};
	node.has_id = node.id != 0;
	node.has_parent_id = node.parent_id != 0;
	VECTOR_PUSH(frames->list, node);
}

static int keep_piece(struct chrome *file, struct json_stream *stream, enum chrome_piece_kind kind,
                      const struct v8_chunk *chunk)
{
	struct chrome_piece piece = {
		.kind = kind,
		.profile = intern_in_process(file, '#', text_at(file, ID).len ? ID : TID),
		.thread = intern_thread(file),
		.time_ns = file->fields.time_ns,
		.start_ns = kind == PIECE_WHOLE ? chunk->start_ns : file->fields.time_ns,
		.end_ns = INT64_MIN,
		.order = file->samples.pieces.count,
		.chunk = *chunk,
	};
	if (time_at(file, stream, DATA_START, &piece.start_ns) < 0 ||
	    time_at(file, stream, DATA_END, &piece.end_ns) < 0)
		return -1;
	VECTOR_PUSH(file->samples.pieces, piece);
	return 0;
}

static int keep_event(struct chrome *file, struct json_stream *stream)
{
	struct event_fields *fields = &file->fields;
	struct slice name = text_at(file, NAME);
	struct v8_chunk chunk = v8_store_end_chunk(&file->samples.store);
	if (fields->phase == 'X' && !fields->has_duration) {
		if (time_at(file, stream, THREAD_DURATION, &fields->duration_ns) < 0)
			return -1;
		fields->has_duration = fields->duration_ns > 0; /* it is 0 for one that was still running */
	}
	if (fields->phase == 'X' || fields->phase == 'B' || fields->phase == 'E')
		keep_slice(file, fields->phase);
	else if (fields->phase == 'M')
		keep_names(file);
	else if ((fields->phase == 'b' || fields->phase == 'e') && slice_is(name, "Source") &&
	         slice_is(text_at(file, CATEGORY), "Source"))
		keep_include(file);
	else if (fields->phase == 'P' && text_at(file, STACK).len)
		keep_sample(file);
	else if (fields->phase == 'P' && slice_is(name, "Profile"))
		return keep_piece(file, stream, PIECE_START, &chunk);

	if (slice_is(name, "ProfileChunk"))
		return keep_piece(file, stream, PIECE_CHUNK, &chunk);
	return chunk.nodes.count && slice_is(name, "CpuProfile") ? keep_piece(file, stream, PIECE_WHOLE, &chunk) : 0;
}

static int end_document(struct chrome *file)
{
	struct input *in = sink_input(file->sink);
	if (!file->has_events && !file->samples.list.count)
		return input_error(in, "this is not a Chrome trace: it has no 'traceEvents'");
	if (file->untimed_count &&
	    input_damaged(in, "events that are left out for lack of 'ts': %zu", file->untimed_count) < 0)
		return -1;
	/* clang writes an event when it ends, so the inner one comes first. */
	for (size_t i = 0; file->is_from_clang && i < file->events.list.count; i++)
		if (file->events.list.items[i].phase == 'X')
			file->events.list.items[i].order *= -1;
	int status = chrome_emit(&file->metrics, &file->events, &file->samples, file->sink);
	reset(file);
	return status;
}

static void begin(void *reader, int place)
{
	struct chrome *file = reader;
	v8_store_begin(&file->samples.store, place);
}

static bool is_id(int place)
{
	return place == PID || place == TID || place == ID || place == STACK || place == PARENT;
}

/* Ids are compared as text, and a program that holds numbers as doubles writes 7 as 7.0. */
static struct slice without_point(struct slice id)
{
	struct slice whole = id;
	return slice_chop(&whole, ".0") && slice_all(whole, is_digit) ? whole : id;
}

static int take(void *reader, struct json_stream *stream, int place, struct slice text)
{
	struct chrome *file = reader;
	if (place < V8_PLACES_END)
		return v8_store_take(&file->samples.store, stream, place, text);
	if (place < TEXTS_END) {
		file->texts[place - NAME].len = 0;
		buffer_add(&file->texts[place - NAME], is_id(place) ? without_point(text) : text);
		return 0;
	}
	int status = 0;
	switch (place) {
	case PHASE:
		file->fields.phase = slice_last(slice_take(text, text.len == 1));
		return 0;
	case ARG_AVERAGE:
		file->fields.has_average = true;
		return 0;
	case TIME:
		file->fields.has_time = true;
		return json_microseconds(stream, text, &file->fields.time_ns);
	case DURATION:
		file->fields.has_duration = true;
		return json_microseconds(stream, text, &file->fields.duration_ns);
	case WEIGHT:
		file->fields.has_weight = true;
		return json_amount(stream, text, &file->fields.weight);
	case EVENT:
		status = keep_event(file, stream);
		break;
	case SAMPLE:
		keep_sample(file);
		break;
	case STACK_FRAME:
		keep_stack_frame(file);
		break;
	case EVENTS:
	case BARE_EVENTS:
		file->has_events = true;
		return place == BARE_EVENTS ? end_document(file) : 0;
	default:
		return place == DOCUMENT ? end_document(file) : 0;
	}
	clear_fields(file);
	return status;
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
	CLEANUP(reset)
	struct chrome file = { .sink = sink, .samples = { .store.nodes.sink = sink, .frames.sink = sink } };
	return json_read(in, &(struct json_syntax){ rules, take, take_unfinished, .begin = begin }, &file);
}

/* DevTools puts source maps and whole scripts into the metadata, before the events. */
static enum probe_answer probe_chrome(struct probe probe)
{
	enum probe_answer answer =
		json_probe(probe, rules, JSON_BIT(EVENTS) | JSON_BIT(PHASE) | JSON_BIT(STACK) | JSON_BIT(STACK_FRAME));
	return answer == PROBE_NO && json_probe_unfinished(probe, rules, JSON_BIT(PREAMBLE)) ? PROBE_POSSIBLE : answer;
}

const struct format chrome_format = {
	.name = "chrome",
	.description = "Chrome's trace JSON; clang -ftime-trace",
	.probe = probe_chrome,
	.read = read_chrome,
};
