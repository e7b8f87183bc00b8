/* Slices into stacks by self time, span statistics and lanes. Where the scheduler was traced, the self time is split by
 * what the thread was doing. */
#include <inttypes.h>

#include "collapse/android/session-private.h"

/* An end marker that has a name closes no more than this many slices, whose own ends were lost. */
#define UNENDED_MAX 64

static enum slice_meaning meaning_of(struct android_session *session, android_name name)
{
	struct name_use *use = &session->name_uses[name];
	if (!use->is_judged)
		use->meaning = slice_meaning_of(android_text(session, name));
	use->is_judged = true;
	return use->meaning;
}

static struct lane *lane_of(struct android_session *session, uint32_t index)
{
	struct android_thread *thread = &session->threads.items[index];
	if (thread->lane)
		return thread->lane;
	struct trace *trace = sink_trace(session->sink);
	struct slice process = android_process_label(session, thread->pid),
		     label = android_thread_label(session, index);
	struct buffer *name = &session->scratch;
	name->len = 0;
	buffer_add(name, process);
	buffer_add_string(name, ": ");
	buffer_add(name, label);
	if (!android_is_track(thread))
		buffer_printf(name, " (%" PRId32 ")", thread->tid);
	thread->lane = trace_lane(trace, android_is_track(thread) ? "async" : "slice", buffer_slice(name));
	thread->lane->is_in_text = true;
	trace_set_process(trace, thread->lane, process, thread->pid, thread->tid == thread->pid);
	trace_set_thread(trace, thread->lane, label, thread->tid);
	return thread->lane;
}

static void add_stall(struct android_session *session, enum stall_kind kind, int32_t id, struct span span)
{
	VECTOR_PUSH(sink_display(session->sink)->stalls, (struct stall){ span, id, kind });
}

static void note_stall(struct android_session *session, const struct android_thread *thread, struct span span)
{
	if (thread->state == ANDROID_RUNNABLE)
		add_stall(session, STALL_RUNNABLE, thread->tid, span);
	else if (!thread->open.count && (thread->state == ANDROID_BLOCKED || !thread->states.first))
		add_stall(session, STALL_IDLE, thread->tid, span);
	else if (thread->state == ANDROID_BLOCKED)
		add_stall(session, STALL_BLOCKED, thread->tid, span);
}

/* The time up to `end_ns` is the innermost slice's own. */
static void add_stretch(struct android_session *session, struct android_thread *thread, uint64_t end_ns)
{
	struct span span = { thread->now_ns, end_ns - thread->now_ns };
	thread->now_ns = end_ns;
	if (thread->draws_frames && span.duration_ns)
		note_stall(session, thread, span);
	if (!thread->open.count || !span.duration_ns)
		return;
	thread->open.items[thread->open.count - 1].own_ns[thread->state] += span.duration_ns;
	if (session->needs_stretches)
		VECTOR_PUSH(thread->stretches, (struct stretch){ span, thread->state });
}

/* Go on to the time of a marker. The thread wrote that, so it was running then, whatever was lost before. */
static void catch_up(struct android_session *session, struct android_thread *thread, uint64_t time_ns)
{
	struct state_cursor cursor = thread->cursor;
	for (; cursor.next.time_ns < time_ns; state_cursor_advance(&cursor)) {
		enum android_state state = cursor.next.state;
		if (state == ANDROID_WOKEN)
			state = thread->state == ANDROID_BLOCKED ? ANDROID_RUNNABLE : thread->state;
		if (state == thread->state || cursor.next.time_ns < session->kernel_valid_ns)
			continue;
		add_stretch(session, thread, cursor.next.time_ns);
		thread->state = state;
	}
	thread->cursor = cursor;
	add_stretch(session, thread, time_ns);
	thread->state = ANDROID_RUNNING;
}

static void start_thread(struct android_session *session, const struct android_record *record)
{
	struct sink *sink = session->sink;
	struct android_thread *thread = &session->threads.items[record->thread];
	node_id process = android_child_called(sink, PROFILE_ROOT, android_process_label(session, thread->pid));
	thread->id = android_thread_id(session, record->thread);
	thread->stack = android_child_called(sink, process, android_thread_label(session, record->thread));
	thread->state = thread->states.first ? ANDROID_BLOCKED : ANDROID_RUNNING;
	session->threads_without_states += thread->states.forgotten_ns > record->time_ns;
	thread->cursor = state_log_start(&thread->states);
}

static int begin_slice(struct android_session *session, const struct android_record *record)
{
	struct android_thread *thread = &session->threads.items[record->thread];
	if (!thread->stack)
		start_thread(session, record);
	catch_up(session, thread, record->time_ns);
	node_id outer = thread->open.count ? thread->open.items[thread->open.count - 1].stack : thread->stack;
	struct open_slice slice = { .name = record->subject,
		                    .stack = android_child(session, outer, record->subject),
		                    .start_ns = record->time_ns,
		                    .first_stretch = thread->stretches.count };
	if (android_keeps_trace(session)) {
		slice.meaning = meaning_of(session, slice.name);
		thread->open_by_meaning[slice.meaning]++;
		if (slice_is_frame(slice.meaning))
			thread->frame_id = slice_frame_id(android_text(session, slice.name));
	}
	VECTOR_PUSH(thread->open, slice);
	return sink_check_depth(session->sink, thread->open.count);
}

static int add_part(struct android_session *session, struct sample sample, enum android_state state, uint64_t time_ns)
{
	if (state != ANDROID_RUNNING)
		sample.stack =
			android_child_called(session->sink, sample.stack,
		                             slice_from(state == ANDROID_BLOCKED ? PROFILE_WAITING : PROFILE_RUNNABLE));
	sample.weight = weight_of(time_ns);
	return sink_add(session->sink, &sample);
}

/* Where times matter, each stretch is a sample. */
static int add_own_time(struct android_session *session, struct android_thread *thread, const struct open_slice *slice,
                        struct sample sample)
{
	for (enum android_state state = 0; state < ANDROID_WOKEN && !session->needs_stretches; state++)
		if (slice->own_ns[state] && add_part(session, sample, state, slice->own_ns[state]) < 0)
			return -1;
	for (size_t i = slice->first_stretch; i < thread->stretches.count; i++) {
		struct stretch stretch = thread->stretches.items[i];
		sample.time_ns = stretch.span.start_ns;
		sample.span_ns = stretch.span.duration_ns;
		if (add_part(session, sample, stretch.state, sample.span_ns) < 0)
			return -1;
	}
	thread->stretches.count = slice->first_stretch;
	return 0;
}

/* Of slices within others of their meaning, only the outermost counts. */
static void note_meaning(struct android_session *session, uint32_t index, enum slice_meaning meaning, struct span span)
{
	static const enum stall_kind kinds[] = { [SLICE_BUFFER_WAIT] = STALL_BUFFER,
		                                 [SLICE_FENCE_WAIT] = STALL_FENCE,
		                                 [SLICE_GPU_FENCE_WAIT] = STALL_GPU_FENCE };
	struct android_thread *thread = &session->threads.items[index];
	if (--thread->open_by_meaning[meaning] || meaning == SLICE_PLAIN)
		return;
	if (slice_is_frame(meaning))
		VECTOR_PUSH(session->frame_slices,
		            (struct frame_slice){ span, thread->frame_id, index, meaning == SLICE_RENDER_FRAME });
	else if (thread->draws_frames)
		add_stall(session, kinds[meaning], thread->tid, span);
	if (meaning == SLICE_FENCE_WAIT && !thread->open_by_meaning[SLICE_GPU_FENCE_WAIT])
		add_stall(session, STALL_PROCESS_FENCE, thread->pid, span);
}

static int end_slice(struct android_session *session, const struct android_record *record)
{
	struct sink *sink = session->sink;
	struct android_thread *thread = &session->threads.items[record->thread];
	catch_up(session, thread, record->time_ns);
	struct open_slice slice = thread->open.items[--thread->open.count];
	struct span span = { slice.start_ns, record->time_ns - slice.start_ns };
	struct sample sample = { .time_ns = span.start_ns,
		                 .span_ns = span.duration_ns,
		                 .stack = slice.stack,
		                 .thread = thread->id,
		                 .metric = session->slice_metric,
		                 .has_time = true };
	if (add_own_time(session, thread, &slice, sample) < 0)
		return -1;
	if (!sink_wants(sink)->keeps_trace)
		return 0;
	note_meaning(session, record->thread, slice.meaning, span);
	if (!sink_keeps_interval(sink, span.start_ns, record->time_ns))
		return 0;

	bool waits = slice.meaning >= SLICE_FENCE_WAIT;
	if (waits) {
		struct slice name = android_text(session, slice.name);
		struct slice waiter = gpu_keep_name(sink_gpu(sink), android_thread_label(session, record->thread));
		VECTOR_PUSH(sink_gpu(sink)->fence_waits,
		            (struct fence_wait){ span, thread->tid, gpu_keep_name(sink_gpu(sink), name), waiter });
	}
	if (!sink_keeps(sink, &sample))
		return 0;
	struct lane *lane = sink_wants(sink)->keeps_timeline ? lane_of(session, record->thread) : NULL;
	return android_add_span(session, android_is_track(thread) ? SPAN_KIND_ASYNC : SPAN_KIND_SLICE, lane, slice.name,
	                        span, waits ? SPAN_WAITING : SPAN_WORK);
}

/* How many slices an end marker closes. */
static size_t count_ended(const struct android_session *session, const struct android_record *record)
{
	const struct android_thread *thread = &session->threads.items[record->thread];
	if (!record->subject)
		return thread->open.count > 0;
	for (size_t count = 1; count <= MIN_OF(thread->open.count, UNENDED_MAX); count++)
		if (slice_is_ended_by(android_text(session, thread->open.items[thread->open.count - count].name),
		                      android_text(session, record->subject)))
			return count;
	return 0;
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
		lane = android_process_lane(session, "async", session->threads.items[begin->thread].pid);
		lane->is_in_text = true;
	}
	return android_add_span(session, SPAN_KIND_ASYNC, lane, session->async_begins.items[begin->subject].name,
	                        (struct span){ begin->time_ns, end_ns - begin->time_ns }, SPAN_LATENCY);
}

static void report(struct android_session *session, uint64_t unmatched, uint64_t stray)
{
	struct diag *diag = sink_diag(session->sink);
	const char *input = sink_input(session->sink)->name;
	for (size_t i = 0; i < session->threads.count; i++)
		unmatched += session->threads.items[i].open.count;
	if (unmatched)
		diag_note(diag, "%s: slices that the trace's start or end cuts, and that are left out: %" PRIu64, input,
		          unmatched);
	if (stray)
		diag_note(diag, "%s: end markers that name no open slice, and that close none: %" PRIu64, input, stray);
	if (session->threads_without_states)
		diag_warn(diag,
		          "%s: the markers of %" PRIu64
		          " threads come long after their scheduler events, so their first "
		          "slices are not split into running and waiting",
		          input, session->threads_without_states);
}

/* What holds such a thread up matters before its first frame too. */
static void find_drawing_threads(struct android_session *session)
{
	for (size_t i = 0; i < session->records.count; i++) {
		const struct android_record *record = &session->records.items[i];
		if (record->type == RECORD_BEGIN && slice_is_frame(meaning_of(session, record->subject)))
			session->threads.items[record->thread].draws_frames = true;
	}
}

int android_replay_slices(struct android_session *session)
{
	const struct sink_opts *wants = sink_wants(session->sink);
	CLEANUP(mem_freep) size_t *open_async = mem_alloc(session->async_keys.count, sizeof(*open_async));
	uint64_t unmatched = 0, stray = 0;
	int status = 0;
	session->needs_stretches = wants->keeps_times || wants->choice.time_range.given;
	if (wants->keeps_trace)
		find_drawing_threads(session);
	for (size_t i = 0; status == 0 && i < session->records.count; i++) {
		const struct android_record *record = &session->records.items[i];
		if (record->type == RECORD_BEGIN) {
			status = begin_slice(session, record);
		} else if (record->type == RECORD_END) {
			size_t count = count_ended(session, record);
			*(session->threads.items[record->thread].open.count ? &stray : &unmatched) += !count;
			while (count-- && status == 0)
				status = end_slice(session, record);
		} else if (record->type == RECORD_ASYNC_BEGIN) {
			size_t *begin = &open_async[session->async_begins.items[record->subject].key];
			*begin = *begin ? *begin : i + 1; /* Android's own tools ignore a second begin too */
		} else if (record->type == RECORD_ASYNC_END && open_async[record->subject]) {
			status = end_async(session, &session->records.items[open_async[record->subject] - 1],
			                   record->time_ns);
			open_async[record->subject] = 0;
		}
	}
	if (status == 0)
		report(session, unmatched, stray);
	return status;
}
