/* The events of a capture as metrics, since their counts cannot be added up. Some belong together: a counter on each
 * kind of core is one metric, and the tracepoints of `perf record -e 'syscalls:*'` also have a sum. The first is the
 * usual one. fg-record's own come in families, whose members are offered together, even those without a sample. */
#ifndef FG_MACHINE_EVENTS_H
#define FG_MACHINE_EVENTS_H

#include "model/sink.h"

/* The line that starts fg-record's text when that has waits. */
#define PERF_WAITS_COMMENT "# fg-record --off-cpu"

/* Samples that are weighed together. */
struct perf_group {
	bool is_usual;
	bool has_unit;  /* it has been stated, in `input` */
	unsigned input; /* in which it was last offered to the sink, or 0 */
	metric_id metric;
};

struct perf_event {
	uint64_t samples;
	bool is_wanted; /* by --event-filter */
	bool is_summed; /* it counts in `sum` too */
	enum perf_family { FAMILY_NONE, FAMILY_WAITS, FAMILY_HEAP } family;
	uint32_t group;
	uint64_t least_period; /* a smaller one only says that there was a sample */
	struct slice unit;     /* what its periods count */
};

/* Starts zeroed but for the first two. */
struct perf_events {
	struct sink *sink;
	const char *wanted; /* NULL: all */
	struct strtab names, group_names;
	VECTOR(struct perf_event) seen;   /* parallel to `names` */
	VECTOR(struct perf_group) groups; /* and to `group_names` */
	struct perf_group sum;
	struct perf_group parts[2]; /* of wall time: on a CPU, and waiting */
	unsigned family_input;      /* in which a family was last offered */
	uint32_t latest;
	bool has_usual, has_shown, is_of_simpleperf;
	bool has_waits; /* a clock's samples are wall time; to be set before the first */
};

/* Where a sample goes: to its own metric, and to a second, by whether it is a wait. Any may be SINK_NO_METRIC. */
struct perf_metrics {
	metric_id own, second[2];
};

void perf_events_release(struct perf_events *events);

/* Count a sample of the event, whose name may be empty, as a record. `period` is 0 if it counts as one. Returns -1
 * after reporting. */
int perf_events_count(struct perf_events *events, struct slice name, uint64_t period, struct perf_metrics *metrics);

/* Say which event is shown, if there are others and nobody chose, or that --event-filter matched nothing. */
void perf_events_report(const struct perf_events *events);

#endif
