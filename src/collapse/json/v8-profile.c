#include "collapse/json/v8-profile.h"

#include <stdlib.h>

void v8_store_release(struct v8_store *store)
{
	call_nodes_release(&store->nodes);
	mem_free(store->samples.items);
	mem_free(store->lines.items);
	mem_free(store->times.items);
	*store = (struct v8_store){ .nodes = store->nodes };
}

void v8_store_begin(struct v8_store *store, int place)
{
	if (place == V8_DELTAS || place == V8_STAMPS)
		store->starts_times = true;
	if (place != V8_NODE)
		return;
	VECTOR_PUSH(store->nodes.list, (struct call_node){ .holder = store->node });
	store->node = (uint32_t)store->nodes.list.count;
}

/* 0 for what is no line, such as -1. */
static uint32_t parse_line(struct slice text, uint32_t addend)
{
	uint64_t line;
	slice_chop(&text, ".0");
	return slice_to_u64(text, &line) && line < INT32_MAX ? (uint32_t)line + addend : 0;
}

/* A node's entries in `lines` or `children` have to stand together. A repeated key could part them, and then the later
 * ones count. */
static void extend(size_t *first, size_t *count, size_t next)
{
	if (*first + *count != next) {
		*first = next;
		*count = 0;
	}
	++*count;
}

static void end_position(struct v8_store *store, struct call_node *node)
{
	struct call_nodes *nodes = &store->nodes;
	if (store->position_ticks && sink_wants(nodes->sink)->keeps_lines) {
		extend(&node->first_line, &node->line_count, nodes->lines.count);
		uint64_t before = node->line_count > 1 ? nodes->lines.items[nodes->lines.count - 1].ticks_end : 0;
		VECTOR_PUSH(nodes->lines, (struct call_line){ store->position_line, before + store->position_ticks });
	}
	store->position_line = store->position_ticks = 0;
}

static int take_of_node(struct v8_store *store, struct json_stream *stream, int place, struct slice text)
{
	struct call_nodes *nodes = &store->nodes;
	struct call_node *node = &nodes->list.items[store->node - 1];
	switch (place) {
	case V8_ID:
		node->has_id = true;
		return json_index(stream, text, &node->id);
	case V8_PARENT:
		node->has_parent_id = true;
		return json_index(stream, text, &node->parent_id);
	case V8_HITS:
		return json_index(stream, text, &node->hits);
	case V8_CHILD:
		extend(&node->first_child, &node->child_count, nodes->children.count);
		VECTOR_PUSH(nodes->children, 0);
		return json_index(stream, text, &nodes->children.items[nodes->children.count - 1]);
	case V8_FUNCTION:
		node->function = call_nodes_text(nodes, text);
		return 0;
	case V8_URL:
		node->url = call_nodes_text(nodes, text);
		return 0;
	case V8_LINE_FROM_0:
	case V8_LINE_FROM_1:
		node->line = parse_line(text, place == V8_LINE_FROM_0);
		return 0;
	case V8_POSITION_LINE:
		store->position_line = parse_line(text, 0);
		return 0;
	case V8_POSITION_TICKS:
		return json_index(stream, text, &store->position_ticks);
	case V8_POSITION:
		end_position(store, node);
		return 0;
	case V8_NODE:
		store->node = node->holder;
		return 0;
	default:
		return 0;
	}
}

int v8_store_take(struct v8_store *store, struct json_stream *stream, int place, struct slice text)
{
	switch (place) {
	case V8_SAMPLE:
		VECTOR_PUSH(store->samples, 0);
		return json_index(stream, text, &store->samples.items[store->samples.count - 1]);
	case V8_DELTA:
	case V8_STAMP:
		if (store->starts_times) /* rspack writes them twice, in the profile and beside it */
			store->times.count = store->chunk.times.first;
		store->starts_times = false;
		store->chunk.has_stamps = place == V8_STAMP;
		VECTOR_PUSH(store->times, 0);
		return json_microseconds(stream, text, &store->times.items[store->times.count - 1]);
	case V8_SAMPLE_LINE:
		if (sink_wants(store->nodes.sink)->keeps_lines)
			VECTOR_PUSH(store->lines, parse_line(text, 0));
		return 0;
	case V8_START_TIME:
		return json_microseconds(stream, text, &store->chunk.start_ns);
	case V8_END_TIME:
		return json_microseconds(stream, text, &store->chunk.end_ns);
	default:
		return store->node ? take_of_node(store, stream, place, text) : 0;
	}
}

struct v8_chunk v8_store_end_chunk(struct v8_store *store)
{
	struct v8_chunk chunk = store->chunk;
	chunk.nodes.count = store->nodes.list.count - chunk.nodes.first;
	chunk.samples.count = store->samples.count - chunk.samples.first;
	chunk.times.count = store->times.count - chunk.times.first;
	chunk.lines.count = store->lines.count - chunk.lines.first;
	store->chunk = (struct v8_chunk){ .nodes.first = store->nodes.list.count,
		                          .samples.first = store->samples.count,
		                          .times.first = store->times.count,
		                          .lines.first = store->lines.count };
	return chunk;
}

/* One more time stamp may end the last sample. */
bool v8_chunk_is_timed(const struct v8_chunk *chunk)
{
	return chunk->times.count == chunk->samples.count ||
	       (chunk->has_stamps && chunk->times.count == chunk->samples.count + 1);
}

int v8_run_add(struct v8_run *run, struct v8_store *store, const struct v8_chunk *chunk, call_samples *samples)
{
	if (call_nodes_index(&store->nodes, chunk->nodes.first, chunk->nodes.count) < 0)
		return -1;
	/* Beside time stamps, startTime and endTime are seconds, and often whole ones, which are of no use. */
	if (chunk->end_ns > chunk->start_ns && !chunk->has_stamps)
		run->end_ns = run->start_ns + MIN_OF(chunk->end_ns - chunk->start_ns, JSON_TIME_MAX_NS);
	for (size_t i = 0; v8_chunk_is_timed(chunk) && i < chunk->times.count; i++) {
		int64_t time_ns = store->times.items[chunk->times.first + i];
		if (!chunk->has_stamps) {
			run->elapsed_ns += time_ns;
			if (llabs(run->elapsed_ns) > JSON_TIME_MAX_NS ||
			    llabs(time_ns = run->start_ns + run->elapsed_ns) > JSON_TIME_MAX_NS)
				return sink_error(store->nodes.sink,
				                  "the timeDeltas add up to more than the limit of 2^62 ns");
		}
		if (i == chunk->samples.count) {
			run->end_ns = time_ns;
			break;
		}
		uint32_t line = i < chunk->lines.count ? store->lines.items[chunk->lines.first + i] : 0;
		struct call_sample sample = { .time_ns = time_ns,
			                      .count = 1,
			                      .order = samples->count,
			                      .node = store->samples.items[chunk->samples.first + i],
			                      .line = line,
			                      .thread = run->thread };
		VECTOR_PUSH(*samples, sample);
	}
	return 0;
}

int v8_run_end(const struct v8_run *run, struct v8_store *store, call_samples *samples)
{
	size_t count = samples->count - run->first_sample;
	int64_t last_ns = run->start_ns; /* V8 writes some samples out of order, with a negative delta */
	for (size_t i = run->first_sample; run->elapsed_ns && i < samples->count; i++)
		last_ns = MAX_OF(last_ns, samples->items[i].time_ns);
	if (count && call_nodes_resolve(&store->nodes, &samples->items[run->first_sample], count, run->end_ns,
	                                (uint64_t)(last_ns - run->start_ns) / count) < 0)
		return -1;
	return call_nodes_end_tree(&store->nodes);
}
