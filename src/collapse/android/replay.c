/* The end of an input: its records are put in time order, and given to the sink. */
#include <inttypes.h>

#include "base/sort.h"
#include "collapse/android/session-private.h"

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
			use->label = strtab_intern(&sink_trace(sink)->labels, android_text(session, name)) + 1;
		VECTOR_PUSH(lane->spans, (struct lane_span){ span, use->label - 1, .role = role });
	}
	if (lane || !sink_wants(sink)->keeps_trace)
		return 0;
	struct span_series **series = &use->series[kind];
	if (!*series)
		*series = trace_series(sink_trace(sink), kinds[kind], android_text(session, name));
	return sink_span(sink, *series, span);
}

static bool is_earlier(const void *a, const void *b)
{
	return ((const struct android_record *)a)->time_ns < ((const struct android_record *)b)->time_ns;
}

/* Records of one instant must keep their order. They come in one sorted run for each processor's bundle. */
static void sort_records(struct android_session *session)
{
	size_t count = session->records.count;
	session->records.items = sort_runs(session->records.items, count, sizeof(struct android_record), is_earlier);
	session->records.capacity = count;
}

static void replay_counters(struct android_session *session)
{
	struct sink *sink = session->sink;
	for (size_t i = 0; i < session->records.count; i++) {
		const struct android_record *record = &session->records.items[i];
		if (record->type != RECORD_COUNTER)
			continue;
		const struct counter_event *event = &session->counter_events.items[record->subject];
		struct counter_series *counter = event->counter;
		struct counter_point point = { record->time_ns, event->value };
		sink_counter(sink, counter, point);
		if (!sink_wants(sink)->keeps_timeline &&
		    (slice_is(counter->kind, GPU_FREQUENCY_KIND) || slice_is(counter->kind, GPU_BUSY_KIND)))
			VECTOR_PUSH(counter->points, point);
	}
}

/* A ring buffer keeps more of an idle processor's past than of a busy one's. A slice that began in that time may have
 * ended unseen. */
static void drop_incomplete_start(struct android_session *session)
{
	uint64_t *first_ns = &session->first_ns[true];
	if (*first_ns >= session->kernel_valid_ns)
		return;
	size_t kept = 0;
	for (size_t i = 0; i < session->records.count; i++) {
		struct android_record record = session->records.items[i];
		if (!record.is_from_kernel || record.time_ns >= session->kernel_valid_ns)
			session->records.items[kept++] = record;
	}
	session->records.count = kept;
	char length[NUMBER_TEXT_MAX] = "";
	number_format_duration(length, session->kernel_valid_ns - *first_ns);
	diag_note(sink_diag(session->sink),
	          "%s: the first %s of the kernel's events are left out, since not every CPU's go back so far",
	          sink_input(session->sink)->name, length);
	*first_ns = session->kernel_valid_ns;
}

/* Find the most names that differ only in their numbers. */
static void count_numbered_names(struct android_session *session, size_t named)
{
	struct trace *trace = sink_trace(session->sink);
	CLEANUP(strtab_release) struct strtab shapes = { 0 };
	CLEANUP(intmap_release) struct intmap counts = { 0 };
	for (android_name name = 1; name <= named; name++) {
		if (!session->name_uses[name].has_frame)
			continue;
		session->scratch.len = 0;
		slice_add_shape(&session->scratch, android_text(session, name));
		uint32_t count = ++*intmap_put(&counts, strtab_intern(&shapes, buffer_slice(&session->scratch)));
		if (count > trace->numbered_count) {
			trace->numbered_count = count;
			trace->numbered_example.len = 0;
			buffer_add(&trace->numbered_example, android_text(session, name));
		}
	}
}

static int replay(struct android_session *session)
{
	drop_incomplete_start(session);
	if (android_offer_metrics(session) < 0)
		return -1;
	uint64_t first_ns = MIN_OF(session->first_ns[false], session->first_ns[true]);
	sink_set_start(session->sink, first_ns == UINT64_MAX ? 0 : first_ns);
	size_t named = session->names.count; /* labels are added later */
	session->name_uses = mem_alloc(named + 1, sizeof(*session->name_uses));
	sort_records(session);
	if (session->counter_events.count)
		replay_counters(session);
	android_choose_vsyncs(session);
	if (android_replay_slices(session) < 0)
		return -1;
	count_numbered_names(session, named);
	android_replay_frames(session);
	for (size_t i = 0; i < session->threads.count; i++)
		state_log_release(&session->threads.items[i].states);
	android_replay_batches(session);
	return android_replay_stages(session) < 0 ? -1 : android_replay_samples(session);
}

int android_end_input(struct android_session *session)
{
	struct sink *sink = session->sink;
	if (session->lost_events)
		diag_warn(sink_diag(sink), "%s: the kernel lost at least %" PRIu64 " events, " LOSS_ADVICE,
		          sink_input(sink)->name, session->lost_events);
	else if (session->losses)
		diag_warn(sink_diag(sink), "%s: the kernel lost events, " LOSS_ADVICE, sink_input(sink)->name);
	int status = replay(session);
	android_forget_input(session);
	return status;
}
