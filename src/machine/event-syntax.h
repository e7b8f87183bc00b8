/* The parts of an event's name, as perf prints it. */
#ifndef FG_MACHINE_EVENT_SYNTAX_H
#define FG_MACHINE_EVENT_SYNTAX_H

#include "base/slice.h"

#define PERF_OFF_CPU_EVENT "offcpu-time"

/* EVENT:MODIFIERS, EVENT/TERMS/MODIFIERS or PMU/TERMS/MODIFIERS. Any part may be empty. */
struct perf_event_parts {
	struct slice pmu;   /* the counting unit: "cpu", "software", "armv8_cortex_a76" */
	struct slice terms; /* under a PMU, with the event among them: "mem-loads,ldlat=30" */
	struct slice event; /* empty for a raw code other than a clock's */
	struct slice modifiers;
};

/* For a name that is not a tracepoint's. */
struct perf_event_parts perf_event_split(struct slice name);

/* GROUP:NAME, as opposed to EVENT:MODIFIERS and the breakpoint mem:ADDRESS. */
bool perf_event_is_tracepoint(struct slice name);

/* Whether the periods of the `event` part are nanoseconds. */
bool perf_event_is_clock(struct slice event);

/* Whether it counts for the cores of one kind, on a processor that may have several. */
bool perf_pmu_is_core_kind(struct slice pmu);

#endif
