/* Sampled call stacks, of the processor or of the heap, as metrics beside the slices. */
#include <inttypes.h>

#include "collapse/android/session-private.h"

#define SLICES_METRIC "slices"

uint32_t android_measure(struct android_session *session, struct slice name, const char *unit)
{
	size_t index = 0;
	while (index < session->measures.count && !slice_equal(session->measures.items[index].name, name))
		index++;
	if (index == session->measures.count)
		VECTOR_PUSH(session->measures,
		            (struct measure){ .name = android_keep_name(session, name), .unit = slice_from(unit) });
	return (uint32_t)index;
}

void android_add_sample(struct android_session *session, const struct android_sample *sample)
{
	android_pass_time(session, sample->time_ns);
	VECTOR_PUSH(session->samples, *sample);
}

static bool has_slices(const struct android_session *session)
{
	for (size_t i = 0; i < session->records.count; i++)
		if (session->records.items[i].type == RECORD_BEGIN || session->records.items[i].type == RECORD_BATCH)
			return true;
	return session->stages.count > 0;
}

static void note_others(struct android_session *session, const char *shown)
{
	CLEANUP(buffer_release) struct buffer names = { 0 };
	for (size_t i = 0; i < session->measures.count; i++)
		if (session->measures.items[i].role == MEASURE_OTHER)
			cli_add_choice(&names, session->measures.items[i].name.ptr);
	if (names.len && !sink_wants(session->sink)->weight && !sink_wants(session->sink)->keeps_timeline)
		diag_note(sink_diag(session->sink),
		          "%s: showing %s; for its other call stacks, give --weight one of: %s",
		          sink_input(session->sink)->name, shown, buffer_string(&names));
}

/* The slices are shown where there are any, and otherwise what was sampled first. */
int android_offer_metrics(struct android_session *session)
{
	struct sink *sink = session->sink;
	if (!session->samples.count)
		return sink_records(sink) ? sink_unit(sink, slice_from(METRIC_UNIT_NS)) : 0;
	bool shows_slices = has_slices(session);
	uint32_t usual = shows_slices ? android_measure(session, slice_from(SLICES_METRIC), METRIC_UNIT_NS) : 0;
	session->measures.items[usual].role = MEASURE_USUAL;
	session->metrics = mem_alloc(session->measures.count, sizeof(*session->metrics));
	if (sink_offer(sink, session->measures.items, session->measures.count, session->metrics) < 0)
		return -1;
	session->slice_metric = shows_slices ? session->metrics[usual] : SINK_NO_METRIC;
	note_others(session, session->measures.items[usual].name.ptr);
	return 0;
}

static node_id stack_of(struct android_session *session, const struct android_sample *sample, uint32_t thread)
{
	struct sink *sink = session->sink;
	node_id stack = android_child_called(sink, PROFILE_ROOT, android_process_label(session, sample->pid));
	if (sample->tid)
		stack = android_child_called(sink, stack, android_thread_label(session, thread));
	for (struct slice frames = android_text(session, sample->frames); frames.len;
	     frames = slice_skip(frames, sizeof(frame_id))) {
		frame_id frame;
		memcpy(&frame, frames.ptr, sizeof(frame));
		stack = sink_child(sink, stack, frame);
	}
	return stack;
}

int android_replay_samples(struct android_session *session)
{
	struct sink *sink = session->sink;
	for (const struct android_sample *each = session->samples.items;
	     each && each < session->samples.items + session->samples.count; each++) {
		if (session->metrics[each->measure] == SINK_NO_METRIC)
			continue;
		uint32_t thread = android_thread_index(session, each->tid ? each->tid : each->pid);
		if (!session->threads.items[thread].pid)
			session->threads.items[thread].pid = each->pid;
		struct sampled_thread process = { android_process_label(session, each->pid), each->pid, THREAD_NO_ID };
		struct sample sample = { .weight = weight_of(each->weight),
			                 .time_ns = each->time_ns ? each->time_ns : sink_start(sink),
			                 .stack = stack_of(session, each, thread),
			                 .thread = each->tid ? android_thread_id(session, thread)
			                                     : sink_thread(sink, process),
			                 .metric = session->metrics[each->measure],
			                 .has_time = true };
		if (sink_add(sink, &sample) < 0)
			return -1;
	}
	return 0;
}
