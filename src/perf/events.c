#include "perf/events.h"

#include <inttypes.h>

#include "model/profile.h"

#define LISTED_MAX 8

void perf_events_release(struct perf_events *events)
{
	strtab_release(&events->names);
	mem_free(events->seen.items);
	buffer_release(&events->first_group);
	buffer_release(&events->scratch);
}

static bool is_modifier(char c)
{
	return c && strchr("ukhIGHpPSDWebR", c);
}

bool perf_event_is_tracepoint(struct slice name)
{
	struct slice group = slice_next_field(&name, ':'), tail = slice_next_field(&name, ':');
	return tail.len && !slice_all(tail, is_modifier) && !slice_find_byte(group, '/') && !slice_is(group, "mem");
}

/* A hybrid processor has one counter for each kind of core. This leaves "cycles/u" of "cpu_atom/cycles/u". */
static bool eat_core_kind(struct slice *name)
{
	return slice_eat(name, "cpu_core/") || slice_eat(name, "cpu_atom/") || slice_eat(name, "cpu_lowpower/");
}

/* The name as a processor with one kind of core would have it. */
static struct slice uniform_name(struct buffer *text, struct slice name)
{
	if (!eat_core_kind(&name))
		return name;
	text->len = 0;
	buffer_add(text, slice_next_field(&name, '/'));
	slice_eat(&name, ":");
	if (name.len)
		buffer_add_byte(text, ':');
	buffer_add(text, name);
	return buffer_slice(text);
}

static bool should_keep(struct perf_events *events, struct slice name)
{
	struct slice uniform = uniform_name(&events->scratch, name);
	if (events->filter)
		return slice_is(name, events->filter) || slice_is(uniform, events->filter);

	/* `perf record -e 'syscalls:*'` is one profile, so all tracepoints form a group, which has no name. */
	struct slice group = perf_event_is_tracepoint(name) ? slice_from("") : uniform;
	if (!events->seen.count)
		buffer_add(&events->first_group, group);
	return slice_equal(group, buffer_slice(&events->first_group));
}

static struct slice unit_of(struct slice name)
{
	if (perf_event_is_tracepoint(name))
		return slice_from("events");
	if (!eat_core_kind(&name))
		slice_eat(&name, "cpu/");
	struct slice base = slice_next_field(&name, ':'), rest = base;
	struct slice head = slice_next_field(&rest, '/');
	if (slice_is(head, "cpu-clock") || slice_is(head, "task-clock"))
		return slice_from(PROFILE_UNIT_NS);
	return head.len && !slice_find_byte(head, '=') ? head : slice_from("events");
}

static COLD void add_event(struct perf_events *events, struct slice name)
{
	struct perf_event event = { .is_kept = should_keep(events, name), .unit = unit_of(name) };
	event.is_time = slice_is(event.unit, PROFILE_UNIT_NS);
	VECTOR_PUSH(events->seen, event);
}

const struct perf_event *perf_events_count(struct perf_events *events, struct slice name)
{
	if (!events->seen.count || !slice_equal(name, strtab_get(&events->names, events->latest))) {
		events->latest = strtab_intern(&events->names, name);
		if (events->latest == events->seen.count)
			add_event(events, strtab_get(&events->names, events->latest));
	}
	events->seen.items[events->latest].samples++;
	return &events->seen.items[events->latest];
}

/* Returns how many events are, or are not, kept. */
static size_t list_events(struct buffer *list, const struct perf_events *events, bool kept)
{
	size_t count = 0;
	for (uint32_t id = 0; id < events->seen.count; id++) {
		const struct perf_event *event = &events->seen.items[id];
		if (event->is_kept == kept && ++count <= LISTED_MAX)
			buffer_printf(list, "%s%s (%" PRIu64 " sample%s)", count > 1 ? ", " : "",
			              DIAG_EXCERPT(strtab_get(&events->names, id)), event->samples,
			              event->samples == 1 ? "" : "s");
	}
	if (count > LISTED_MAX)
		buffer_printf(list, " and %zu more", count - LISTED_MAX);
	return count;
}

void perf_events_report(const struct perf_events *events, struct diag *diag)
{
	CLEANUP(buffer_release) struct buffer kept = { 0 };
	CLEANUP(buffer_release) struct buffer dropped = { 0 };
	if (strtab_find(&events->names, slice_from("sched:sched_switch")) != STRTAB_NONE)
		diag_note(diag, "scheduler events are only counted; for time off the CPU, read the text of perf script "
		                "with --from perf-sched");
	if (!list_events(&dropped, events, false))
		return;
	if (!list_events(&kept, events, true))
		diag_warn(diag, "no sample is of the event '%s'; the capture has %s", events->filter,
		          buffer_string(&dropped));
	else if (!events->filter)
		diag_warn(diag, "using the event %s and leaving out %s; pick another with --event-filter=EVENT",
		          buffer_string(&kept), buffer_string(&dropped));
}
