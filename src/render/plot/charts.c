#include "render/plot/charts.h"

#include <math.h>
#include <stdlib.h>

#include "render/quantity.h"

#define MAX_TICK_UNIT 7
#define MAX_CHARTS 40
#define MAX_CHARTS_BY_SIZE 40
#define SIZE_RATIO_MAX 20

/* In the order of the picture. Other kinds follow, under their own names. */
static const struct {
	const char *kind, *title;
} known_kinds[] = {
	{ "gpu-frequency", "GPU frequency" },
	{ "gpu-busy", "GPU busy" },
	{ "cpu-frequency", "CPU frequency" },
	{ "gpu-memory", "GPU memory" },
	{ "gpu-counter", "GPU counters" },
	{ "atrace", "App counters" },
	{ "proctime", "Processing time" },
	{ "element-latency", "Element latency" },
	{ "stats", "Elements (stats)" },
	{ "interlatency", "Interlatency" },
	{ "latency", "Latency" },
	{ "scheduletime", "Schedule time" },
	{ "framerate", "Frame rate" },
	{ "cpuusage", "CPU usage" },
	{ "framerate+cpuusage", "Frame rate and CPU usage" },
	{ "rusage", "Resource usage" },
	{ "bitrate", "Bitrate" },
	{ "queuelevel", "Queue level" },
	{ "queuelevel-bytes", "Queue level in bytes" },
	{ "queuelevel-time", "Queue level in time" },
	{ "buffer-size", "Buffer size" },
	{ "buffer-pts", "Buffer time" },
	{ "perf-framerate", "Frame rate (gst-perf)" },
	{ "perf-cpu", "CPU usage (gst-perf)" },
	{ "perf-framerate+perf-cpu", "Frame rate and CPU usage (gst-perf)" },
	{ "perf-bitrate", "Bitrate (gst-perf)" },
	{ "scope", "Scopes" },
	{ "slice", "Slices" },
};
#define KNOWN_KIND_COUNT ARRAY_LEN(known_kinds)

static size_t find_kind(const char *kind)
{
	size_t i = 0;
	while (i < KNOWN_KIND_COUNT && strcmp(known_kinds[i].kind, kind) != 0)
		i++;
	return i;
}

static bool is_same_chart(const struct chart *a, const struct chart *b)
{
	return a->type == b->type && strcmp(a->kind, b->kind) == 0 && strcmp(a->qualifier, b->qualifier) == 0 &&
	       strcmp(a->units[0], b->units[0]) == 0;
}

/* Add `track` to the chart that is like `wanted`, which is made if need be. False if there is no room for it. */
static bool add_track(struct charts *charts, struct chart wanted, struct track track)
{
	size_t i = 0;
	while (i < charts->list.count && !is_same_chart(&charts->list.items[i], &wanted))
		i++;
	if (i == MAX_CHARTS)
		return false;
	if (i == charts->list.count) {
		size_t known = find_kind(wanted.kind);
		wanted.title = known < KNOWN_KIND_COUNT ? known_kinds[known].title : wanted.kind;
		VECTOR_PUSH(charts->list, wanted);
	}
	track.order = charts->list.items[i].tracks.count;
	VECTOR_PUSH(charts->list.items[i].tracks, track);
	return true;
}

static bool add_spans(struct charts *charts, const struct span_series *series)
{
	struct chart chart = { .kind = series->kind.ptr, .qualifier = "", .units = { "ns" } };
	struct track by_total = { .spans = series, .rank = (double)series->totals.total_ns };
	struct track by_peak = { .spans = series, .rank = (double)series->totals.max_ns };
	if (!series->spans.count) {
		chart.type = CHART_BARS;
		chart.qualifier = ": min, mean and max";
		return add_track(charts, chart, by_total);
	}
	/* On one axis, the time spent in queues would flatten the work. */
	chart.qualifier = series->role == SPAN_WAITING ? ": waiting" : "";
	bool is_shown = add_track(charts, chart, by_peak);
	chart.type = CHART_LANES;
	chart.qualifier = ": lanes";
	return (series->role != SPAN_LATENCY && add_track(charts, chart, by_total)) || is_shown;
}

static bool is_drawn(const struct counter_series *counter)
{
	return !counter->is_hidden && counter->points.count;
}

static struct track counter_track(const struct counter_series *counter)
{
	struct track track = { .counter = counter, .rank = fmax(fabs(counter->min), fabs(counter->max)) };
	if (track_is_average(&track))
		track.rank = INFINITY;
	return track;
}

static bool has_counter(const struct trace *trace, const char *kind)
{
	for (size_t i = 0; i < trace->counters.count; i++)
		if (is_drawn(trace->counters.items[i]) && slice_is(trace->counters.items[i]->kind, kind))
			return true;
	return false;
}

static void add_rate_with_load(struct charts *charts, const struct trace *trace, const char *kind, const char *rate,
                               const char *load)
{
	if (!has_counter(trace, rate) || !has_counter(trace, load))
		return;
	struct chart chart = { .kind = kind, .qualifier = "", .units = { "fps", "percent" } };
	for (int axis = 0; axis < 2; axis++) {
		for (size_t i = 0; i < trace->counters.count; i++) {
			struct track track = counter_track(trace->counters.items[i]);
			track.on_right_axis = axis;
			if (!axis) /* many cores must not crowd out the rates */
				track.rank += 100;
			if (is_drawn(track.counter) && slice_is(track.counter->kind, axis ? load : rate))
				add_track(charts, chart, track);
		}
	}
}

static int compare_charts(const void *left, const void *right)
{
	const struct chart *a = left, *b = right;
	int order = (int)find_kind(a->kind) - (int)find_kind(b->kind);
	order = order ? order : strcmp(a->kind, b->kind);
	order = order ? order : (int)a->type - (int)b->type;
	order = order ? order : strcmp(a->qualifier, b->qualifier);
	order = order ? order : strcmp(a->units[0], b->units[0]);
	return order ? order : COMPARE(b->peak, a->peak);
}

/* The latest time that anything is drawn at; false if nothing has one. */
static bool find_end(const struct charts *charts, uint64_t *end_ns)
{
	bool has_any = false;
	for (const struct box_chart *chart = charts->boxes.list.items;
	     chart && chart < charts->boxes.list.items + charts->boxes.list.count; chart++) {
		for (size_t i = 0; i < chart->lanes.count; i++) {
			const struct lane *lane = chart->lanes.items[i].lane;
			for (size_t j = 0; j < lane->spans.count; j++, has_any = true)
				*end_ns = MAX_OF(*end_ns, span_end_ns(lane->spans.items[j].span));
		}
	}
	for (size_t i = 0; i < charts->list.count; i++) {
		const struct chart *chart = &charts->list.items[i];
		for (const struct track *track = chart->tracks.items;
		     track && track < chart->tracks.items + chart->tracks.count; track++) {
			for (size_t j = 0; j < track_length(track); j++, has_any = true)
				*end_ns = MAX_OF(*end_ns, track_point(track, j).time_ns);
			if (track->counter && track->counter->has_edge[1])
				*end_ns = MAX_OF(*end_ns, track->counter->edges[1].time_ns);
		}
	}
	return has_any;
}

void charts_set_time_axis(struct charts *charts)
{
	uint64_t end_ns = charts->origin_ns;
	if (!find_end(charts, &end_ns))
		return;
	struct time_range range = charts->range.given ? charts->range : (struct time_range){ .end_ns = UINT64_MAX };
	charts->from_ns = range.begin_ns;
	charts->to_ns = MIN_OF(end_ns - charts->origin_ns, range.end_ns);
	if (charts->to_ns <= charts->from_ns)
		charts->to_ns = range.end_ns == UINT64_MAX ? charts->from_ns + 1 : range.end_ns;
}

/* Beside a large counter, a small one would be a flat line. The small move to a chart at the end of the list. */
static void part_by_size(struct charts *charts, size_t index)
{
	struct chart *chart = &charts->list.items[index], small = *chart;
	if (!chart->tracks.items[0].counter || chart->units[1] || strcmp(chart->units[0], "percent") == 0)
		return;
	double least = INFINITY;
	for (size_t i = 0; i < chart->tracks.count; i++) {
		double rank = chart->tracks.items[i].rank;
		chart->peak = isfinite(rank) ? fmax(chart->peak, rank) : chart->peak;
		least = rank > 0 ? fmin(least, rank) : least;
	}
	if (least * SIZE_RATIO_MAX >= chart->peak || charts->list.count >= MAX_CHARTS + MAX_CHARTS_BY_SIZE)
		return;
	size_t count = chart->tracks.count;
	memset(&small.tracks, 0, sizeof(small.tracks));
	chart->tracks.count = 0;
	for (size_t i = 0; i < count; i++) {
		struct track track = chart->tracks.items[i];
		if (track.rank * SIZE_RATIO_MAX < chart->peak)
			VECTOR_PUSH(small.tracks, track);
		else
			chart->tracks.items[chart->tracks.count++] = track;
	}
	chart->is_by_size = small.is_by_size = true;
	VECTOR_PUSH(charts->list, small);
}

static void arrange(struct charts *charts)
{
	if (!charts->list.count)
		return;
	for (size_t i = 0; i < charts->list.count; i++)
		part_by_size(charts, i);
	qsort(charts->list.items, charts->list.count, sizeof(struct chart), compare_charts);
	for (size_t i = 0; i < charts->list.count; i++) {
		struct chart *chart = &charts->list.items[i];
		if (strlen(chart->units[0]) > MAX_TICK_UNIT) {
			chart->long_unit = chart->units[0];
			chart->units[0] = "";
		} else if (strcmp(chart->kind, "gpu-frequency") == 0 && strcmp(chart->units[0], "Hz") == 0) {
			chart->units[0] = QUANTITY_UP_TO_MHZ;
		}
	}
}

void charts_init(struct charts *charts, const struct trace *trace, struct time_range range)
{
	*charts = (struct charts){ .range = range, .origin_ns = trace->start_ns };
	box_charts_init(&charts->boxes, trace);
	for (size_t i = 0; i < trace->series.count; i++) {
		const struct span_series *series = trace->series.items[i];
		if (!series->is_hidden && series->totals.count)
			charts->tracks_left_out += !add_spans(charts, series);
	}
	for (size_t i = 0; i < trace->counters.count; i++) {
		const struct counter_series *counter = trace->counters.items[i];
		struct chart chart = { .kind = counter->kind.ptr, .qualifier = "", .units = { counter->unit } };
		if (is_drawn(counter))
			charts->tracks_left_out += !add_track(charts, chart, counter_track(counter));
	}
	add_rate_with_load(charts, trace, "framerate+cpuusage", "framerate", "cpuusage");
	add_rate_with_load(charts, trace, "perf-framerate+perf-cpu", "perf-framerate", "perf-cpu");
	arrange(charts);
}

void charts_release(struct charts *charts)
{
	for (size_t i = 0; i < charts->list.count; i++)
		mem_free(charts->list.items[i].tracks.items);
	mem_free(charts->list.items);
	box_charts_release(&charts->boxes);
}
