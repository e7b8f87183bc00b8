#include "collapse/stacks/folded-callers.h"

#include "base/scan.h"
#include "collapse/stacks/prefix-cache.h"

#define BATCH_LINES_MAX PREFIX_SEARCHES_MAX
#define BATCH_SIZE_MAX ((size_t)16 << 10) /* to stay in the first-level cache */

/* In shuffled text every other line is a descent, and most frames are revisited. Sorted files that were joined have few
 * descents, and a tree that was written in any order has few revisits. */
#define DESCENTS_MIN 8
#define LINES_PER_DESCENT_MAX 8
#define REVISITS_PER_LINE_MIN 2

/* Lines that follow one another in the input's buffer. */
struct batch {
	struct prefix_search lines[BATCH_LINES_MAX];
	size_t count, next;
	uint64_t fills;
	/* What follows the known prefix of each line: its callers, and last a guess at its leaf. */
	VECTOR(struct slice) names;
	VECTOR(frame_id) frames; /* of those names, or STRTAB_NONE */
	size_t first_name[BATCH_LINES_MAX + 1];
};

struct folded_callers {
	struct sink *sink;
	struct batch batch;
	struct slice leaf; /* of the latest line, while `leaf_frame` is known */
	frame_id leaf_frame;

	struct buffer previous;          /* the callers of the line before the batch */
	VECTOR(struct prefix_node) path; /* the prefixes of the latest line, but the empty one */
	uint64_t lines, descents;        /* the second sort before the line above them */
	uint64_t revisits;               /* steps down to a node that was there already */
	struct prefix_cache *cache;      /* in place of those, once the text is known to be shuffled */
};

struct folded_callers *folded_callers_new(struct sink *sink)
{
	struct folded_callers *callers = mem_alloc(1, sizeof(*callers));
	callers->sink = sink;
	return callers;
}

void folded_callers_free(struct folded_callers *callers)
{
	mem_free(callers->batch.names.items);
	mem_free(callers->batch.frames.items);
	buffer_release(&callers->previous);
	mem_free(callers->path.items);
	prefix_cache_free(callers->cache);
	mem_free(callers);
}

static void take_lines(struct batch *batch, struct slice first, struct slice window, size_t most)
{
	window = slice_take(window, MIN_OF(window.len, BATCH_SIZE_MAX));
	batch->lines[0].text = first;
	for (batch->count = 1; batch->count < most; batch->count++) {
		const char *newline = slice_find_byte(window, '\n');
		if (!newline)
			break;
		batch->lines[batch->count].text = slice_between(window.ptr, newline);
		window = slice_between(newline + 1, slice_end(window));
	}
	batch->next = 0;
}

/* The nodes of these prefixes will be on the path. */
static void find_shared_prefixes(struct folded_callers *callers)
{
	struct slice above = buffer_slice(&callers->previous);
	for (size_t i = 0; i < callers->batch.count; i++) {
		struct prefix_search *line = &callers->batch.lines[i];
		size_t shared = scan_common_prefix(line->text, above);
		const char *separator = slice_find_last_byte(slice_take(line->text, shared), ';');
		line->found.end = separator ? (uint32_t)(separator + 1 - line->text.ptr) : 0;
		callers->descents += shared < MIN_OF(line->text.len, above.len) &&
		                     (unsigned char)line->text.ptr[shared] < (unsigned char)above.ptr[shared];
		above = line->text;
	}
	callers->lines += callers->batch.count;
}

/* Of a stack that is too deep, enough names to tell. */
static void find_frames(struct batch *batch, const struct profile *profile)
{
	batch->names.count = 0;
	for (size_t i = 0; i < batch->count; i++) {
		struct slice rest = slice_skip(batch->lines[i].text, batch->lines[i].found.end);
		size_t end = batch->names.count + PROFILE_DEPTH_MAX + 1;
		for (const char *separator; batch->names.count < end && (separator = slice_find_byte(rest, ';'));) {
			VECTOR_PUSH(batch->names, slice_between(rest.ptr, separator));
			rest = slice_between(separator + 1, slice_end(rest));
		}
		const char *blank = i ? slice_find_last_byte(rest, ' ') : NULL;
		VECTOR_PUSH(batch->names, blank ? slice_between(rest.ptr, blank) : rest);
		batch->first_name[i + 1] = batch->names.count;
	}
	MEM_RESERVE(batch->frames.items, batch->frames.capacity, batch->names.count);
	strtab_find_many(&profile->frames->names, batch->names.items, batch->names.count, batch->frames.items);
}

static void fetch_nodes(const struct batch *batch, const struct profile *profile)
{
	struct profile_walk walks[BATCH_LINES_MAX];
	for (size_t i = 0; i < batch->count; i++)
		walks[i] =
			(struct profile_walk){ batch->lines[i].found.node, batch->frames.items + batch->first_name[i],
			                       batch->first_name[i + 1] - batch->first_name[i] };
	profile_fetch_walks(profile, walks, batch->count);
}

static bool is_shuffled(const struct folded_callers *callers)
{
	return callers->descents >= DESCENTS_MIN && callers->descents * LINES_PER_DESCENT_MAX >= callers->lines &&
	       callers->revisits >= callers->lines * REVISITS_PER_LINE_MIN;
}

/* A line that is no stack makes the rest of its batch useless, so after one the batches start small again. */
static NOINLINE void begin_batch(struct folded_callers *callers, struct slice first)
{
	struct batch *batch = &callers->batch;
	const struct input *in = sink_input(callers->sink);
	bool was_finished = batch->count && batch->next == batch->count;
	if (!was_finished)
		callers->previous.len = 0;
	take_lines(batch, first, input_window(in), was_finished ? MIN_OF(2 * batch->count, BATCH_LINES_MAX) : 1);
	batch->fills = in->fills;

	if (!callers->cache && is_shuffled(callers))
		callers->cache = prefix_cache_new();
	if (callers->cache)
		prefix_cache_find(callers->cache, batch->lines, batch->count);
	else
		find_shared_prefixes(callers);
	find_frames(batch, sink_profile(callers->sink));
	if (callers->cache)
		fetch_nodes(batch, sink_profile(callers->sink));
}

static struct prefix_node cut_path(struct folded_callers *callers, uint32_t end)
{
	while (callers->path.count && callers->path.items[callers->path.count - 1].end > end)
		callers->path.count--;
	return callers->path.count ? callers->path.items[callers->path.count - 1] : (struct prefix_node){ 0 };
}

/* Whether the batch's next line starts there. */
static bool is_next(const struct batch *batch, const struct input *in, const char *start)
{
	return batch->next < batch->count && batch->fills == in->fills && batch->lines[batch->next].text.ptr == start;
}

const char *folded_callers_next_newline(const struct folded_callers *callers, const struct input *in)
{
	const struct batch *batch = &callers->batch;
	return is_next(batch, in, input_window(in).ptr) ? slice_end(batch->lines[batch->next].text) : NULL;
}

int folded_callers_walk(struct folded_callers *callers, struct slice *stack, node_id *caller)
{
	struct sink *sink = callers->sink;
	struct batch *batch = &callers->batch;
	if (!is_next(batch, sink_input(sink), stack->ptr))
		begin_batch(callers, *stack);
	struct prefix_search *line = &batch->lines[batch->next];
	size_t name = batch->first_name[batch->next], leaf = batch->first_name[batch->next + 1] - 1;
	batch->next++;

	struct prefix_node step = callers->cache ? line->found : cut_path(callers, line->found.end);
	if (sink_check_depth(sink, sink_depth(sink, step.node) + (leaf - name)) < 0)
		return -1;
	for (size_t old_nodes = sink_profile(sink)->node_count; name < leaf; name++) {
		frame_id frame = batch->frames.items[name];
		if (frame == STRTAB_NONE)
			frame = sink_frame(sink, batch->names.items[name]);
		step.node = sink_child(sink, step.node, frame);
		step.end += batch->names.items[name].len + 1;
		callers->revisits += step.node < old_nodes;
		if (callers->cache)
			prefix_cache_learn(callers->cache, line, step);
		else
			VECTOR_PUSH(callers->path, step);
	}
	if (batch->next == batch->count && !callers->cache) {
		callers->previous.len = 0;
		buffer_add(&callers->previous, slice_take(*stack, step.end));
	}
	callers->leaf = batch->names.items[leaf];
	callers->leaf_frame = batch->frames.items[leaf];
	*stack = slice_skip(*stack, step.end);
	*caller = step.node;
	return 0;
}

frame_id folded_callers_leaf(struct folded_callers *callers, struct slice name)
{
	bool was_guessed = name.ptr == callers->leaf.ptr && name.len == callers->leaf.len;
	return was_guessed && callers->leaf_frame != STRTAB_NONE ? callers->leaf_frame
	                                                         : sink_frame(callers->sink, name);
}
