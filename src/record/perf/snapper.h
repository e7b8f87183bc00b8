/* The snapshots of a runtime's frames, for records as they leave the rings. */
#ifndef FG_RECORD_PERF_SNAPPER_H
#define FG_RECORD_PERF_SNAPPER_H

#include "machine/runtimes/snapshots.h"
#include "perf/sample.h"
#include "record/perf/event-set.h"

/* It starts zeroed, and does nothing until it has `snapshots`. */
struct snapper {
	struct snapshots *snapshots;
	struct sample_room room;
};

void snapper_release(struct snapper *snapper);

/* Take note of any record, and for a sample append its snapshot if it needs one. */
void snapper_take(struct snapper *snapper, const struct event_set *events, struct slice bytes, struct buffer *snapshot);

#endif
