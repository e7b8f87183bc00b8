/* Slices and render stages into stacks by self time, span statistics and lanes. */
#include <inttypes.h>
#include <stdlib.h>

#include "collapse/android/records.h"

static bool is_fence_wait(struct slice name)
{
	return slice_contains(name, "GPU completion") || slice_contains(name, "HWC release") ||
	       slice_contains(name, "waitForever") ||
	       ((slice_contains(name, "wait") || slice_contains(name, "Wait")) &&
	        (slice_contains(name, "fence") || slice_contains(name, "Fence")));
}

static node_id child_named(struct sink *sink, node_id parent, struct slice name)
{
	return sink_child(sink, parent, sink_frame(sink, name));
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
	thread->lane = trace_lane(&session->sink->trace, "slice", buffer_slice(name));
	thread->lane->is_in_text = true;
	return thread->lane;
}

/* On a timeline the lanes have the spans, and a chart for each of thousands of names would say nothing. */
static int add_span(struct sink *sink, const char *kind, struct lane *lane, struct slice name, struct span span,
                    enum span_role role)
{
	if (lane) {
		trace_add_to_lane(&sink->trace, lane, span, name, role);
		return 0;
	}
	return sink->opts.keeps_trace ? sink_span(sink, trace_series(&sink->trace, kind, name), span) : 0;
}

static int begin_slice(struct android_session *session, const struct record *record)
{
	struct sink *sink = session->sink;
	struct android_thread *thread = &session->threads.items[record->thread];
	if (!thread->stack) {
		node_id process = child_named(sink, PROFILE_ROOT, android_process_label(session, thread->pid));
		thread->stack = child_named(sink, process, android_thread_label(session, record->thread));
	}
	node_id outer = thread->open.count ? thread->open.items[thread->open.count - 1].stack : thread->stack;
	node_id stack = child_named(sink, outer, strtab_get(&session->names, record->subject));
	VECTOR_PUSH(thread->open, (struct open_slice){ record->subject, stack, record->time_ns, 0 });
	return sink_check_depth(sink, thread->open.count);
}

static int end_slice(struct android_session *session, const struct record *record)
{
	struct sink *sink = session->sink;
	struct android_thread *thread = &session->threads.items[record->thread];
	struct open_slice slice = thread->open.items[--thread->open.count];
	struct span span = { slice.start_ns, record->time_ns - slice.start_ns };
	if (thread->open.count)
		thread->open.items[thread->open.count - 1].inner_ns += span.duration_ns;
	if (!sink_keeps_interval(sink, span.start_ns, record->time_ns))
		return 0;
	if (sink_sample(sink, slice.stack, weight_of(span.duration_ns - slice.inner_ns)) < 0)
		return -1;
	if (!sink->opts.keeps_trace)
		return 0;

	struct slice name = strtab_get(&session->names, slice.name);
	bool waits = is_fence_wait(name);
	if (waits) {
		struct slice waiter = gpu_keep_name(&sink->gpu, android_thread_label(session, record->thread));
		VECTOR_PUSH(sink->gpu.fence_waits,
		            (struct fence_wait){ span, thread->tid, gpu_keep_name(&sink->gpu, name), waiter });
	}
	struct lane *lane = sink->opts.keeps_timeline ? lane_of(session, record->thread) : NULL;
	return add_span(sink, "slice", lane, name, span, waits ? SPAN_WAITING : SPAN_WORK);
}

/* These run beside the threads' own slices, so they make no stacks. */
static int end_async(struct android_session *session, const struct record *begin, uint64_t end_ns)
{
	struct sink *sink = session->sink;
	if (!sink_keeps_interval(sink, begin->time_ns, end_ns))
		return 0;
	struct lane *lane = NULL;
	if (sink->opts.keeps_timeline) {
		lane = trace_lane(&sink->trace, "async",
		                  android_process_label(session, session->threads.items[begin->thread].pid));
		lane->is_in_text = true;
	}
	return add_span(sink, "async", lane, strtab_get(&session->names, begin->subject),
	                (struct span){ begin->time_ns, end_ns - begin->time_ns }, SPAN_LATENCY);
}

static int compare_stages(const void *left, const void *right)
{
	const struct render_stage *a = left, *b = right;
	if (a->queue != b->queue)
		return COMPARE(a->queue, b->queue);
	return a->span.start_ns != b->span.start_ns ? COMPARE(a->span.start_ns, b->span.start_ns)
	                                            : COMPARE(b->span.duration_ns, a->span.duration_ns);
}

static uint64_t end_of(const struct render_stage *stage)
{
	return stage->span.start_ns + stage->span.duration_ns;
}

struct nested_stage {
	size_t outer; /* the index, plus one; 0 for none */
	node_id stack;
	uint64_t self_ns;
};

/* Stages nest by time within a queue. They cover the same work as batches do, so beside those they get a root of their
 * own. */
static void nest_stages(struct android_session *session, struct nested_stage *nested)
{
	struct sink *sink = session->sink;
	const struct render_stage *stages = session->stages.items;
	node_id root =
		child_named(sink, PROFILE_ROOT, slice_from(sink->gpu.batches.count ? "GPU render stages" : "GPU"));
	for (size_t i = 0; i < session->stages.count; i++) {
		size_t outer = i;
		while (outer &&
		       (stages[outer - 1].queue != stages[i].queue || end_of(&stages[outer - 1]) < end_of(&stages[i])))
			outer = nested[outer - 1].outer;
		node_id caller;
		if (outer) {
			caller = nested[outer - 1].stack;
			nested[outer - 1].self_ns -= MIN_OF(nested[outer - 1].self_ns, stages[i].span.duration_ns);
		} else {
			caller = child_named(sink, root, android_process_label(session, stages[i].pid));
			caller = child_named(sink, caller, strtab_get(&session->names, stages[i].queue));
		}
		nested[i] =
			(struct nested_stage){ outer,
			                       child_named(sink, caller, strtab_get(&session->names, stages[i].name)),
			                       stages[i].span.duration_ns };
	}
}

static int replay_stages(struct android_session *session)
{
	struct sink *sink = session->sink;
	if (!session->stages.count)
		return 0;
	qsort(session->stages.items, session->stages.count, sizeof(struct render_stage), compare_stages);
	CLEANUP(mem_freep) struct nested_stage *nested = mem_alloc(session->stages.count, sizeof(*nested));
	nest_stages(session, nested);
	for (size_t i = 0; i < session->stages.count; i++) {
		const struct render_stage *stage = &session->stages.items[i];
		if (!sink_keeps_interval(sink, stage->span.start_ns, end_of(stage)))
			continue;
		struct lane *lane = sink->opts.keeps_timeline ? trace_lane(&sink->trace, "render-stage",
		                                                           strtab_get(&session->names, stage->queue))
		                                              : NULL;
		if (sink_sample(sink, nested[i].stack, weight_of(nested[i].self_ns)) < 0 ||
		    add_span(sink, "render-stage", lane, strtab_get(&session->names, stage->name), stage->span,
		             SPAN_WORK) < 0)
			return -1;
	}
	return 0;
}

int android_replay_slices(struct android_session *session)
{
	CLEANUP(mem_freep) size_t *open_async = mem_alloc(session->async_keys.count, sizeof(*open_async));
	uint64_t unmatched = 0;
	int status = 0;
	for (size_t i = 0; status == 0 && i < session->records.count; i++) {
		const struct record *record = &session->records.items[i];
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
		diag_note(session->sink->diag,
		          "%s: slices that the trace's start or end cuts, and that are left out: %" PRIu64,
		          session->sink->in->name, unmatched);
	return status < 0 ? -1 : replay_stages(session);
}
