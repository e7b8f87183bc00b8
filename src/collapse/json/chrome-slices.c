#include "collapse/json/chrome-slices.h"

#include <stdlib.h>

/* Times are often rounded to microseconds, so an event may seem to outlast the one around it by this much. */
#define ROUNDING_NS 1000

struct chrome_open {
	int64_t end_ns;
	int64_t limit_ns; /* the earliest end of this event and those around it */
	node_id stack;
};

struct chrome_sweep {
	struct sink *sink;
	const struct chrome_events *events;
	VECTOR(struct chrome_open) open;
	int64_t now_ns;
	uint64_t shift_ns; /* added to times, so that none is negative */
	thread_id thread;
	struct lane *lane;
	size_t overlap_count;
	const struct chrome_event *first_overlap;
};

/* Before pairing every 'B' and 'E' ends where it starts, so those of one instant stay in the file's order. */
static int compare_events(const void *left, const void *right)
{
	const struct chrome_event *a = left, *b = right;
	if (a->thread != b->thread)
		return COMPARE(a->thread, b->thread);
	if (a->start_ns != b->start_ns)
		return COMPARE(a->start_ns, b->start_ns);
	return a->end_ns != b->end_ns ? COMPARE(b->end_ns, a->end_ns) : COMPARE(a->order, b->order);
}

/* Close the innermost open event; but pass over one that begins at this instant if the names say that it follows. */
static void close_event(struct chrome_event **open, size_t count, const struct chrome_event *end)
{
	struct chrome_event *inner = open[count - 1];
	if (count > 1 && inner->start_ns == end->start_ns && inner->name != end->name && end->name != STRTAB_NONE &&
	    open[count - 2]->name == end->name) {
		open[count - 2]->end_ns = end->start_ns;
		open[count - 2] = inner;
	} else {
		inner->end_ns = end->start_ns;
	}
}

/* Give each 'B' its end. Returns how many events have no partner. */
static size_t pair_events(struct chrome_events *events, int64_t last_ns)
{
	VECTOR(struct chrome_event *) open = { 0 };
	size_t unpaired = 0;
	for (size_t i = 0; i < events->list.count; i++) {
		struct chrome_event *event = &events->list.items[i];
		if (event->phase == 'B') {
			event->end_ns = last_ns;
			VECTOR_PUSH(open, event);
		} else if (event->phase == 'E' && open.count) {
			close_event(open.items, open.count--, event);
		} else {
			unpaired += event->phase == 'E';
		}
		if (i + 1 == events->list.count || event[1].thread != event->thread) {
			unpaired += open.count;
			open.count = 0;
		}
	}
	mem_free(open.items);
	return unpaired;
}

static uint64_t shifted(const struct chrome_sweep *sweep, int64_t time_ns)
{
	return (uint64_t)time_ns + sweep->shift_ns;
}

static struct sample sample_between(const struct chrome_sweep *sweep, int64_t begin_ns, int64_t end_ns, node_id stack)
{
	uint64_t span_ns = shifted(sweep, end_ns) - shifted(sweep, begin_ns);
	return (struct sample){ .weight = weight_of(span_ns),
		                .time_ns = shifted(sweep, begin_ns),
		                .span_ns = span_ns,
		                .stack = stack,
		                .thread = sweep->thread,
		                .has_time = true };
}

/* Each instant goes to the innermost open event. */
static int advance(struct chrome_sweep *sweep, int64_t to_ns)
{
	while (sweep->open.count) {
		struct chrome_open inner = sweep->open.items[sweep->open.count - 1];
		int64_t until_ns = MIN_OF(inner.end_ns, to_ns);
		if (until_ns > sweep->now_ns) {
			struct sample sample = sample_between(sweep, sweep->now_ns, until_ns, inner.stack);
			if (sink_add(sweep->sink, &sample) < 0)
				return -1;
			sweep->now_ns = until_ns;
		}
		if (inner.end_ns > to_ns)
			break;
		sweep->open.count--;
	}
	sweep->now_ns = to_ns;
	return 0;
}

static thread_id thread_of(const struct chrome_sweep *sweep, uint32_t thread)
{
	const struct chrome_events *events = sweep->events;
	uint32_t name = intmap_get(&events->thread_names, thread);
	struct slice tid = strtab_get(&events->names, thread), pid = slice_next_field(&tid, '/');
	struct sampled_thread known = { slice_from(""), thread_parse_id(pid), thread_parse_id(tid) };
	if (name || known.tid < 0) /* some programs write a name in place of the id */
		known.name = name ? strtab_get(&events->names, name - 1) : tid;
	return sink_thread(sweep->sink, known);
}

static struct lane *lane_of(const struct chrome_sweep *sweep, uint32_t thread)
{
	const struct chrome_events *events = sweep->events;
	CLEANUP(buffer_release) struct buffer label = { 0 };
	uint32_t name = intmap_get(&events->thread_names, thread);
	buffer_add(&label, name ? strtab_get(&events->names, name - 1) : slice_from("thread"));
	buffer_printf(&label, " (%s)", strtab_get(&events->names, thread).ptr);
	struct lane *lane = trace_lane(sink_trace(sweep->sink), "slice", buffer_slice(&label));
	struct slice tid = strtab_get(&events->names, thread), pid = slice_next_field(&tid, '/');
	uint32_t process = intmap_get(&events->process_names, strtab_find(&events->names, pid));
	bool is_main = slice_equal(pid, tid) || slice_starts_with(lane->name, "CrRendererMain ") ||
	               slice_starts_with(lane->name, "CrBrowserMain ");
	trace_set_process(sink_trace(sweep->sink), lane,
	                  process ? strtab_get(&events->names, process - 1) : slice_from("process"),
	                  thread_parse_id(pid), is_main);
	trace_set_thread(sink_trace(sweep->sink), lane,
	                 name ? strtab_get(&events->names, name - 1) : slice_from("thread"), thread_parse_id(tid));
	return lane;
}

static bool fits_within(const struct chrome_event *event, const struct chrome_open *outer)
{
	if (event->end_ns <= outer->limit_ns)
		return true;
	uint64_t beyond_ns = (uint64_t)event->end_ns - (uint64_t)outer->limit_ns;
	return event->start_ns < outer->limit_ns && beyond_ns <= ROUNDING_NS &&
	       beyond_ns < (uint64_t)outer->limit_ns - (uint64_t)event->start_ns;
}

/* An event is no child of those that it outlasts. They end where it begins, so no instant is counted twice. */
static void end_outlasted(struct chrome_sweep *sweep, const struct chrome_event *event)
{
	size_t depth = sweep->open.count;
	while (sweep->open.count && !fits_within(event, &sweep->open.items[sweep->open.count - 1]))
		sweep->open.count--;
	if (sweep->open.count < depth && !sweep->overlap_count++)
		sweep->first_overlap = event;
}

static struct slice name_of(const struct chrome_events *events, const struct chrome_event *event)
{
	return event->name == STRTAB_NONE ? slice_from("[unknown]") : strtab_get(&events->names, event->name);
}

static int open_event(struct chrome_sweep *sweep, const struct chrome_event *event)
{
	struct sink *sink = sweep->sink;
	if (advance(sweep, event->start_ns) < 0)
		return -1;
	end_outlasted(sweep, event);
	struct slice name = name_of(sweep->events, event);
	struct chrome_open outer = { .limit_ns = INT64_MAX, .stack = PROFILE_ROOT };
	if (sweep->open.count)
		outer = sweep->open.items[sweep->open.count - 1];
	VECTOR_PUSH(sweep->open, (struct chrome_open){ event->end_ns, MIN_OF(event->end_ns, outer.limit_ns),
	                                               sink_child(sink, outer.stack, sink_frame(sink, name)) });
	if (sink_check_depth(sink, sweep->open.count) < 0)
		return -1;

	struct sample whole = sample_between(sweep, event->start_ns, event->end_ns, PROFILE_ROOT);
	if (!sink_wants(sink)->keeps_trace || !sink_keeps(sink, &whole))
		return 0;
	struct span span = { whole.time_ns, whole.span_ns };
	if (!sink_wants(sink)->keeps_timeline)
		return sink_span(sink, trace_series(sink_trace(sink), "slice", name), span);
	if (!sweep->lane)
		sweep->lane = lane_of(sweep, event->thread);
	trace_add_to_lane(sink_trace(sink), sweep->lane, span, name, SPAN_WORK);
	return 0;
}

int chrome_emit(struct chrome_events *events, struct sink *sink)
{
	struct chrome_event *list = events->list.items;
	size_t count = events->list.count;
	if (!count)
		return 0;
	int64_t first_ns = INT64_MAX, last_ns = INT64_MIN;
	for (size_t i = 0; i < count; i++) {
		first_ns = MIN_OF(first_ns, list[i].start_ns);
		last_ns = MAX_OF(last_ns, list[i].end_ns);
	}
	qsort(list, count, sizeof(*list), compare_events);
	size_t unpaired = pair_events(events, last_ns);
	if (unpaired)
		diag_note(sink_diag(sink),
		          "%s: B events that last to the trace's end, or E events without a start: %zu",
		          sink_input(sink)->name, unpaired);
	qsort(list, count, sizeof(*list), compare_events);

	struct chrome_sweep sweep = { .sink = sink, .events = events, .shift_ns = (uint64_t)-MIN_OF(first_ns, 0) };
	sink_count_records(sink, count);
	sink_set_start(sink, shifted(&sweep, first_ns));
	int status = sink_unit(sink, slice_from(METRIC_UNIT_NS));
	for (size_t i = 0; status == 0 && i < count; i++) {
		if (!i || list[i - 1].thread != list[i].thread)
			sweep.thread = thread_of(&sweep, list[i].thread);
		if (list[i].phase != 'E')
			status = open_event(&sweep, &list[i]);
		if (status == 0 && (i + 1 == count || list[i + 1].thread != list[i].thread)) {
			status = advance(&sweep, INT64_MAX);
			sweep.lane = NULL;
		}
	}
	if (status == 0 && sweep.overlap_count)
		diag_warn(sink_diag(sink),
		          "%s: events that overlap an earlier one of their thread without nesting in it: %zu, such as "
		          "'%s'; in "
		          "stacks the earlier one ends where the later begins",
		          sink_input(sink)->name, sweep.overlap_count,
		          DIAG_EXCERPT(name_of(events, sweep.first_overlap)));
	mem_free(sweep.open.items);
	return status;
}
