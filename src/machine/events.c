#include "machine/events.h"

#include <inttypes.h>

#include "machine/event-syntax.h"
#include "model/profile.h"

#define LISTED_MAX 8

void perf_events_release(struct perf_events *events)
{
	strtab_release(&events->names);
	mem_free(events->seen.items);
	buffer_release(&events->chosen_group);
	buffer_release(&events->group);
}

/* Append "cycles:u" for "cpu_atom/cycles/u". */
static void add_without_pmu(struct buffer *text, const struct perf_event_parts *parts)
{
	buffer_add(text, parts->terms);
	if (parts->modifiers.len)
		buffer_add_byte(text, ':');
	buffer_add(text, parts->modifiers);
}

/* Whether the modifier leaves what is counted as it is. The others choose user mode, the kernel, guests and so on. */
static bool keeps_scope(char modifier)
{
	return !strchr("ukhIG", modifier);
}

/* A name with a PMU may be asked for without it, and then also without terms and modifiers such as its precision. */
static bool is_called(const char *filter, struct slice name, const struct perf_event_parts *parts)
{
	if (slice_is(name, filter) || !parts->pmu.len)
		return slice_is(name, filter);
	CLEANUP(buffer_release) struct buffer short_name = { 0 };
	add_without_pmu(&short_name, parts);
	return slice_is(buffer_slice(&short_name), filter) ||
	       (slice_is(parts->event, filter) && (!parts->modifiers.len || slice_all(parts->modifiers, keeps_scope)));
}

/* The events of one group add up to one profile: a counter on each kind of core, or the tracepoints of
 * `perf record -e 'syscalls:*'`, whose group has no name. The first group that is offered is chosen. */
static bool offer_group(struct perf_events *events, struct slice name, const struct perf_event_parts *parts,
                        bool is_tracepoint)
{
	struct buffer *group = &events->group;
	group->len = 0;
	if (perf_pmu_is_core_kind(parts->pmu))
		add_without_pmu(group, parts);
	else if (!is_tracepoint)
		buffer_add(group, name);
	if (!events->has_chosen)
		buffer_add(&events->chosen_group, buffer_slice(group));
	events->has_chosen = true;
	return slice_equal(buffer_slice(group), buffer_slice(&events->chosen_group));
}

static struct slice unit_of(struct slice event)
{
	if (perf_event_is_clock(event))
		return slice_from(PROFILE_UNIT_NS);
	return event.len && !slice_find_byte(event, '=') ? event : slice_from("events");
}

static COLD void add_event(struct perf_events *events, struct slice name)
{
	bool is_tracepoint = perf_event_is_tracepoint(name);
	struct perf_event_parts parts = is_tracepoint ? (struct perf_event_parts){ 0 } : perf_event_split(name);
	bool is_wanted = !events->filter || is_called(events->filter, name, &parts);
	struct perf_event event = {
		.is_kept = is_wanted && offer_group(events, name, &parts, is_tracepoint),
		/* perf script omits a tracepoint's period of 1, and nobody samples every cycle. */
		.least_period = is_tracepoint || slice_ends_with(parts.event, "cycles") ? 2 : 1,
		.unit = unit_of(parts.event),
	};
	events->has_rivals |= is_wanted && !event.is_kept;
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
	else if (events->has_rivals)
		diag_warn(diag, "using the event %s and leaving out %s; pick another with --event-filter=EVENT",
		          buffer_string(&kept), buffer_string(&dropped));
}
