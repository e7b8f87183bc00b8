/* The duration events of a Chrome trace, and their way into stacks by self time. */
#ifndef FG_COLLAPSE_JSON_CHROME_SLICES_H
#define FG_COLLAPSE_JSON_CHROME_SLICES_H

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

/* Reorders and changes the list. Returns -1 after reporting. */
int chrome_emit(struct chrome_events *events, struct sink *sink);

#endif
