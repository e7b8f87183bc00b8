/* Putting perf events on a target, and telling the machine what was there before them. */
#ifndef FG_RECORD_PERF_ATTACH_H
#define FG_RECORD_PERF_ATTACH_H

#include "record/perf/feed.h"

/* Returns -1 after reporting, or after appending to `refusal`. */
int perf_attach(struct perf_feed *feed, const struct target *target, struct buffer *refusal, struct diag *diag);

#endif
