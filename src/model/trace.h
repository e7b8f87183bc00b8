/* The half of the model that is not a call tree: how long named things took, and values over time. A zeroed trace is
 * empty. */
#ifndef FG_MODEL_TRACE_H
#define FG_MODEL_TRACE_H

#include "base/buffer.h"
#include "base/strtab.h"

/* In the name of a latency, between where it starts and where it ends. */
#define TRACE_PATH_ARROW " -> "

/* The kinds of counter that tell the GPU's state: in Hz, and in percent of the window that ends at the point. In a
 * trace that is no timeline they keep all of their points, whatever --time-range says. */
#define GPU_FREQUENCY_KIND "gpu-frequency"
#define GPU_BUSY_KIND "gpu-busy"
#define CPU_FREQUENCY_KIND "cpu-frequency"
#define HEAP_KIND "heap"

struct span_totals {
	uint64_t count, total_ns, min_ns, max_ns;
};

/* `count` spans took about this long. */
struct duration_count {
	uint64_t duration_ns, count;
};

struct span {
	uint64_t start_ns, duration_ns;
};

static inline uint64_t span_end_ns(struct span span)
{
	return span.start_ns + MIN_OF(span.duration_ns, UINT64_MAX - span.start_ns);
}

static inline uint64_t span_overlap_ns(struct span a, struct span b)
{
	uint64_t start_ns = MAX_OF(a.start_ns, b.start_ns), end_ns = MIN_OF(span_end_ns(a), span_end_ns(b));
	return end_ns > start_ns ? end_ns - start_ns : 0;
}

enum span_role {
	SPAN_WORK,
	SPAN_WAITING, /* in a queue */
	SPAN_LATENCY, /* a delay or a gap, which overlaps the work */
	SPAN_ON_TIME, /* a frame */
	SPAN_LATE,
};

/* All spans of one kind and name. */
struct span_series {
	struct slice kind, name; /* each is followed by a NUL */
	struct span_totals totals;
	uint64_t nested_ns; /* the part of the total that is known to lie inside another span of the series */
	VECTOR(struct duration_count) durations; /* in no order; percentiles are known only if these cover all spans */
	VECTOR(struct span) spans;               /* only on a timeline, and only if the input has their times */
	enum span_role role;
	bool is_hidden; /* from plots */
};

struct counter_point {
	uint64_t time_ns;
	double value;
};

/* What a counter's value says of the times between its points. */
enum counter_shape {
	COUNTER_SAMPLED,
	COUNTER_STEPPED,  /* it holds until the next point */
	COUNTER_HELD,     /* and the last to the end, since only changes are reported */
	COUNTER_COVERING, /* it is the mean since the point before, or over COUNTER_COVERS_MAX_NS */
};

/* The GPU's driver reports its busy time at least about once a second while it is awake. */
#define COUNTER_COVERS_MAX_NS UINT64_C(2000000000)

/* One value over time. Counters of one kind and unit share a chart. */
struct counter_series {
	struct slice kind, name; /* each is followed by a NUL */
	const char *unit;        /* such as "ns", "bytes", "bit/s", "Hz" or "percent"; may be empty */
	uint32_t index;          /* in `trace.counters` */
	uint64_t samples;
	double min, max, sum;
	/* For the level of a queue: how many samples found it at any of its limits, or empty. */
	bool is_queue_level;
	uint64_t full_samples, empty_samples;
	VECTOR(struct counter_point) points; /* only on a timeline */
	struct counter_point edges[2];       /* the nearest points before and after --time-range */
	bool has_edge[2];
	bool looks_back; /* each value is of the time since the point before */
	int64_t pid;     /* of the process that it belongs to; 0 if none */
	bool is_hidden;  /* from plots and tables */
};

struct lane_span {
	struct span span;
	uint32_t label; /* in `trace.labels` */
	enum span_role role : 8;
	unsigned note : 24; /* in `trace.notes`, plus one; 0 if there is no more to say */
};

/* Differently named spans that belong on one row, such as the batches of a GPU context. They may nest or overlap. */
struct lane {
	struct slice kind, name;        /* the group of lanes, and this one; each is followed by a NUL */
	VECTOR(struct lane_span) spans; /* once sorted: by start, and the longer first */
	struct slice process, thread;   /* of a thread's lane; else empty. Each is followed by a NUL. */
	int64_t pid, tid;               /* unknown unless above 0 */
	bool is_main;                   /* the process's main thread */
	bool is_hidden;
	bool is_in_text; /* an ftrace text's own markers already show it */
};

struct trace {
	struct strtab keys; /* numbered as `series` is */
	VECTOR(struct span_series *) series;
	struct strtab counter_keys;
	VECTOR(struct counter_series *) counters;
	struct strtab lane_keys, labels, notes;
	VECTOR(struct lane *) lanes; /* only on a timeline */
	struct buffer source_text;   /* only on request */
	struct buffer scratch;
	uint64_t start_ns; /* where --time-range counts from; with several inputs, the earliest */
	bool has_start;
	/* The most names of slices that differ only in their numbers, and one of those. */
	size_t numbered_count;
	struct buffer numbered_example;
};

void trace_release(struct trace *trace);

/* The series, added if it is new. It lasts as long as the trace. `kind` is "scope", "slice" or a tracer's name. */
struct span_series *trace_series(struct trace *trace, const char *kind, struct slice name);

/* The same for a counter. `unit` must outlive the trace. */
struct counter_series *trace_counter(struct trace *trace, const char *kind, struct slice name, const char *unit);
void counter_series_add(struct counter_series *counter, double value);
enum counter_shape counter_series_shape(const struct counter_series *counter);
/* Add to its points those outside --time-range that say something of the time within. */
void counter_series_take_edges(struct counter_series *counter);
/* For formats in which a value holds from its point on: move each to where it starts to hold, but not before
 * `start_ns`. */
void counter_series_look_forward(struct counter_series *counter, uint64_t start_ns);

/* And for a lane. */
struct lane *trace_lane(struct trace *trace, const char *kind, struct slice name);
void trace_set_process(struct trace *trace, struct lane *lane, struct slice process, int64_t pid, bool is_main);
void trace_set_thread(struct trace *trace, struct lane *lane, struct slice thread, int64_t tid);
/* For a lane_span. */
unsigned trace_note(struct trace *trace, struct slice text);
void trace_add_to_lane(struct trace *trace, struct lane *lane, struct span span, struct slice label,
                       enum span_role role);

/* "KIND NAME", followed by a NUL, in place of what `label` held. */
struct slice trace_label(struct buffer *label, struct slice kind, struct slice name);

/* Give each span the name that `rename` returns, which need last only until its next call. Series merge. */
typedef struct slice trace_renamer(void *context, struct slice name);
void trace_rename(struct trace *trace, trace_renamer *rename, void *context);

/* Put the spans and points of each series and lane in time order. */
void trace_sort(struct trace *trace);

/* Returns false, having added nothing, if a sum would pass 2^64 - 1. */
bool span_series_add(struct span_series *series, struct span_totals totals);

/* The durations that each of the `count` percentages of the spans do not exceed (nearest rank). The percentages must
 * rise. Returns false if they are not known. It sorts `durations`. */
bool span_series_percentiles(struct span_series *series, const unsigned *percents, uint64_t *durations_ns,
                             size_t count);

#endif
