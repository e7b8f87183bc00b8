/* The names of the events that can be sampled, as perf spells them: NAME, NAME:u for user code, NAME:k for the kernel.
 * A tracepoint's `config` is left to be looked up. */
#ifndef FG_RECORD_PERF_EVENT_NAMES_H
#define FG_RECORD_PERF_EVENT_NAMES_H

#include <stdbool.h>
#include <stdint.h>

struct event_choice {
	uint32_t type; /* as in perf_event_attr */
	uint64_t config;
	bool is_clock;     /* it counts nanoseconds */
	bool has_bursts;   /* it counts the kernel's doings, such as page faults */
	bool user, kernel; /* where it is wanted */
	bool needs_kernel; /* asked for by name, or the event happens nowhere else */
};

/* Returns false for an unknown name or modifier. */
bool perf_event_name_parse(const char *name, struct event_choice *choice);
bool perf_event_name_is_known(const char *name);

/* "cpu-clock, task-clock, ...", without aliases. */
const char *perf_event_names(void);

#endif
