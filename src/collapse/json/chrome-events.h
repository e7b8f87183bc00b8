/* The duration events of a Chrome trace, and the names of its threads. */
#ifndef FG_COLLAPSE_JSON_CHROME_EVENTS_H
#define FG_COLLAPSE_JSON_CHROME_EVENTS_H

#include "base/intmap.h"
#include "model/sink.h"

struct chrome_event {
	int64_t start_ns, end_ns;
	int64_t order;         /* of two events with the same times, the lower is the outer */
	uint32_t thread, name; /* in `names`; a thread is "PID/TID", and a missing name STRTAB_NONE */
	char phase;            /* 'X', 'B' or 'E' */
};

struct chrome_events {
	struct strtab names;
	struct intmap thread_names, process_names; /* by "PID/TID" or "PID"; in `names`, plus one */
	VECTOR(struct chrome_event) list;
};

void chrome_events_release(struct chrome_events *events);

struct chrome_misfits {
	size_t unpaired;
	size_t crossed; /* 'E' events that close an inner event, but name an outer one */
};

/* Give each 'B' its end, and sort the list by thread and start, outer events first. */
struct chrome_misfits chrome_events_pair(struct chrome_events *events);

thread_id chrome_events_thread(const struct chrome_events *events, struct sink *sink, uint32_t thread);

#endif
