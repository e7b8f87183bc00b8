/* speedscope's file. Names and units may follow the samples, so no sample goes to the sink until the document ends. */
#include "base/intmap.h"
#include "collapse/json/stream.h"
#include "model/speedscope-format.h"

enum {
	DOCUMENT = JSON_FIRST_PLACE,
	SHARED,
	FRAMES,
	FRAME,
	FRAME_NAME,
	FRAME_FILE,
	FRAME_LINE,
	EXPORTER,
	PROFILES,
	PROFILE,
	NAME,
	UNIT,
	END_VALUE,
	SAMPLES,
	SAMPLE,
	SAMPLE_FRAME,
	WEIGHTS,
	WEIGHT,
	EVENTS,
	EVENT,
	EVENT_TYPE,
	EVENT_AT,
	EVENT_FRAME,
};

/* Some exporters put their numbers in quotes. */
static const struct json_rule rules[] = {
	{ SAMPLE, NULL, JSON_SCALAR | JSON_NEEDED, SAMPLE_FRAME },
	{ SAMPLES, NULL, JSON_ARRAY | JSON_NEEDED, SAMPLE },
	{ EVENT, "type", JSON_STRING, EVENT_TYPE },
	{ EVENT, "at", JSON_SCALAR, EVENT_AT },
	{ EVENT, "frame", JSON_SCALAR, EVENT_FRAME },
	{ JSON_OUTSIDE, NULL, JSON_OBJECT, DOCUMENT },
	{ DOCUMENT, "shared", JSON_OBJECT, SHARED },
	{ DOCUMENT, "profiles", JSON_ARRAY, PROFILES },
	{ SHARED, "frames", JSON_ARRAY, FRAMES },
	{ FRAMES, NULL, JSON_OBJECT, FRAME },
	{ FRAME, "name", JSON_STRING, FRAME_NAME },
	{ FRAME, "file", JSON_SCALAR, FRAME_FILE },
	{ FRAME, "line", JSON_SCALAR, FRAME_LINE },
	{ DOCUMENT, "exporter", JSON_STRING, EXPORTER },
	{ PROFILES, NULL, JSON_OBJECT, PROFILE },
	{ PROFILE, "name", JSON_STRING, NAME },
	{ PROFILE, "unit", JSON_STRING, UNIT },
	{ PROFILE, "endValue", JSON_SCALAR, END_VALUE },
	{ PROFILE, "samples", JSON_ARRAY, SAMPLES },
	{ PROFILE, "weights", JSON_ARRAY, WEIGHTS },
	{ PROFILE, "events", JSON_ARRAY, EVENTS },
	{ WEIGHTS, NULL, JSON_SCALAR | JSON_NEEDED, WEIGHT },
	{ EVENTS, NULL, JSON_OBJECT, EVENT },
	{ 0 },
};

struct stated_unit {
	const char *name, *ours;
	uint32_t factor;
};

static const struct stated_unit units[] = {
	{ "none", "", 1 },
	{ "bytes", "bytes", 1 },
	{ "nanoseconds", "ns", 1 },
	{ "microseconds", "ns", 1000 },
	{ "milliseconds", "ns", 1000000 },
	{ "seconds", "ns", 1000000000 },
};

/* Stacks are numbered from 1, each after its caller; 0 is the empty one. */
struct indexed_stack {
	uint32_t caller, frame;
};

/* One of the file's profiles, and where its stacks and samples end. */
struct part {
	bool has_name;
	frame_id name;
	size_t unit, stacks_end, samples_end, starts_end;
};

struct frame_event {
	char type;
	bool has_at, has_frame;
	uint32_t frame;
	struct weight at;
};

struct speedscope {
	struct sink *sink;
	VECTOR(frame_id) frames;
	VECTOR(struct indexed_stack) stacks;
	struct intmap callees; /* in the current profile */
	VECTOR(uint32_t) samples;
	VECTOR(struct weight) weights;
	VECTOR(struct weight) starts; /* of the samples of evented profiles */
	VECTOR(struct part) parts;

	frame_id frame_name;
	struct buffer frame_file;
	uint64_t frame_line;
	uint32_t stack;
	size_t depth; /* of `stack` */
	struct part part;
	struct frame_event event;
	struct weight now, end;
	bool has_frame_name, has_profiles, is_ours;
};

static void reset(struct speedscope *file)
{
	intmap_release(&file->callees);
	mem_free(file->frames.items);
	mem_free(file->stacks.items);
	mem_free(file->samples.items);
	mem_free(file->weights.items);
	mem_free(file->parts.items);
	mem_free(file->starts.items);
	buffer_release(&file->frame_file);
	*file = (struct speedscope){ .sink = file->sink };
}

static int descend(struct speedscope *file, struct json_stream *stream, uint32_t frame)
{
	if (++file->depth > PROFILE_DEPTH_MAX)
		return json_fail(stream, "the stack is deeper than the limit of %d frames", PROFILE_DEPTH_MAX);
	uint32_t *callee = intmap_put(&file->callees, intmap_pair(file->stack, frame));
	if (!*callee) {
		VECTOR_PUSH(file->stacks, (struct indexed_stack){ file->stack, frame });
		*callee = (uint32_t)file->stacks.count;
	}
	file->stack = *callee;
	return 0;
}

static void advance(struct speedscope *file, struct weight to)
{
	if (file->stack && weight_compare(to, file->now) > 0) {
		VECTOR_PUSH(file->samples, file->stack);
		VECTOR_PUSH(file->weights, weight_difference(to, file->now));
		VECTOR_PUSH(file->starts, file->now);
	}
	file->now = to;
}

static int end_event(struct speedscope *file, struct json_stream *stream)
{
	struct frame_event event = file->event;
	file->event = (struct frame_event){ 0 };
	if (!event.has_at || !event.has_frame || (event.type != 'O' && event.type != 'C'))
		return json_fail(stream, "an event needs 'at', 'frame' and the 'type' O or C");
	if (weight_compare(event.at, file->now) < 0)
		return json_fail(stream, "an event is earlier than the one before it");
	advance(file, event.at);
	if (event.type == 'O')
		return descend(file, stream, event.frame);
	if (!file->stack || file->stacks.items[file->stack - 1].frame != event.frame)
		return json_fail(stream, "an event closes frame %u, which is not the innermost open one", event.frame);
	file->stack = file->stacks.items[file->stack - 1].caller;
	file->depth--;
	return 0;
}

static int end_profile(struct speedscope *file, struct json_stream *stream)
{
	advance(file, file->end);
	size_t before = file->parts.count ? file->parts.items[file->parts.count - 1].samples_end : 0;
	if (file->samples.count != file->weights.count)
		return json_fail(stream, "a profile has %zu samples but %zu weights", file->samples.count - before,
		                 file->weights.count - before);
	file->part.stacks_end = file->stacks.count;
	file->part.samples_end = file->samples.count;
	file->part.starts_end = file->starts.count;
	VECTOR_PUSH(file->parts, file->part);
	intmap_release(&file->callees);
	file->part = (struct part){ 0 };
	file->depth = file->stack = 0;
	file->now = file->end = weight_of(0);
	return 0;
}

static void end_frame(struct speedscope *file)
{
	frame_id frame = file->has_frame_name ? file->frame_name : sink_frame(file->sink, slice_from("[unknown]"));
	VECTOR_PUSH(file->frames,
	            sink_frame_at_line(file->sink, frame, buffer_slice(&file->frame_file), file->frame_line));
	file->has_frame_name = false;
	file->frame_file.len = file->frame_line = 0;
}

static int set_unit(struct speedscope *file, struct json_stream *stream, struct slice name)
{
	for (file->part.unit = 0; file->part.unit < ARRAY_LEN(units); file->part.unit++)
		if (slice_is(name, units[file->part.unit].name))
			return 0;
	return json_fail(stream, "'%s' is not one of speedscope's units", DIAG_EXCERPT(name));
}

static thread_id thread_of(struct speedscope *file, const struct part *part)
{
	struct sampled_thread thread = { slice_from(""), THREAD_NO_ID, THREAD_NO_ID };
	if (part->has_name)
		thread.name = profile_frame_name(sink_profile(file->sink), part->name);
	if (file->is_ours) {
		struct slice ids = slice_last_word(&thread.name);
		if (!slice_eat(&ids, "(") || !slice_chop(&ids, ")"))
			return 0;
		slice_chop(&thread.name, " ");
		thread.pid = thread_parse_id(slice_next_field(&ids, '/'));
		thread.tid = thread_parse_id(ids);
	}
	return sink_thread(file->sink, thread);
}

/* Only events have times: a sampled profile leaves out its pauses. */
static bool has_times(const struct speedscope *file, size_t index)
{
	struct part part = file->parts.items[index], before = index ? file->parts.items[index - 1] : (struct part){ 0 };
	return strcmp(units[part.unit].ours, METRIC_UNIT_NS) == 0 && part.starts_end > before.starts_end &&
	       part.starts_end - before.starts_end == part.samples_end - before.samples_end;
}

static uint64_t start_at(const struct speedscope *file, const struct part *part, size_t position)
{
	struct weight start = file->starts.items[position];
	return weight_scale(&start, units[part->unit].factor) ? start.whole : UINT64_MAX;
}

static void set_start(struct speedscope *file)
{
	uint64_t first_ns = UINT64_MAX;
	for (size_t i = 0; i < file->parts.count; i++)
		if (has_times(file, i))
			first_ns = MIN_OF(first_ns, start_at(file, &file->parts.items[i],
			                                     i ? file->parts.items[i - 1].starts_end : 0));
	if (first_ns != UINT64_MAX)
		sink_set_start(file->sink, first_ns);
}

static int emit_part(struct speedscope *file, size_t index, node_id *nodes)
{
	struct sink *sink = file->sink;
	struct part part = file->parts.items[index];
	struct part before = index ? file->parts.items[index - 1] : (struct part){ 0 };
	nodes[0] = file->parts.count > 1 && part.has_name && !file->is_ours ? sink_child(sink, PROFILE_ROOT, part.name)
	                                                                    : PROFILE_ROOT;
	for (size_t i = before.stacks_end; i < part.stacks_end; i++) {
		struct indexed_stack stack = file->stacks.items[i];
		if (stack.frame >= file->frames.count)
			return diag_error(sink_diag(sink), "%s: frame %u is used, but shared.frames has only %zu",
			                  sink_input(sink)->name, stack.frame, file->frames.count);
		nodes[i + 1] = sink_child(sink, nodes[stack.caller], file->frames.items[stack.frame]);
	}
	struct sample sample = { .thread = thread_of(file, &part), .has_time = has_times(file, index) };
	for (size_t i = before.samples_end; i < part.samples_end; i++) {
		struct weight weight = file->weights.items[i];
		if (!weight_scale(&weight, units[part.unit].factor))
			return diag_error(sink_diag(sink), "%s: a weight is over the limit of 2^64 - 1 ns",
			                  sink_input(sink)->name);
		sink_count_records(sink, 1);
		sample.weight = weight;
		sample.stack = nodes[file->samples.items[i]];
		if (sample.has_time) {
			sample.time_ns = start_at(file, &part, before.starts_end + (i - before.samples_end));
			sample.span_ns = weight.whole;
		}
		if (sink_add(sink, &sample) < 0)
			return -1;
	}
	return 0;
}

static int end_document(struct speedscope *file, struct json_stream *stream)
{
	if (!file->has_profiles)
		return json_fail(stream, "this is not a speedscope file: it has no 'profiles'");
	const struct stated_unit *first = &units[file->parts.count ? file->parts.items[0].unit : 0];
	if (first->ours[0] && sink_unit(file->sink, slice_from(first->ours)) < 0)
		return -1;
	CLEANUP(mem_freep) node_id *nodes = mem_alloc(file->stacks.count + 1, sizeof(*nodes));
	set_start(file);
	int status = 0;
	for (size_t i = 0; status == 0 && i < file->parts.count; i++) {
		const struct stated_unit *unit = &units[file->parts.items[i].unit];
		if (strcmp(unit->ours, first->ours) == 0)
			status = emit_part(file, i, nodes);
		else
			status =
				input_damaged(sink_input(file->sink), "profile %zu is left out: its unit is %s, not %s",
			                      i + 1, unit->name, first->name);
	}
	reset(file);
	return status;
}

static int take(void *reader, struct json_stream *stream, int place, struct slice text)
{
	struct speedscope *file = reader;
	uint32_t frame;
	uint64_t line;
	switch (place) {
	case SAMPLE_FRAME:
		return json_index(stream, text, &frame) < 0 ? -1 : descend(file, stream, frame);
	case SAMPLE:
		VECTOR_PUSH(file->samples, file->stack);
		file->depth = file->stack = 0;
		return 0;
	case WEIGHT:
		VECTOR_PUSH(file->weights, weight_of(0));
		return json_amount(stream, text, &file->weights.items[file->weights.count - 1]);
	case EVENT_TYPE:
		file->event.type = slice_last(slice_take(text, text.len == 1));
		return 0;
	case EVENT_AT:
		file->event.has_at = true;
		return json_amount(stream, text, &file->event.at);
	case EVENT_FRAME:
		file->event.has_frame = true;
		return json_index(stream, text, &file->event.frame);
	case EVENT:
		return end_event(file, stream);
	case FRAME_NAME:
		file->has_frame_name = true;
		file->frame_name = sink_frame(file->sink, text);
		return 0;
	case FRAME_FILE:
		buffer_add(&file->frame_file, text);
		return 0;
	case FRAME_LINE:
		file->frame_line = slice_to_u64(text, &line) ? line : 0;
		return 0;
	case FRAME:
		end_frame(file);
		return 0;
	case EXPORTER:
		file->is_ours = slice_starts_with(text, SPEEDSCOPE_EXPORTER);
		return 0;
	case NAME:
		file->part.has_name = text.len > 0;
		file->part.name = sink_frame(file->sink, text);
		return 0;
	case UNIT:
		return set_unit(file, stream, text);
	case END_VALUE:
		return json_amount(stream, text, &file->end);
	case PROFILE:
		return end_profile(file, stream);
	case PROFILES:
		file->has_profiles = true;
		return 0;
	default:
		return place == DOCUMENT ? end_document(file, stream) : 0;
	}
}

static int read_speedscope(void *sink, struct input *in)
{
	CLEANUP(reset) struct speedscope file = { .sink = sink };
	return json_read(in, &(struct json_syntax){ .rules = rules, .take = take }, &file);
}

static enum probe_answer probe_speedscope(struct probe probe)
{
	return json_probe(probe, rules, JSON_BIT(FRAMES) | JSON_BIT(SAMPLES) | JSON_BIT(WEIGHTS) | JSON_BIT(EVENTS));
}

const struct format speedscope_format = {
	.name = "speedscope",
	.description = "speedscope's JSON, sampled or evented",
	.probe = probe_speedscope,
	.read = read_speedscope,
};
