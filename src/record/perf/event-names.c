#include "record/perf/event-names.h"

#include <linux/perf_event.h>
#include <stdio.h>

#include "base/compiler.h"
#include "record/perf/tracepoints.h"

#define SOFTWARE(event) .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_##event
#define HARDWARE(event) .type = PERF_TYPE_HARDWARE, .config = PERF_COUNT_HW_##event
#define CACHE(cache, operation, result)                                                                                \
	.type = PERF_TYPE_HW_CACHE, .config = PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_##operation << 8 |  \
	                                      PERF_COUNT_HW_CACHE_RESULT_##result << 16

static const struct named_event {
	const char *name, *alias;
	struct event_choice choice;
} events[] = {
	{ "cpu-clock", NULL, { SOFTWARE(CPU_CLOCK), .is_clock = true } },
	{ "task-clock", NULL, { SOFTWARE(TASK_CLOCK), .is_clock = true } },
	{ "page-faults", "faults", { SOFTWARE(PAGE_FAULTS) } },
	{ "minor-faults", NULL, { SOFTWARE(PAGE_FAULTS_MIN) } },
	{ "major-faults", NULL, { SOFTWARE(PAGE_FAULTS_MAJ) } },
	{ "context-switches", "cs", { SOFTWARE(CONTEXT_SWITCHES), .needs_kernel = true } },
	{ "cpu-migrations", "migrations", { SOFTWARE(CPU_MIGRATIONS), .needs_kernel = true } },
	{ "alignment-faults", NULL, { SOFTWARE(ALIGNMENT_FAULTS) } },
	{ "emulation-faults", NULL, { SOFTWARE(EMULATION_FAULTS) } },
	{ "cycles", "cpu-cycles", { HARDWARE(CPU_CYCLES) } },
	{ "instructions", NULL, { HARDWARE(INSTRUCTIONS) } },
	{ "cache-references", NULL, { HARDWARE(CACHE_REFERENCES) } },
	{ "cache-misses", NULL, { HARDWARE(CACHE_MISSES) } },
	{ "branches", "branch-instructions", { HARDWARE(BRANCH_INSTRUCTIONS) } },
	{ "branch-misses", NULL, { HARDWARE(BRANCH_MISSES) } },
	{ "bus-cycles", NULL, { HARDWARE(BUS_CYCLES) } },
	{ "ref-cycles", NULL, { HARDWARE(REF_CPU_CYCLES) } },
	{ "stalled-cycles-frontend", "idle-cycles-frontend", { HARDWARE(STALLED_CYCLES_FRONTEND) } },
	{ "stalled-cycles-backend", "idle-cycles-backend", { HARDWARE(STALLED_CYCLES_BACKEND) } },
	{ "L1-dcache-loads", NULL, { CACHE(L1D, READ, ACCESS) } },
	{ "L1-dcache-load-misses", NULL, { CACHE(L1D, READ, MISS) } },
	{ "L1-icache-load-misses", NULL, { CACHE(L1I, READ, MISS) } },
	{ "LLC-loads", NULL, { CACHE(LL, READ, ACCESS) } },
	{ "LLC-load-misses", NULL, { CACHE(LL, READ, MISS) } },
	{ "LLC-store-misses", NULL, { CACHE(LL, WRITE, MISS) } },
	{ "dTLB-load-misses", NULL, { CACHE(DTLB, READ, MISS) } },
	{ "iTLB-load-misses", NULL, { CACHE(ITLB, READ, MISS) } },
};

static bool apply_modifiers(struct event_choice *choice, const char *modifiers)
{
	if (!*modifiers) {
		choice->user = choice->kernel = true;
		return true;
	}
	modifiers++;
	choice->user = strchr(modifiers, 'u') != NULL;
	choice->kernel = strchr(modifiers, 'k') != NULL;
	choice->needs_kernel = choice->kernel;
	return *modifiers && strspn(modifiers, "uk") == strlen(modifiers);
}

bool perf_event_name_parse(const char *name, struct event_choice *choice)
{
	struct slice base = { name, strcspn(name, ":") };

	for (size_t i = 0; i < ARRAY_LEN(events); i++) {
		if (slice_is(base, events[i].name) || (events[i].alias && slice_is(base, events[i].alias))) {
			*choice = events[i].choice;
			choice->has_bursts = choice->type == PERF_TYPE_SOFTWARE && !choice->is_clock;
			return apply_modifiers(choice, slice_end(base));
		}
	}
	*choice = (struct event_choice){ PERF_TYPE_TRACEPOINT, .has_bursts = true, .user = true, .kernel = true,
		                         .needs_kernel = true };
	return tracepoint_is_name(slice_from(name));
}

bool perf_event_name_is_known(const char *name)
{
	struct event_choice choice;

	return perf_event_name_parse(name, &choice);
}

const char *perf_event_names(void)
{
	static char list[ARRAY_LEN(events) * 32];
	size_t len = 0;

	for (size_t i = 0; i < ARRAY_LEN(events) && len < sizeof(list); i++)
		len += (size_t)snprintf(list + len, sizeof(list) - len, "%s%s", i ? ", " : "", events[i].name);
	return list;
}
