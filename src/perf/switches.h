/* Context-switch samples, held for the moment until the next record says whether the thread blocked or was preempted.
 * It starts zeroed. */
#ifndef FG_PERF_SWITCHES_H
#define FG_PERF_SWITCHES_H

#include "base/buffer.h"
#include "perf/record.h"

#define SWITCHES_EXITS_KEPT 256

struct switches {
	VECTOR(struct held_switch) held; /* about one for each processor */
	pid_t exited[SWITCHES_EXITS_KEPT];
	size_t exit_count;
};

void switches_release(struct switches *switches);

/* Keep a copy of the sample, unless it is of the idle task or of a thread that has exited: these wait for nothing. */
void switches_hold(struct switches *switches, const struct record *sample);
/* Remove the thread's sample and return it, or NULL. It lasts until the next is held. */
const struct record *switches_take(struct switches *switches, pid_t tid);

void switches_note_start(struct switches *switches, pid_t tid);
void switches_note_exit(struct switches *switches, pid_t tid);

#endif
