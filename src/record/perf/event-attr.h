/* What perf_event_open is asked for. */
#ifndef FG_RECORD_PERF_EVENT_ATTR_H
#define FG_RECORD_PERF_EVENT_ATTR_H

#include <linux/perf_event.h>

#include "record/perf/event-names.h"
#include "record/target.h"

/* An event that any user with perf events may open, and that does nothing. */
struct perf_event_attr event_attr_idle(void);
/* With a frequency of 0, which is not for clocks, every event is a sample. */
struct perf_event_attr event_attr_sampled(const struct event_choice *choice, unsigned frequency_hz,
                                          const struct target *target);
/* Have each sample bring the registers and a copy of the stack, as large as suits the ring. */
void event_attr_add_snapshots(struct perf_event_attr *attr, size_t ring_size);
/* One context switch in `period`, with the same stacks as the sampled event `attr`. */
struct perf_event_attr event_attr_wait_stacks(struct perf_event_attr attr, uint64_t period);
/* Every one, with only a few registers. */
struct perf_event_attr event_attr_wait_places(struct perf_event_attr sampled);

/* Returns a descriptor, or -1 with errno set. */
int event_attr_open(const struct perf_event_attr *attr, pid_t tid, int cpu);
/* Whether the kernel accepts the event, without running it. Returns 0 or an errno. */
int event_attr_try(struct perf_event_attr attr, pid_t tid, int cpu);

#endif
