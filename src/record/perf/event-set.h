/* The perf events of one recording: the sampled event, and context switches for --off-cpu, on every CPU and for every
 * thread that is added. All write to one ring per CPU, but for the stacks of waits, which have a rationed one. */
#ifndef FG_RECORD_PERF_EVENT_SET_H
#define FG_RECORD_PERF_EVENT_SET_H

#include <linux/perf_event.h>

#include "perf/decoder.h"
#include "record/host.h"
#include "record/perf/event-names.h"
#include "record/perf/ring.h"
#include "record/sampler.h"

#define EVENT_SET_ALL_THREADS (-1)
/* Of EVENT_SOME_STACKS. A prime seldom falls in step with a program. */
#define EVENT_SWITCHES_FOR_STACK 61

/* The decoder's numbers. The last three give the registers of each wait, and the stacks of some and of each. */
enum { EVENT_SAMPLED, EVENT_PLACES, EVENT_SOME_STACKS, EVENT_EACH_STACK, EVENT_COUNT };

/* How every sample begins. */
struct sample_start {
	struct perf_event_header header;
	uint64_t id, ip;
	uint32_t pid, tid;
};

/* Starts zeroed but for `decoder`, which is told of each event. */
struct event_set {
	struct decoder *decoder;
	VECTOR(struct ring) rings; /* the rationed ones last */
	size_t cpu_count;
	struct id_list fds[EVENT_COUNT];
	struct perf_event_attr attrs[EVENT_COUNT];
	size_t attr_count;
	struct event_choice choice;
	bool kernel_is_refused, rate_was_lowered;
	bool can_be_watched; /* each sample wakes whoever polls its ring */
};

/* Make the rings and settle what the kernel allows. Returns -1 after reporting, or after appending to `refusal`. */
int event_set_prepare(struct event_set *set, const struct sampler_opts *opts, const struct target *target,
                      struct buffer *refusal, struct diag *diag);
void event_set_release(struct event_set *set);

/* Sample a thread and those that it starts: a command's from its exec, others at once. Returns 0 or an errno. */
int event_set_add(struct event_set *set, pid_t tid);
/* Turn one of the events on or off, in all threads. */
void event_set_switch(struct event_set *set, size_t event, bool is_on);
void event_set_stop(struct event_set *set);

/* The least time in which a ring can fill; 0 if there is no telling, as only a clock keeps a known rate. */
uint64_t event_set_fill_ns(const struct event_set *set);
/* Records that found a ring full, even if no later one has said so; 0 before Linux 6.0. */
uint64_t event_set_lost(const struct event_set *set);

#endif
