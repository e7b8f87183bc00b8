/* The choice of one event among those of a capture, since their counts cannot be added up. */
#ifndef FG_MACHINE_EVENTS_H
#define FG_MACHINE_EVENTS_H

#include "base/buffer.h"
#include "base/diag.h"
#include "base/strtab.h"

struct perf_event {
	uint64_t samples;
	bool is_kept;
	uint64_t least_period; /* a smaller one only says that there was a sample */
	struct slice unit;     /* what its periods count */
};

/* Starts zeroed but for `filter`. */
struct perf_events {
	const char *filter; /* NULL: the first event seen */
	struct strtab names;
	VECTOR(struct perf_event) seen; /* parallel to `names` */
	uint32_t latest;
	bool has_chosen;
	bool has_rivals; /* an event was left out only because another came first */
	struct buffer chosen_group, group;
};

void perf_events_release(struct perf_events *events);

/* Count a sample of the event. The result lasts until the next call. */
const struct perf_event *perf_events_count(struct perf_events *events, struct slice name);

/* Say which event was used, if others were left out unasked, or that --event-filter matched nothing. */
void perf_events_report(const struct perf_events *events, struct diag *diag);

#endif
