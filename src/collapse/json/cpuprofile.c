/* V8's .cpuprofile. */
#include <inttypes.h>

#include "collapse/json/v8-profile.h"

static const struct json_rule rules[] = {
	V8_RULES,
	{ JSON_OUTSIDE, NULL, JSON_OBJECT, V8_PROFILE },
	{ 0 },
};

struct cpuprofile {
	struct sink *sink;
	struct v8_store store;
	call_samples samples;
	metric_id metric;
	bool has_offered;
};

static void release(struct cpuprofile *file)
{
	v8_store_release(&file->store);
	mem_free(file->samples.items);
}

static int emit_times(struct cpuprofile *file, const struct v8_chunk *chunk)
{
	struct measure time = { slice_from("time"), slice_from(METRIC_UNIT_NS), true, MEASURE_USUAL };
	if (!file->has_offered && sink_offer(file->sink, &time, 1, &file->metric) < 0)
		return -1;
	file->has_offered = true;
	file->samples.count = 0;
	struct v8_run run = { .end_ns = INT64_MIN };
	if (v8_run_add(&run, &file->store, chunk, &file->samples) < 0 ||
	    v8_run_end(&run, &file->store, &file->samples) < 0)
		return -1;
	const struct call_sample *samples = file->samples.items;
	for (size_t i = 0; i < file->samples.count; i++) {
		struct sample sample = { .weight = weight_of(samples[i].length_ns),
			                 .count = 1,
			                 .time_ns = (uint64_t)(samples[i].time_ns - samples[0].time_ns),
			                 .stack = samples[i].stack,
			                 .metric = file->metric,
			                 .has_time = true };
		if (sink_add(file->sink, &sample) < 0)
			return -1;
	}
	return 0;
}

static int emit_counts(struct cpuprofile *file)
{
	struct v8_store *store = &file->store;
	if (call_nodes_index(&store->nodes, 0, store->nodes.list.count) < 0)
		return -1;
	for (size_t i = 0; i < store->samples.count; i++) {
		node_id stack;
		if (call_nodes_stack(&store->nodes, store->samples.items[i], 0, &stack) < 0 ||
		    sink_sample(file->sink, stack, weight_of(1)) < 0)
			return -1;
	}
	if (!store->samples.count && call_nodes_emit_hits(&store->nodes) < 0)
		return -1;
	return call_nodes_end_tree(&store->nodes);
}

static int end_document(struct cpuprofile *file, struct json_stream *stream)
{
	struct v8_chunk chunk = v8_store_end_chunk(&file->store);
	if (!chunk.nodes.count)
		return json_fail(stream, "this is not a V8 profile: it has no 'nodes'");
	if (chunk.times.count && !v8_chunk_is_timed(&chunk))
		return json_fail(stream, "there are %zu samples but %zu %s", chunk.samples.count, chunk.times.count,
		                 chunk.has_stamps ? "timestamps" : "timeDeltas");
	sink_count_records(file->sink, chunk.samples.count ? chunk.samples.count : chunk.nodes.count);
	int status = chunk.times.count && chunk.samples.count ? emit_times(file, &chunk) : emit_counts(file);
	v8_store_release(&file->store);
	return status;
}

/* The times come last, so only counts are left: those of the samples if they are whole, or else the nodes' hits. */
static int take_unfinished(void *reader, bool is_between_items)
{
	(void)is_between_items;
	struct cpuprofile *file = reader;
	struct v8_store *store = &file->store;
	struct input *in = sink_input(file->sink);
	bool has_hits = false;
	for (size_t i = 0; i < store->nodes.list.count; i++) {
		struct call_node *node = &store->nodes.list.items[i];
		if (i + 1 == store->node) /* its name may be still to come */
			node->hits = 0;
		has_hits |= node->hits > 0;
	}
	if (has_hits && !store->times.count)
		store->samples.count = 0;
	if (file->has_offered || !store->nodes.list.count || (!has_hits && !store->samples.count))
		return input_error(in, "the JSON is cut off (at byte %" PRIu64 ")", in->offset);
	if (input_damaged(in, "the JSON is cut off (at byte %" PRIu64 "); its samples are counted, not timed",
	                  in->offset) < 0)
		return -1;
	sink_count_records(file->sink, store->nodes.list.count);
	return emit_counts(file);
}

static void begin(void *reader, int place)
{
	struct cpuprofile *file = reader;
	v8_store_begin(&file->store, place);
}

static int take(void *reader, struct json_stream *stream, int place, struct slice text)
{
	struct cpuprofile *file = reader;
	return place == V8_PROFILE ? end_document(file, stream) : v8_store_take(&file->store, stream, place, text);
}

static int read_cpuprofile(void *sink, struct input *in)
{
	CLEANUP(release) struct cpuprofile file = { .sink = sink, .store.nodes.sink = sink };
	return json_read(in, &(struct json_syntax){ rules, take, take_unfinished, .begin = begin }, &file);
}

/* A .heapprofile nests the same call frames under `head`, but has no hits. */
static enum probe_answer probe_cpuprofile(struct probe probe)
{
	enum probe_answer answer =
		json_probe(probe, rules, JSON_BIT(V8_HITS) | JSON_BIT(V8_DELTAS) | JSON_BIT(V8_SAMPLE));
	if (answer != PROBE_NO || json_probe(probe, rules, JSON_BIT(V8_NODES)) == PROBE_NO)
		return answer;
	return json_probe(probe, rules, JSON_BIT(V8_CALL_FRAME));
}

const struct format cpuprofile_format = {
	.name = "cpuprofile",
	.description = "V8's .cpuprofile, from Node.js or Chrome",
	.probe = probe_cpuprofile,
	.read = read_cpuprofile,
};
