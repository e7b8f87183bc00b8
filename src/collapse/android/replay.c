/* The end of an input: its records are put in time order, and given to the sink. */
#include <inttypes.h>
#include <stdlib.h>

#include "collapse/android/records.h"

#define LOSS_ADVICE "so slices and batches may be incomplete; capture with a larger buffer"

node_id android_child(struct android_session *session, node_id parent, android_name name)
{
	struct name_use *use = &session->name_uses[name];
	if (!use->has_frame)
		use->frame = sink_frame(session->sink, android_text(session, name));
	use->has_frame = true;
	return sink_child(session->sink, parent, use->frame);
}

/* On a timeline the lanes have the spans, and a chart for each of thousands of names would say nothing. */
int android_add_span(struct android_session *session, enum span_kind kind, struct lane *lane, android_name name,
                     struct span span, enum span_role role)
{
	static const char *const kinds[SPAN_KINDS] = { "slice", "async", "render-stage" };
	struct sink *sink = session->sink;
	struct name_use *use = &session->name_uses[name];
	if (lane) {
		if (!use->label)
			use->label = strtab_intern(&sink->trace.labels, android_text(session, name)) + 1;
		VECTOR_PUSH(lane->spans, (struct lane_span){ span, use->label - 1, role });
	}
	if (lane || !sink->opts.keeps_trace)
		return 0;
	struct span_series **series = &use->series[kind];
	if (!*series)
		*series = trace_series(&sink->trace, kinds[kind], android_text(session, name));
	return sink_span(sink, *series, span);
}

static int compare_records(const void *left, const void *right)
{
	const struct record *a = left, *b = right;
	return a->time_ns != b->time_ns ? COMPARE(a->time_ns, b->time_ns) : COMPARE(a->order, b->order);
}

static void sort_records(struct android_session *session)
{
	struct record *records = session->records.items;
	size_t sorted = 1;
	while (sorted < session->records.count && records[sorted - 1].time_ns <= records[sorted].time_ns)
		sorted++;
	if (sorted < session->records.count)
		qsort(records, session->records.count, sizeof(*records), compare_records);
}

static void replay_counters(struct android_session *session)
{
	struct sink *sink = session->sink;
	for (size_t i = 0; i < session->records.count; i++) {
		const struct record *record = &session->records.items[i];
		if (record->type != RECORD_COUNTER || !sink_keeps_time(sink, record->time_ns))
			continue;
		struct counter_series *counter = sink->trace.counters.items[record->subject];
		struct counter_point point = { record->time_ns, record->value };
		sink_counter(sink, counter, point);
		if (!sink->opts.keeps_timeline &&
		    (slice_is(counter->kind, GPU_FREQUENCY_KIND) || slice_is(counter->kind, GPU_BUSY_KIND)))
			VECTOR_PUSH(counter->points, point);
	}
}

static int replay(struct android_session *session)
{
	struct sink *sink = session->sink;
	if (sink->records && sink_unit(sink, slice_from(PROFILE_UNIT_NS)) < 0)
		return -1;
	sink_set_start(sink, session->first_ns == UINT64_MAX ? 0 : session->first_ns);
	session->name_uses = mem_alloc(session->names.count + 1, sizeof(*session->name_uses));
	sort_records(session);
	replay_counters(session);
	android_replay_batches(session);
	return android_replay_slices(session) < 0 ? -1 : android_replay_stages(session);
}

int android_end_input(struct android_session *session)
{
	struct sink *sink = session->sink;
	if (session->lost_events)
		diag_warn(sink->diag, "%s: the kernel lost at least %" PRIu64 " events, " LOSS_ADVICE, sink->in->name,
		          session->lost_events);
	else if (session->losses)
		diag_warn(sink->diag, "%s: the kernel lost events, " LOSS_ADVICE, sink->in->name);
	int status = replay(session);
	android_forget_input(session);
	return status;
}
