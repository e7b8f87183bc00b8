#include "render/plot/reduce.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

/* Equal intervals over the time that a track covers. */
struct buckets {
	uint64_t first_ns, width_ns;
};

struct extremes {
	size_t lowest, highest;
	bool is_used;
};

static struct buckets make_buckets(const struct track *track, size_t count)
{
	assert(count >= 2);
	uint64_t first_ns = track->spans ? track->spans->spans.items[0].start_ns : UINT64_MAX, last_ns = 0;
	for (size_t i = 0; i < track_length(track); i++) {
		first_ns = MIN_OF(first_ns, track_point(track, i).time_ns);
		last_ns = MAX_OF(last_ns, track_point(track, i).time_ns);
	}
	return (struct buckets){ first_ns, (last_ns - first_ns) / count + 1 };
}

static size_t bucket_of(struct buckets buckets, uint64_t time_ns)
{
	return (time_ns - buckets.first_ns) / buckets.width_ns;
}

static void add_extremes(struct line *line, const struct track *track, size_t bucket_count)
{
	struct buckets buckets = make_buckets(track, bucket_count);
	struct extremes *all = mem_alloc(bucket_count, sizeof(*all));
	for (size_t i = 0; i < track_length(track); i++) {
		struct counter_point point = track_point(track, i);
		struct extremes *bucket = &all[bucket_of(buckets, point.time_ns)];
		if (!isfinite(point.value))
			continue;
		if (!bucket->is_used)
			*bucket = (struct extremes){ i, i, true };
		else if (point.value < track_point(track, bucket->lowest).value)
			bucket->lowest = i;
		else if (point.value >= track_point(track, bucket->highest).value)
			bucket->highest = i;
	}
	for (const struct extremes *bucket = all; bucket < all + bucket_count; bucket++) {
		if (bucket->is_used)
			line->items[line->count++] = track_point(track, MIN_OF(bucket->lowest, bucket->highest));
		if (bucket->lowest != bucket->highest)
			line->items[line->count++] = track_point(track, MAX_OF(bucket->lowest, bucket->highest));
	}
	mem_free(all);
}

static int compare_points(const void *left, const void *right)
{
	return COMPARE(((const struct counter_point *)left)->time_ns, ((const struct counter_point *)right)->time_ns);
}

struct line reduce_line(const struct track *track, size_t limit)
{
	size_t length = track_length(track);
	struct line line = { mem_alloc(MIN_OF(length, limit) + 1, sizeof(*line.items)), 0 };
	if (length > limit) {
		add_extremes(&line, track, limit / 2);
		/* A value that is held to the end must be the last one. */
		struct counter_point last = track_point(track, length - 1);
		if (line.count && track->counter && isfinite(last.value) &&
		    line.items[line.count - 1].time_ns != last.time_ns)
			line.items[line.count++] = last;
	}
	for (size_t i = 0; i < length && length <= limit; i++)
		if (isfinite(track_point(track, i).value))
			line.items[line.count++] = track_point(track, i);
	/* Spans are in the order of their starts. */
	if (track->spans)
		qsort(line.items, line.count, sizeof(*line.items), compare_points);
	return line;
}

struct series_lane reduce_lane(const struct track *track, size_t limit)
{
	size_t length = track_length(track);
	struct series_lane lane = { mem_alloc(MIN_OF(length, limit), sizeof(*lane.items)), 0 };
	struct buckets buckets = make_buckets(track, limit);
	struct block *block = NULL;
	for (size_t i = 0; i < length; i++) {
		struct span span = track->spans->spans.items[i];
		bool is_apart = !block || length <= limit ||
		                bucket_of(buckets, span.start_ns) > bucket_of(buckets, block->start_ns);
		if (is_apart) {
			block = &lane.items[lane.count++];
			block->start_ns = span.start_ns;
		}
		block->length_ns = MAX_OF(block->length_ns, span.start_ns - block->start_ns + span.duration_ns);
		block->count++;
	}
	return lane;
}
