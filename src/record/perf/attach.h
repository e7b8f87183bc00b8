/* Putting perf events on a target, and telling the machine what was there before them. */
#ifndef FG_RECORD_PERF_ATTACH_H
#define FG_RECORD_PERF_ATTACH_H

#include "record/perf/feed.h"

/* Returns -1 after reporting, or after appending to `refusal`. */
int perf_attach(struct perf_feed *feed, const struct target *target, struct buffer *refusal, struct diag *diag);

/* Start a wait for each thread of the target that is blocked already, since no context switch will announce it.
 * Returns -1 when the machine's consumer has failed. */
int perf_attach_waits(struct perf_feed *feed, const struct target *target, const char *event);

#endif
