/* V8's .cpuprofile: a call tree, the node of each sample, and the time since the sample before.
 *
 * A node tells how many of its own samples were on each line, but not which, so they are dealt out evenly. Nothing
 * tells the line of a call, so a caller has only its file. */
#include <stdlib.h>

#include "base/intmap.h"
#include "collapse/json/stream.h"

enum {
	DOCUMENT = JSON_FIRST_PLACE,
	NODES,
	NODE,
	ID,
	PARENT,
	HITS,
	CHILDREN,
	CHILD,
	CALL_FRAME,
	FUNCTION,
	URL,
	LINE,
	POSITIONS,
	POSITION,
	POSITION_LINE,
	POSITION_TICKS,
	SAMPLES,
	SAMPLE,
	DELTAS,
	DELTA,
	START_TIME,
	END_TIME,
};

static const struct json_rule rules[] = {
	{ JSON_OUTSIDE, NULL, JSON_OBJECT, DOCUMENT },
	{ DOCUMENT, "nodes", JSON_ARRAY, NODES },
	{ DOCUMENT, "samples", JSON_ARRAY, SAMPLES },
	{ DOCUMENT, "timeDeltas", JSON_ARRAY, DELTAS },
	{ DOCUMENT, "startTime", JSON_NUMBER, START_TIME },
	{ DOCUMENT, "endTime", JSON_NUMBER, END_TIME },
	{ NODES, NULL, JSON_OBJECT, NODE },
	{ NODE, "id", JSON_NUMBER, ID },
	{ NODE, "parent", JSON_NUMBER, PARENT },
	{ NODE, "hitCount", JSON_NUMBER, HITS },
	{ NODE, "children", JSON_ARRAY, CHILDREN },
	{ NODE, "callFrame", JSON_OBJECT, CALL_FRAME },
	{ NODE, "positionTicks", JSON_ARRAY, POSITIONS },
	{ POSITIONS, NULL, JSON_OBJECT, POSITION },
	{ POSITION, "line", JSON_NUMBER, POSITION_LINE },
	{ POSITION, "ticks", JSON_NUMBER, POSITION_TICKS },
	{ CHILDREN, NULL, JSON_NUMBER, CHILD },
	{ CALL_FRAME, "functionName", JSON_STRING, FUNCTION },
	{ CALL_FRAME, "url", JSON_STRING, URL },
	{ CALL_FRAME, "lineNumber", JSON_NUMBER, LINE },
	{ SAMPLES, NULL, JSON_NUMBER, SAMPLE },
	{ DELTAS, NULL, JSON_NUMBER, DELTA },
	{ 0 },
};

/* Nodes refer to each other by their position in the file, from 1. */
struct v8_node {
	uint32_t id, parent_id, hits;
	bool has_parent_id, is_root, is_placed;
	frame_id frame;
	node_id stack;
	size_t first_line, line_count; /* in `lines` */
	uint64_t next_tick, tick_step;
};

struct v8_line {
	uint32_t line;
	uint64_t ticks_end; /* its ticks and those of the node's earlier lines */
};

struct v8_sample {
	int64_t time_ns;
	size_t order;
};

struct cpuprofile {
	struct sink *sink;
	VECTOR(struct v8_node) nodes;
	struct intmap positions, parents; /* by id */
	VECTOR(uint32_t) samples;
	VECTOR(struct v8_sample) times; /* since the start */
	VECTOR(uint32_t) path;
	VECTOR(struct v8_line) lines;
	int64_t start_ns, end_ns, elapsed_ns;

	struct v8_node node;
	struct buffer function, url;
	uint32_t line; /* from 1; 0 if unknown */
	uint32_t position_line, position_ticks;
};

static void reset(struct cpuprofile *file)
{
	mem_free(file->nodes.items);
	mem_free(file->samples.items);
	mem_free(file->times.items);
	mem_free(file->path.items);
	mem_free(file->lines.items);
	intmap_release(&file->positions);
	intmap_release(&file->parents);
	buffer_release(&file->function);
	buffer_release(&file->url);
	*file = (struct cpuprofile){ .sink = file->sink };
}

static void name_anonymous(struct cpuprofile *file)
{
	buffer_add_string(&file->function, "(anonymous)");
	if (!file->url.len)
		return;
	buffer_add_byte(&file->function, ' ');
	buffer_add(&file->function, slice_basename(buffer_slice(&file->url)));
	if (file->line)
		buffer_printf(&file->function, ":%u", file->line);
}

static void end_position(struct cpuprofile *file)
{
	uint64_t before = file->node.line_count ? file->lines.items[file->lines.count - 1].ticks_end : 0;
	if (file->position_ticks && sink_wants(file->sink)->keeps_lines) {
		VECTOR_PUSH(file->lines, (struct v8_line){ file->position_line, before + file->position_ticks });
		file->node.line_count++;
	}
	file->position_line = file->position_ticks = 0;
}

static int end_node(struct cpuprofile *file, struct json_stream *stream)
{
	if (intmap_get(&file->positions, file->node.id))
		return json_fail(stream, "two nodes have the id %u", file->node.id);
	if (!file->function.len)
		name_anonymous(file);
	file->node.is_root = slice_is(buffer_slice(&file->function), "(root)");
	struct slice path = buffer_slice(&file->url);
	slice_eat(&path, "file://");
	if (!file->node.is_root)
		file->node.frame = sink_detail(
			file->sink, (struct frame){ .function = sink_frame(file->sink, buffer_slice(&file->function)),
		                                    .file = sink_file(file->sink, path) });
	VECTOR_PUSH(file->nodes, file->node);
	*intmap_put(&file->positions, file->node.id) = (uint32_t)file->nodes.count;
	file->node = (struct v8_node){ .first_line = file->lines.count };
	file->function.len = file->url.len = file->line = 0;
	return 0;
}

static int refuse(const struct cpuprofile *file, uint32_t id, const char *cause)
{
	return diag_error(sink_diag(file->sink), "%s: node %u %s", sink_input(file->sink)->name, id, cause);
}

/* Give a stack to a node, and to those of its callers that have none yet. */
static int place_node(struct cpuprofile *file, uint32_t position)
{
	while (position && !file->nodes.items[position - 1].is_placed) {
		const struct v8_node *node = &file->nodes.items[position - 1];
		if (file->path.count == file->nodes.count)
			return refuse(file, node->id, "is among its own callers");
		VECTOR_PUSH(file->path, position);
		position = node->has_parent_id ? intmap_get(&file->positions, node->parent_id)
		                               : intmap_get(&file->parents, node->id);
	}
	node_id stack = position ? file->nodes.items[position - 1].stack : PROFILE_ROOT;
	while (file->path.count) {
		struct v8_node *node = &file->nodes.items[file->path.items[--file->path.count] - 1];
		if (!node->is_root)
			stack = sink_child(file->sink, stack, node->frame);
		node->stack = stack;
		node->is_placed = true;
	}
	return 0;
}

static node_id stack_at_line(struct cpuprofile *file, const struct v8_node *node, uint32_t line)
{
	const struct profile *profile = sink_profile(file->sink);
	struct frame frame = frames_get(profile->frames, node->frame);
	frame.line = line;
	return sink_child(file->sink, profile->nodes[node->stack].parent, sink_detail(file->sink, frame));
}

/* Steps of about the golden section that have no factor in common with the ticks visit each of them once. */
static node_id deal_line(struct cpuprofile *file, struct v8_node *node)
{
	if (!node->line_count || node->is_root)
		return node->stack;
	const struct v8_line *lines = &file->lines.items[node->first_line];
	uint64_t ticks = lines[node->line_count - 1].ticks_end;
	if (!node->tick_step)
		for (node->tick_step = ticks / 8 * 5 + 1; number_gcd(node->tick_step, ticks) != 1;)
			node->tick_step++;
	size_t low = 0, high = node->line_count - 1;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (lines[middle].ticks_end <= node->next_tick)
			low = middle + 1;
		else
			high = middle;
	}
	node->next_tick = (node->next_tick + node->tick_step) % ticks;
	return stack_at_line(file, node, lines[low].line);
}

static int add_sample(struct cpuprofile *file, uint32_t id, struct sample sample)
{
	uint32_t position = intmap_get(&file->positions, id);
	if (!position)
		return refuse(file, id, "is sampled, but is not in 'nodes'");
	sample.stack = deal_line(file, &file->nodes.items[position - 1]);
	return sink_add(file->sink, &sample);
}

static int add_hits(struct cpuprofile *file, const struct v8_node *node)
{
	uint64_t dealt = 0;
	for (size_t i = 0; i < node->line_count && !node->is_root; i++) {
		struct v8_line line = file->lines.items[node->first_line + i];
		uint64_t hits = MIN_OF(line.ticks_end, node->hits) - dealt;
		dealt += hits;
		if (sink_sample(file->sink, stack_at_line(file, node, line.line), weight_of(hits)) < 0)
			return -1;
	}
	return sink_sample(file->sink, node->stack, weight_of(node->hits - dealt));
}

static int compare_samples(const void *left, const void *right)
{
	const struct v8_sample *a = left, *b = right;
	return a->time_ns != b->time_ns ? COMPARE(a->time_ns, b->time_ns) : COMPARE(a->order, b->order);
}

/* A sample lasts until the next. V8 writes some out of order, with a negative delta. */
static int emit_times(struct cpuprofile *file)
{
	struct v8_sample *times = file->times.items;
	size_t count = file->times.count;
	struct measure time = { slice_from("time"), slice_from(METRIC_UNIT_NS), true, MEASURE_USUAL };
	struct sample sample = { .count = 1, .has_time = true };
	if (sink_offer(file->sink, &time, 1, &sample.metric) < 0)
		return -1;
	qsort(times, count, sizeof(*times), compare_samples);
	int64_t last_ns = times[count - 1].time_ns, end_ns = file->end_ns - file->start_ns;
	if (end_ns <= last_ns)
		end_ns = last_ns + MAX_OF(last_ns, 0) / (int64_t)count;
	for (size_t i = 0; i < count; i++) {
		uint64_t until_ns = (uint64_t)(i + 1 < count ? times[i + 1].time_ns : end_ns);
		sample.weight = weight_of(until_ns - (uint64_t)times[i].time_ns);
		sample.time_ns = (uint64_t)(times[i].time_ns - times[0].time_ns);
		if (add_sample(file, file->samples.items[times[i].order], sample) < 0)
			return -1;
	}
	return 0;
}

static int emit_counts(struct cpuprofile *file)
{
	for (size_t i = 0; i < file->samples.count; i++)
		if (add_sample(file, file->samples.items[i], (struct sample){ .weight = weight_of(1) }) < 0)
			return -1;
	for (size_t i = 0; !file->samples.count && i < file->nodes.count; i++)
		if (file->nodes.items[i].hits && add_hits(file, &file->nodes.items[i]) < 0)
			return -1;
	return 0;
}

static int end_document(struct cpuprofile *file, struct json_stream *stream)
{
	if (!file->nodes.count)
		return json_fail(stream, "this is not a V8 profile: it has no 'nodes'");
	if (file->times.count && file->times.count != file->samples.count)
		return json_fail(stream, "there are %zu samples but %zu timeDeltas", file->samples.count,
		                 file->times.count);
	for (size_t i = 0; i < file->nodes.count; i++)
		if (place_node(file, (uint32_t)i + 1) < 0)
			return -1;
	sink_count_records(file->sink, file->samples.count ? file->samples.count : file->nodes.count);
	int status = file->times.count ? emit_times(file) : emit_counts(file);
	reset(file);
	return status;
}

static int add_delta(struct cpuprofile *file, struct json_stream *stream, struct slice text)
{
	int64_t delta_ns;
	if (json_microseconds(stream, text, &delta_ns) < 0)
		return -1;
	file->elapsed_ns += delta_ns;
	if (llabs(file->elapsed_ns) > JSON_TIME_MAX_NS)
		return json_fail(stream, "the timeDeltas add up to more than the limit of 2^62 ns");
	VECTOR_PUSH(file->times, (struct v8_sample){ file->elapsed_ns, file->times.count });
	return 0;
}

static int take(void *reader, struct json_stream *stream, int place, struct slice text)
{
	struct cpuprofile *file = reader;
	uint32_t id;
	uint64_t line;
	switch (place) {
	case SAMPLE:
		VECTOR_PUSH(file->samples, 0);
		return json_index(stream, text, &file->samples.items[file->samples.count - 1]);
	case DELTA:
		return add_delta(file, stream, text);
	case ID:
		return json_index(stream, text, &file->node.id);
	case PARENT:
		file->node.has_parent_id = true;
		return json_index(stream, text, &file->node.parent_id);
	case HITS:
		return json_index(stream, text, &file->node.hits);
	case CHILD:
		if (json_index(stream, text, &id) < 0)
			return -1;
		*intmap_put(&file->parents, id) = (uint32_t)file->nodes.count + 1;
		return 0;
	case FUNCTION:
	case URL:
		buffer_add(place == URL ? &file->url : &file->function, text);
		return 0;
	case LINE:
		slice_chop(&text, ".0");
		file->line = slice_to_u64(text, &line) ? (uint32_t)line + 1 : 0;
		return 0;
	case POSITION_LINE:
		file->position_line = slice_to_u64(text, &line) && line <= INT32_MAX ? (uint32_t)line : 0;
		return 0;
	case POSITION_TICKS:
		return json_index(stream, text, &file->position_ticks);
	case POSITION:
		end_position(file);
		return 0;
	case NODE:
		return end_node(file, stream);
	case START_TIME:
	case END_TIME:
		return json_microseconds(stream, text, place == START_TIME ? &file->start_ns : &file->end_ns);
	default:
		return place == DOCUMENT ? end_document(file, stream) : 0;
	}
}

static int read_cpuprofile(void *sink, struct input *in)
{
	CLEANUP(reset) struct cpuprofile file = { .sink = sink };
	return json_read(in, &(struct json_syntax){ .rules = rules, .take = take }, &file);
}

static enum probe_answer probe_cpuprofile(struct probe probe)
{
	return json_probe(probe, rules, JSON_BIT(CALL_FRAME) | JSON_BIT(DELTAS) | JSON_BIT(SAMPLE));
}

const struct format cpuprofile_format = {
	.name = "cpuprofile",
	.description = "V8's .cpuprofile, from Node.js or Chrome",
	.probe = probe_cpuprofile,
	.read = read_cpuprofile,
};
