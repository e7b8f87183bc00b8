/* The half of the model that is not a call tree: how long named things took, and values over time. A zeroed trace is
 * empty. */
#ifndef FG_MODEL_TRACE_H
#define FG_MODEL_TRACE_H

#include "base/buffer.h"
#include "base/strtab.h"

/* In the name of a latency, between where it starts and where it ends. */
#define TRACE_PATH_ARROW " -> "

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

enum span_role {
	SPAN_WORK,
	SPAN_WAITING, /* in a queue */
	SPAN_LATENCY, /* a delay or a gap, which overlaps the work */
};

/* All spans of one kind and name. */
struct span_series {
	struct slice kind, name; /* each is followed by a NUL */
	struct span_totals totals;
	VECTOR(struct duration_count) durations; /* in no order; percentiles are known only if these cover all spans */
	VECTOR(struct span) spans;               /* only on a timeline, and only if the input has their times */
	enum span_role role;
	bool is_hidden; /* from plots */
};

struct counter_point {
	uint64_t time_ns;
	double value;
};

/* One value over time. Counters of one kind share a unit, and a chart. */
struct counter_series {
	struct slice kind, name; /* each is followed by a NUL */
	const char *unit;        /* "ns", "bytes", "bit/s", "percent", "fps" or "buffers" */
	uint64_t samples;
	double min, max, sum;
	/* For the level of a queue: how many samples found it at any of its limits, or empty. */
	bool is_queue_level;
	uint64_t full_samples, empty_samples;
	VECTOR(struct counter_point) points; /* only on a timeline */
	bool is_hidden;
};

struct trace {
	struct strtab keys; /* numbered as `series` is */
	VECTOR(struct span_series *) series;
	struct strtab counter_keys;
	VECTOR(struct counter_series *) counters;
	struct buffer scratch;
};

void trace_release(struct trace *trace);

/* The series, added if it is new. It lasts as long as the trace. `kind` is "scope", "slice" or a tracer's name. */
struct span_series *trace_series(struct trace *trace, const char *kind, struct slice name);

/* The same for a counter. `unit` must outlive the trace. */
struct counter_series *trace_counter(struct trace *trace, const char *kind, struct slice name, const char *unit);
void counter_series_add(struct counter_series *counter, double value);

/* "KIND NAME", followed by a NUL, in place of what `label` held. */
struct slice trace_label(struct buffer *label, struct slice kind, struct slice name);

/* Put each series' spans and points in time order. */
void trace_sort(struct trace *trace);

/* Returns false, having added nothing, if a sum would pass 2^64 - 1. */
bool span_series_add(struct span_series *series, struct span_totals totals);

/* The durations that each of the `count` percentages of the spans do not exceed (nearest rank). The percentages must
 * rise. Returns false if they are not known. It sorts `durations`. */
bool span_series_percentiles(struct span_series *series, const unsigned *percents, uint64_t *durations_ns,
                             size_t count);

#endif
