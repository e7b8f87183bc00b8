/* What a plot shows: a trace's series grouped into charts. */
#ifndef FG_RENDER_PLOT_CHARTS_H
#define FG_RENDER_PLOT_CHARTS_H

#include "model/sample-choice.h"
#include "render/plot/boxes.h"

enum chart_type {
	CHART_LINES, /* values over time */
	CHART_LANES, /* when each span ran */
	CHART_BARS,  /* the totals of spans that have no times */
};

/* One series in one chart. It has either `spans` or `counter`. */
struct track {
	const struct span_series *spans;
	const struct counter_series *counter;
	double rank;  /* the lowest are left out first */
	size_t order; /* in the trace */
	bool on_right_axis;
	unsigned colour, dashes; /* see strokes.h */
};

struct chart {
	enum chart_type type;
	const char *kind, *title;
	const char *qualifier; /* follows the title; may be empty */
	const char *units[2];  /* of the left and the right axis; NULL if there is no such axis */
	const char *long_unit; /* too long for the ticks, so it follows the title; may be NULL */
	VECTOR(struct track) tracks;
	size_t tracks_left_out;
	bool is_by_size; /* it has those of its kind that are within a factor of `peak` */
	double peak;
};

struct charts {
	struct box_charts boxes; /* drawn above the others */
	VECTOR(struct chart) list;
	size_t tracks_left_out; /* with the charts for which there was no room */
	size_t max_points;      /* that one track may draw */
	struct time_range range;
	uint64_t origin_ns;      /* on the trace's clock */
	uint64_t from_ns, to_ns; /* the time axis, from the origin; both are 0 if nothing has a time */
};

/* `charts` borrows from `trace`. */
void charts_init(struct charts *charts, const struct trace *trace, struct time_range range);
/* To span the tracks that it has now. */
void charts_set_time_axis(struct charts *charts);
void charts_release(struct charts *charts);

static inline struct slice track_name(const struct track *track)
{
	return track->spans ? track->spans->name : track->counter->name;
}

static inline size_t track_length(const struct track *track)
{
	return track->spans ? track->spans->spans.count : track->counter->points.count;
}

/* A span counts as its duration at its end, which is when a tracer reports it and where --time-range finds it. */
static inline struct counter_point track_point(const struct track *track, size_t index)
{
	if (!track->spans)
		return track->counter->points.items[index];
	struct span span = track->spans->spans.items[index];
	return (struct counter_point){ span_end_ns(span), (double)span.duration_ns };
}

static inline bool track_is_waiting(const struct track *track)
{
	return track->spans && track->spans->role == SPAN_WAITING;
}

/* Whether it is the mean of the other counters of its kind. */
static inline bool track_is_average(const struct track *track)
{
	return track->counter && slice_is(track->counter->name, "average");
}

#endif
