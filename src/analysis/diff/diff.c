#include "analysis/diff/diff.h"

#include <stdlib.h>

#include "analysis/functions.h"
#include "base/buffer.h"

/* Growth that equals the bar must not trip it through rounding. */
#define POINTS_TOLERANCE 1e-9

static struct slice without_hex(struct buffer *text, struct slice name)
{
	text->len = 0;
	for (const char *at; (at = slice_find(name, "0x"));) {
		buffer_add(text, slice_between(name.ptr, at + 2));
		name = slice_between(at + 2, slice_end(name));
		if (name.len && is_hex_digit(name.ptr[0]))
			buffer_add_string(text, "...");
		while (name.len && is_hex_digit(name.ptr[0]))
			name = slice_skip(name, 1);
	}
	buffer_add(text, name);
	return buffer_slice(text);
}

static void add_column(struct profile *pair, metric_id column, const struct profile *source, bool strip_hex)
{
	CLEANUP(buffer_release) struct buffer text = { 0 };
	CLEANUP(mem_freep) frame_id *frames = mem_alloc(profile_function_count(source), sizeof(*frames));
	for (frame_id frame = 0; frame < profile_function_count(source); frame++) {
		struct slice name = profile_frame_name(source, frame);
		if (pair->traits.from_picture)
			name = frame_without_mark(name);
		frames[frame] = profile_frame(pair, strip_hex ? without_hex(&text, name) : name);
	}

	CLEANUP(mem_freep) node_id *nodes = mem_alloc(source->node_count, sizeof(*nodes));
	for (node_id node = 0; node < source->node_count; node++) {
		if (node != PROFILE_ROOT)
			nodes[node] = profile_child(pair, nodes[source->nodes[node].parent],
			                            frames[frames_function(source->frames, source->nodes[node].frame)]);
		profile_add(pair, nodes[node], column, profile_self(source, METRIC_SHOWN, node));
	}
}

struct profile *diff_pair(const struct profile *before, const struct profile *after, bool strip_hex)
{
	struct profile *pair = profile_new();
	profile_make_differential(pair);
	memcpy(pair->metrics[METRIC_SHOWN].unit, profile_unit(profile_unit(after)[0] ? after : before),
	       METRIC_WORD_SIZE);
	pair->traits.icicle = before->traits.icicle || after->traits.icicle;
	pair->traits.estimated = before->traits.estimated || after->traits.estimated;
	pair->traits.from_picture = before->traits.from_picture || after->traits.from_picture;
	add_column(pair, METRIC_BEFORE, before, strip_hex);
	add_column(pair, METRIC_SHOWN, after, strip_hex);
	return pair;
}

struct profile *diff_normalize(const struct profile *pair)
{
	bool has_fractions = profile_has_fractions(pair);
	struct profile *scaled = profile_new_like(pair);
	for (node_id node = 0; node < pair->node_count; node++) {
		if (node != PROFILE_ROOT)
			profile_child(scaled, pair->nodes[node].parent, pair->nodes[node].frame);
		struct weight before =
			weight_share(profile_total(pair, METRIC_SHOWN), profile_self(pair, METRIC_BEFORE, node),
		                     profile_total(pair, METRIC_BEFORE));
		profile_add(scaled, node, METRIC_SHOWN, profile_self(pair, METRIC_SHOWN, node));
		profile_add(scaled, node, METRIC_BEFORE, has_fractions ? before : weight_of(before.whole));
	}
	return scaled;
}

static int compare_growth(const void *left, const void *right)
{
	const struct share_change *a = left, *b = right;
	int order = COMPARE(b->after - b->before, a->after - a->before);
	return order ? order : COMPARE(b->frame, a->frame);
}

share_changes diff_find_growth(const struct profile *pair, double points)
{
	CLEANUP(mem_freep) struct function_weights *before = functions_weigh(pair, METRIC_BEFORE);
	CLEANUP(mem_freep) struct function_weights *after = functions_weigh(pair, METRIC_SHOWN);
	share_changes grown = { 0 };
	for (frame_id frame = 0; frame < profile_function_count(pair); frame++) {
		struct share_change change = { frame,
			                       weight_percent(before[frame].total, profile_total(pair, METRIC_BEFORE)),
			                       weight_percent(after[frame].total, profile_total(pair, METRIC_SHOWN)) };
		if (change.after - change.before > points + POINTS_TOLERANCE)
			VECTOR_PUSH(grown, change);
	}
	if (grown.count)
		qsort(grown.items, grown.count, sizeof(*grown.items), compare_growth);
	return grown;
}
