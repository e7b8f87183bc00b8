/* The time that threads spend on and off their CPUs, from the kernel's records of switches.
 *
 * Each switch gives two small records. While switches are few, each gives its stack too, and otherwise one in so many
 * does, and the others their registers; when they are very many, not even those. A thread that is found still waiting
 * without a stack has it read from outside, which makes sure of the long waits. */
#ifndef FG_RECORD_PERF_WAITS_H
#define FG_RECORD_PERF_WAITS_H

#include "base/clock.h"
#include "record/perf/feed.h"

/* How often waits_peek is to be called. */
#define WAITS_LOOK_NS (5 * NS_PER_MS)

struct waits;

/* It listens to the prepared feed's decoder, and borrows the name. */
struct waits *waits_new(struct perf_feed *feed, const char *event);
void waits_free(struct waits *waits);

/* These return -1 when the machine's consumer has failed. */

/* Start a wait for each thread of these processes and their descendants that is blocked already. */
int waits_attach(struct waits *waits, const struct id_list *pids);
/* Right after the feed was pumped: read some of the missing stacks. */
int waits_peek(struct waits *waits);
/* Ten times a second: pass on the waits that have ended. */
int waits_settle(struct waits *waits);
/* After the last record: end all at that time. */
int waits_close(struct waits *waits, uint64_t end_ns);

#endif
