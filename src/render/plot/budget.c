#include "render/plot/budget.h"

#include <stdlib.h>

/* At worst a point takes 65 bytes and a track 1,400, which keeps a file under 5 MB. */
#define MAX_POINTS 56000
#define POINT_BYTES 65
/* Boxes take their bytes from the points, but leave this many. */
#define RESERVED_POINTS 14000
#define MAX_TRACKS 600
#define MAX_TRACKS_PER_CHART 48

static int compare_order(const void *left, const void *right)
{
	const struct track *a = left, *b = right;
	return COMPARE(a->order, b->order);
}

static int compare_rank(const void *left, const void *right)
{
	const struct track *a = left, *b = right;
	int order = COMPARE(b->rank, a->rank);
	return order ? order : compare_order(a, b);
}

static size_t count_tracks(const struct charts *charts, size_t limit)
{
	size_t count = 0;
	for (size_t i = 0; i < charts->list.count; i++)
		count += MIN_OF(charts->list.items[i].tracks.count, limit);
	return count;
}

static size_t count_points(const struct charts *charts, size_t limit)
{
	size_t count = 0;
	for (size_t i = 0; i < charts->list.count; i++) {
		const struct chart *chart = &charts->list.items[i];
		for (size_t j = 0; j < chart->tracks.count; j++)
			count += MIN_OF(track_length(&chart->tracks.items[j]), limit);
	}
	return count;
}

/* The highest limit under which `count` stays within `budget`: what the small leave goes to the large. */
static size_t fair_limit(const struct charts *charts, size_t (*count)(const struct charts *, size_t), size_t budget)
{
	size_t low = 1, high = budget;
	while (low < high) {
		size_t middle = (low + high + 1) / 2;
		if (count(charts, middle) <= budget)
			low = middle;
		else
			high = middle - 1;
	}
	return low;
}

static void keep_highest(struct chart *chart, size_t limit)
{
	qsort(chart->tracks.items, chart->tracks.count, sizeof(struct track), compare_rank);
	chart->tracks_left_out = chart->tracks.count - MIN_OF(chart->tracks.count, limit);
	chart->tracks.count -= chart->tracks_left_out;
	if (chart->type != CHART_BARS)
		qsort(chart->tracks.items, chart->tracks.count, sizeof(struct track), compare_order);
}

static void limit_tracks(struct charts *charts)
{
	size_t max_tracks = fair_limit(charts, count_tracks, MAX_TRACKS);
	for (size_t i = 0; i < charts->list.count; i++)
		keep_highest(&charts->list.items[i], MIN_OF(max_tracks, MAX_TRACKS_PER_CHART));
}

void budget_fit(struct charts *charts, double width_px)
{
	limit_tracks(charts);
	charts_set_time_axis(charts);
	size_t points = count_points(charts, MAX_POINTS);
	size_t for_boxes = (MAX_POINTS - MIN_OF(points, RESERVED_POINTS)) * POINT_BYTES;
	size_t taken = box_charts_lay_out(&charts->boxes, charts->to_ns - charts->from_ns, width_px, for_boxes);
	charts->max_points = fair_limit(charts, count_points, MAX_POINTS - taken / POINT_BYTES);
}
