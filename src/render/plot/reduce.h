/* Cutting a track down to at most `limit` marks. One that fits is kept whole. The track must be in time order and not
 * empty, `limit` is at least 4, and the caller frees `items`. */
#ifndef FG_RENDER_PLOT_REDUCE_H
#define FG_RENDER_PLOT_REDUCE_H

#include "render/plot/charts.h"

struct line {
	struct counter_point *items;
	size_t count;
};

/* `count` neighbouring spans, drawn as one. */
struct block {
	uint64_t start_ns, length_ns, count;
};

struct series_lane {
	struct block *items;
	size_t count;
};

/* Keeps the lowest and the highest point of each interval, so that no spike is lost, and beyond the limit a
 * counter's last. */
struct line reduce_line(const struct track *track, size_t limit);

/* Joins the spans that start in the same interval. */
struct series_lane reduce_lane(const struct track *track, size_t limit);

#endif
