#include "machine/events.h"

#include <inttypes.h>

#include "machine/event-syntax.h"

#define LISTED_MAX 8
#define SUM_NAME "tracepoints"
#define UNNAMED "period"

void perf_events_release(struct perf_events *events)
{
	strtab_release(&events->names);
	mem_free(events->seen.items);
	strtab_release(&events->group_names);
	mem_free(events->groups.items);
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
static bool is_called(const char *wanted, struct slice name, const struct perf_event_parts *parts)
{
	if (slice_is(name, wanted) || !parts->pmu.len)
		return slice_is(name, wanted);
	CLEANUP(buffer_release) struct buffer short_name = { 0 };
	add_without_pmu(&short_name, parts);
	return slice_is(buffer_slice(&short_name), wanted) ||
	       (slice_is(parts->event, wanted) && (!parts->modifiers.len || slice_all(parts->modifiers, keeps_scope)));
}

static struct slice unit_of(struct slice event)
{
	if (perf_event_is_clock(event))
		return slice_from(METRIC_UNIT_NS);
	if (metric_is_of_heap(event) && slice_ends_with(event, "_space"))
		return slice_from("bytes");
	return event.len && !slice_find_byte(event, '=') ? event : slice_from("events");
}

/* An event without a name is shown beside whichever is the usual one. */
static COLD void add_event(struct perf_events *events, struct slice name)
{
	bool is_tracepoint = perf_event_is_tracepoint(name);
	struct perf_event_parts parts = is_tracepoint ? (struct perf_event_parts){ 0 } : perf_event_split(name);
	CLEANUP(buffer_release) struct buffer group_name = { 0 };
	bool is_wall = events->has_waits && perf_event_is_clock(parts.event);
	if (is_wall)
		buffer_add_string(&group_name, METRIC_WALL);
	else if (perf_pmu_is_core_kind(parts.pmu))
		add_without_pmu(&group_name, &parts);
	else
		buffer_add(&group_name, name.len ? name : slice_from(UNNAMED));
	struct perf_event event = {
		.is_wanted = !name.len || !events->wanted || is_called(events->wanted, name, &parts),
		.family = is_wall                   ? FAMILY_WAITS
		          : metric_is_of_heap(name) ? FAMILY_HEAP
		                                    : FAMILY_NONE,
		.group = strtab_intern(&events->group_names, buffer_slice(&group_name)),
		/* perf script omits a tracepoint's period of 1, and nobody samples every cycle. */
		.least_period = is_tracepoint || slice_ends_with(parts.event, "cycles") ? 2 : 1,
		.unit = name.len ? unit_of(parts.event) : name,
	};
	if (event.group == events->groups.count)
		VECTOR_PUSH(events->groups, (struct perf_group){ .is_usual = !name.len, .metric = SINK_NO_METRIC });
	if (event.is_wanted && name.len && !events->has_usual) {
		events->has_usual = true;
		(is_tracepoint ? &events->sum : &events->groups.items[event.group])->is_usual = true;
	}
	event.is_summed = is_tracepoint && events->sum.is_usual;
	VECTOR_PUSH(events->seen, event);
}

/* The files of a run are one stream, so a later one cannot change which event is shown. */
static COLD int offer(struct perf_events *events, struct perf_group *group, struct measure measure,
                      struct slice sampled)
{
	struct sink *sink = events->sink;
	bool is_settled = group->input && !sink_shows(sink, group->metric);
	group->input = sink_input_number(sink);
	group->has_unit = measure.unit.len > 0;
	if (!is_settled && sink_offer(sink, &measure, 1, &group->metric) < 0)
		return -1;
	if (!sink_shows(sink, group->metric))
		return 0;
	events->has_shown = true;
	struct profile_traits traits = { 0 };
	memcpy(traits.sampled, sampled.ptr, MIN_OF(sampled.len, sizeof(traits.sampled) - 1));
	sink_add_traits(sink, traits);
	return 0;
}

static inline int prepare(struct perf_events *events, struct perf_group *group, const struct perf_event *event,
                          uint64_t period)
{
	bool has_unit = period >= event->least_period && event->unit.len;
	if (unlikely(group->input != sink_input_number(events->sink))) {
		struct measure measure = { group == &events->sum ? slice_from(SUM_NAME)
			                                         : strtab_get(&events->group_names, event->group),
			                   has_unit ? event->unit : slice_from(""), true,
			                   group->is_usual ? MEASURE_USUAL : MEASURE_OTHER };
		return offer(events, group, measure, event->unit);
	}
	if (likely(group->has_unit || !has_unit))
		return 0;
	group->has_unit = true;
	return sink_metric_unit(events->sink, group->metric, event->unit);
}

static uint32_t event_named(struct perf_events *events, struct slice name)
{
	uint32_t id = strtab_intern(&events->names, name);
	if (id == events->seen.count)
		add_event(events, strtab_get(&events->names, id));
	return id;
}

static COLD int offer_family(struct perf_events *events, enum perf_family family)
{
	static const char *const part_names[] = { METRIC_CPU, METRIC_WAITING };
	events->family_input = sink_input_number(events->sink);
	for (size_t i = 0; family == FAMILY_WAITS && i < ARRAY_LEN(part_names); i++) {
		struct measure part = { slice_from(part_names[i]), slice_from(METRIC_UNIT_NS), true, MEASURE_OTHER };
		if (offer(events, &events->parts[i], part, part.unit) < 0)
			return -1;
	}
	for (const char *const *name = metric_heap_names; family == FAMILY_HEAP && *name; name++) {
		uint32_t id = event_named(events, slice_from(*name));
		const struct perf_event *event = &events->seen.items[id];
		if (event->is_wanted && prepare(events, &events->groups.items[event->group], event, UINT64_MAX) < 0)
			return -1;
	}
	return 0;
}

static bool is_shown(const struct perf_events *events, const struct perf_event *event)
{
	return event->is_wanted &&
	       (sink_shows(events->sink, events->groups.items[event->group].metric) ||
	        (event->is_summed && sink_shows(events->sink, events->sum.metric)) || event->family);
}

int perf_events_count(struct perf_events *events, struct slice name, uint64_t period, struct perf_metrics *metrics)
{
	if (!events->seen.count || !slice_equal(name, strtab_get(&events->names, events->latest)))
		events->latest = event_named(events, name);
	struct perf_event *event = &events->seen.items[events->latest];
	struct perf_group *group = &events->groups.items[event->group];
	event->samples++;
	*metrics = (struct perf_metrics){ SINK_NO_METRIC, { SINK_NO_METRIC, SINK_NO_METRIC } };
	if (event->is_wanted) {
		if ((event->is_summed && prepare(events, &events->sum, event, period) < 0) ||
		    prepare(events, group, event, period) < 0)
			return -1;
		metrics->own = group->metric;
		if (event->is_summed)
			metrics->second[0] = metrics->second[1] = events->sum.metric;
	}
	if (unlikely(event->family) && event->is_wanted) {
		enum perf_family family = event->family;
		if (events->family_input != sink_input_number(events->sink) && offer_family(events, family) < 0)
			return -1;
		for (size_t i = 0; family == FAMILY_WAITS && i < ARRAY_LEN(events->parts); i++)
			metrics->second[i] = events->parts[i].metric;
		event = &events->seen.items[events->latest];
	}
	if (likely(is_shown(events, event)) || (event->is_wanted && !events->has_shown))
		sink_count_records(events->sink, 1);
	else
		sink_count_other_record(events->sink);
	return 0;
}

/* Returns how many events are, or are not, shown. */
static size_t list_events(struct buffer *list, const struct perf_events *events, bool shown)
{
	size_t count = 0;
	for (uint32_t id = 0; id < events->seen.count; id++) {
		const struct perf_event *event = &events->seen.items[id];
		struct slice name = strtab_get(&events->names, id);
		if (name.len && is_shown(events, event) == shown && ++count <= LISTED_MAX)
			buffer_printf(list, "%s%s (%" PRIu64 " sample%s)", count > 1 ? ", " : "", DIAG_EXCERPT(name),
			              event->samples, event->samples == 1 ? "" : "s");
	}
	if (count > LISTED_MAX)
		buffer_printf(list, " and %zu more", count - LISTED_MAX);
	return count;
}

static bool has_rivals(const struct perf_events *events)
{
	const char *weight = sink_wants(events->sink)->weight;
	for (size_t i = 0; i < events->seen.count && (!weight || strcmp(weight, METRIC_COUNTS) == 0); i++)
		if (events->seen.items[i].is_wanted && !is_shown(events, &events->seen.items[i]))
			return true;
	return false;
}

void perf_events_report(const struct perf_events *events)
{
	struct diag *diag = sink_diag(events->sink);
	CLEANUP(buffer_release) struct buffer shown = { 0 };
	CLEANUP(buffer_release) struct buffer others = { 0 };
	if (strtab_find(&events->names, slice_from("sched:sched_switch")) != STRTAB_NONE)
		diag_note(diag, "scheduler events are only counted; for time off the CPU, %s",
		          events->is_of_simpleperf ? "record with simpleperf's --trace-offcpu"
		                                   : "read the text of perf script with --from perf-sched");
	if (!list_events(&others, events, false))
		return;
	if (!list_events(&shown, events, true) && events->wanted)
		diag_warn(diag, "no sample is of the event '%s'; the capture has %s", events->wanted,
		          buffer_string(&others));
	else if (has_rivals(events) && sink_wants(events->sink)->keeps_metrics && !events->wanted)
		diag_warn(diag, "using the event %s; the output also keeps %s, for --weight EVENT",
		          buffer_string(&shown), buffer_string(&others));
	else if (has_rivals(events))
		diag_warn(diag, "using the event %s and leaving out %s; pick another with --event-filter=EVENT",
		          buffer_string(&shown), buffer_string(&others));
}
