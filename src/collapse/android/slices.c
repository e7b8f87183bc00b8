/* Slices into stacks by self time, span statistics and lanes. */
#include <inttypes.h>

#include "collapse/android/session-private.h"

static bool is_fence_wait(struct slice name)
{
	return slice_contains(name, "GPU completion") || slice_contains(name, "HWC release") ||
	       slice_contains(name, "waitForever") ||
	       ((slice_contains(name, "wait") || slice_contains(name, "Wait")) &&
	        (slice_contains(name, "fence") || slice_contains(name, "Fence")));
}

static bool waits_for_fence(struct android_session *session, android_name name)
{
	struct name_use *use = &session->name_uses[name];
	if (!use->is_judged)
		use->is_fence_wait = is_fence_wait(android_text(session, name));
	use->is_judged = true;
	return use->is_fence_wait;
}

static struct lane *lane_of(struct android_session *session, uint32_t index)
{
	struct android_thread *thread = &session->threads.items[index];
	if (thread->lane)
		return thread->lane;
	struct buffer *name = &session->scratch;
	name->len = 0;
	buffer_add(name, android_process_label(session, thread->pid));
	buffer_add_string(name, ": ");
	buffer_add(name, android_thread_label(session, index));
	buffer_printf(name, " (%" PRId32 ")", thread->tid);
	thread->lane = trace_lane(sink_trace(session->sink), "slice", buffer_slice(name));
	thread->lane->is_in_text = true;
	trace_set_process(sink_trace(session->sink), thread->lane, android_process_label(session, thread->pid),
	                  thread->pid, thread->tid == thread->pid);
	return thread->lane;
}

static int begin_slice(struct android_session *session, const struct android_record *record)
{
	struct sink *sink = session->sink;
	struct android_thread *thread = &session->threads.items[record->thread];
	if (!thread->stack) {
		node_id process = android_child_called(sink, PROFILE_ROOT, android_process_label(session, thread->pid));
		thread->id = android_thread_id(session, record->thread);
		thread->stack = android_child_called(sink, process, android_thread_label(session, record->thread));
	}
	node_id outer = thread->open.count ? thread->open.items[thread->open.count - 1].stack : thread->stack;
	node_id stack = android_child(session, outer, record->subject);
	VECTOR_PUSH(thread->open,
	            (struct open_slice){ record->subject, stack, record->time_ns, 0, thread->inner.count });
	return sink_check_depth(sink, thread->open.count);
}

/* A slice's own time. Where times matter, each stretch between its inner slices is a sample. */
static int add_own_time(struct sink *sink, struct android_thread *thread, struct open_slice slice, struct sample whole)
{
	if (!sink_wants(sink)->keeps_times && !sink_wants(sink)->choice.time_range.given)
		return sink_add(sink, &whole);
	struct sample part = whole;
	for (size_t i = slice.first_inner; i <= thread->inner.count; i++) {
		struct span next = i < thread->inner.count ? thread->inner.items[i]
		                                           : (struct span){ whole.time_ns + whole.span_ns, 0 };
		part.span_ns = next.start_ns - part.time_ns;
		part.weight = weight_of(part.span_ns);
		if (part.span_ns && sink_add(sink, &part) < 0)
			return -1;
		part.time_ns = next.start_ns + next.duration_ns;
	}
	thread->inner.count = slice.first_inner;
	if (thread->open.count)
		VECTOR_PUSH(thread->inner, (struct span){ whole.time_ns, whole.span_ns });
	return 0;
}

static int end_slice(struct android_session *session, const struct android_record *record)
{
	struct sink *sink = session->sink;
	struct android_thread *thread = &session->threads.items[record->thread];
	struct open_slice slice = thread->open.items[--thread->open.count];
	struct span span = { slice.start_ns, record->time_ns - slice.start_ns };
	if (thread->open.count)
		thread->open.items[thread->open.count - 1].inner_ns += span.duration_ns;
	struct sample sample = { .weight = weight_of(span.duration_ns - slice.inner_ns),
		                 .time_ns = span.start_ns,
		                 .span_ns = span.duration_ns,
		                 .stack = slice.stack,
		                 .thread = thread->id,
		                 .has_time = true };
	if (add_own_time(sink, thread, slice, sample) < 0)
		return -1;
	if (!sink_wants(sink)->keeps_trace || !sink_keeps_interval(sink, span.start_ns, record->time_ns))
		return 0;

	bool waits = waits_for_fence(session, slice.name);
	if (waits) {
		struct slice name = android_text(session, slice.name);
		struct slice waiter = gpu_keep_name(sink_gpu(sink), android_thread_label(session, record->thread));
		VECTOR_PUSH(sink_gpu(sink)->fence_waits,
		            (struct fence_wait){ span, thread->tid, gpu_keep_name(sink_gpu(sink), name), waiter });
	}
	if (!sink_keeps(sink, &sample))
		return 0;
	struct lane *lane = sink_wants(sink)->keeps_timeline ? lane_of(session, record->thread) : NULL;
	return android_add_span(session, SPAN_KIND_SLICE, lane, slice.name, span, waits ? SPAN_WAITING : SPAN_WORK);
}

/* These run beside the threads' own slices, so they make no stacks. */
static int end_async(struct android_session *session, const struct android_record *begin, uint64_t end_ns)
{
	struct sink *sink = session->sink;
	struct sample whole = { .time_ns = begin->time_ns,
		                .span_ns = end_ns - begin->time_ns,
		                .thread = android_thread_id(session, begin->thread),
		                .has_time = true };
	if (!sink_keeps(sink, &whole))
		return 0;
	struct lane *lane = NULL;
	if (sink_wants(sink)->keeps_timeline) {
		lane = trace_lane(sink_trace(sink), "async",
		                  android_process_label(session, session->threads.items[begin->thread].pid));
		lane->is_in_text = true;
	}
	return android_add_span(session, SPAN_KIND_ASYNC, lane, begin->subject,
	                        (struct span){ begin->time_ns, end_ns - begin->time_ns }, SPAN_LATENCY);
}

int android_replay_slices(struct android_session *session)
{
	CLEANUP(mem_freep) size_t *open_async = mem_alloc(session->async_keys.count, sizeof(*open_async));
	uint64_t unmatched = 0;
	int status = 0;
	for (size_t i = 0; status == 0 && i < session->records.count; i++) {
		const struct android_record *record = &session->records.items[i];
		if (record->type == RECORD_BEGIN) {
			status = begin_slice(session, record);
		} else if (record->type == RECORD_END && session->threads.items[record->thread].open.count) {
			status = end_slice(session, record);
		} else if (record->type == RECORD_ASYNC_BEGIN) {
			open_async[record->number] = i + 1;
		} else if (record->type == RECORD_ASYNC_END && open_async[record->number]) {
			status = end_async(session, &session->records.items[open_async[record->number] - 1],
			                   record->time_ns);
			open_async[record->number] = 0;
		} else {
			unmatched += record->type == RECORD_END;
		}
	}
	for (size_t i = 0; i < session->threads.count; i++)
		unmatched += session->threads.items[i].open.count;
	if (status == 0 && unmatched)
		diag_note(sink_diag(session->sink),
		          "%s: slices that the trace's start or end cuts, and that are left out: %" PRIu64,
		          sink_input(session->sink)->name, unmatched);
	return status;
}
