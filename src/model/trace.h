/* The half of the model that is not a call tree: how long named things took. A zeroed trace is empty. */
#ifndef FG_MODEL_TRACE_H
#define FG_MODEL_TRACE_H

#include "base/mem.h"
#include "base/strtab.h"

struct span_totals {
	uint64_t count, total_ns, min_ns, max_ns;
};

/* `count` spans took about this long. */
struct duration_count {
	uint64_t duration_ns, count;
};

/* All spans of one kind and name. */
struct span_series {
	struct slice kind, name; /* each is followed by a NUL */
	struct span_totals totals;
	VECTOR(struct duration_count) durations; /* in no order; percentiles are known only if these cover all spans */
};

struct trace {
	struct strtab keys; /* numbered as `series` is */
	VECTOR(struct span_series *) series;
};

void trace_release(struct trace *trace);

/* The series, added if it is new. It lasts as long as the trace. `kind` is "scope", "slice" or a tracer's name. */
struct span_series *trace_series(struct trace *trace, const char *kind, struct slice name);

/* Returns false, having added nothing, if a sum would pass 2^64 - 1. */
bool span_series_add(struct span_series *series, struct span_totals totals);

/* The durations that each of the `count` percentages of the spans do not exceed (nearest rank). The percentages must
 * rise. Returns false if they are not known. It sorts `durations`. */
bool span_series_percentiles(struct span_series *series, const unsigned *percents, uint64_t *durations_ns,
                             size_t count);

#endif
