#include "collapse/json/chrome-slices.h"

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
	metric_id metric;
	thread_id thread;
	struct lane *lane;
	size_t overlap_count;
	const struct chrome_event *first_overlap;
};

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
		                .metric = sweep->metric,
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

int chrome_slices_emit(const struct chrome_events *events, struct sink *sink, metric_id metric, uint64_t shift_ns)
{
	const struct chrome_event *list = events->list.items;
	size_t count = events->list.count;
	struct chrome_sweep sweep = { .sink = sink, .events = events, .shift_ns = shift_ns, .metric = metric };
	int status = 0;
	for (size_t i = 0; status == 0 && i < count; i++) {
		if (!i || list[i - 1].thread != list[i].thread)
			sweep.thread = chrome_events_thread(events, sink, list[i].thread);
		if (list[i].phase != 'E')
			status = open_event(&sweep, &list[i]);
		if (status == 0 && (i + 1 == count || list[i + 1].thread != list[i].thread)) {
			status = advance(&sweep, INT64_MAX);
			sweep.lane = NULL;
		}
	}
	if (status == 0 && sweep.overlap_count && sink_shows(sink, metric))
		diag_warn(sink_diag(sink),
		          "%s: events that overlap an earlier one of their thread without nesting in it: %zu, such as "
		          "'%s'; in "
		          "stacks the earlier one ends where the later begins",
		          sink_input(sink)->name, sweep.overlap_count,
		          DIAG_EXCERPT(name_of(events, sweep.first_overlap)));
	mem_free(sweep.open.items);
	return status;
}
