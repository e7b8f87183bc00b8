#include "machine/event-syntax.h"

static bool is_modifier(char c)
{
	return c && strchr("ukhIGHpPSDWebRX", c);
}

bool perf_event_is_clock(struct slice event)
{
	return slice_is(event, "cpu-clock") || slice_is(event, "task-clock") || slice_is(event, PERF_OFF_CPU_EVENT);
}

bool perf_event_is_tracepoint(struct slice name)
{
	struct slice group = slice_next_field(&name, ':'), tail = slice_next_field(&name, ':');
	return tail.len && !slice_all(tail, is_modifier) && !slice_find_byte(group, '/') && !slice_is(group, "mem") &&
	       !perf_event_is_clock(group);
}

/* Intel has cpu_core, cpu_atom and cpu_lowpower; Arm, such as armv8_pmuv3_0 and armv9_cortex_x2; and Apple, such as
 * apple_firestorm_pmu. */
bool perf_pmu_is_core_kind(struct slice pmu)
{
	return slice_starts_with(pmu, "cpu_") || slice_starts_with(pmu, "armv") || slice_starts_with(pmu, "apple_");
}

/* A term without a value names the event, unless it is one of these. */
static bool is_setting(struct slice term)
{
	static const char *const switches[] = {
		"inherit", "no-inherit", "overwrite", "no-overwrite", "percore", "aux-output",
		"time",    "edge",       "inv",       "any",          "pc",
	};
	for (size_t i = 0; i < ARRAY_LEN(switches); i++)
		if (slice_is(term, switches[i]))
			return true;
	return !term.len || slice_find_byte(term, '=');
}

/* The clock that a term of the PMU "software" names by its number, or nothing. */
static struct slice clock_of_code(struct slice term)
{
	if (!slice_eat(&term, "config="))
		return slice_from("");
	slice_eat(&term, "0x");
	return slice_from(slice_is(term, "0") ? "cpu-clock" : slice_is(term, "1") ? "task-clock" : "");
}

struct perf_event_parts perf_event_split(struct slice name)
{
	struct slice head = slice_next_field(&name, '/'), inside = slice_next_field(&name, '/');
	struct perf_event_parts parts = { .terms = slice_next_field(&inside, ':') };
	slice_eat(&name, ":");
	parts.modifiers = name.len ? name : inside; /* some versions of perf print PMU/EVENT:MODIFIERS/ */

	bool is_raw = false;
	struct slice clock = slice_from("");
	for (struct slice rest = parts.terms; rest.len;) {
		struct slice term = slice_next_field(&rest, ',');
		is_raw |= slice_starts_with(term, "event=") || slice_starts_with(term, "config=");
		if (!clock.len && slice_is(head, "software"))
			clock = clock_of_code(term);
		if (!parts.event.len && !is_setting(term))
			parts.event = term;
	}
	if (is_raw || parts.event.len) {
		parts.pmu = head;
		parts.event = is_raw ? clock : parts.event;
	} else {
		parts.event = slice_next_field(&head, ':');
		parts.modifiers = head.len ? head : parts.modifiers;
	}
	return parts;
}
