/* The way of a Chrome trace's duration events into stacks by self time, and into the timeline. */
#ifndef FG_COLLAPSE_JSON_CHROME_SLICES_H
#define FG_COLLAPSE_JSON_CHROME_SLICES_H

#include "collapse/json/chrome-events.h"

/* After chrome_events_pair. `shift_ns` is added to all times. Returns -1 after reporting. */
int chrome_slices_emit(const struct chrome_events *events, struct sink *sink, metric_id metric, uint64_t shift_ns);

#endif
