/* The GPU's render stages into stacks by self time, span statistics and lanes. */
#include <stdlib.h>

#include "collapse/android/session-private.h"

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
	node_id root = android_child_called(sink, PROFILE_ROOT,
	                                    slice_from(sink_gpu(sink)->batches.count ? "GPU render stages" : "GPU"));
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
			caller = android_child_called(sink, root, android_process_label(session, stages[i].pid));
			caller = android_child(session, caller, stages[i].queue);
		}
		nested[i] = (struct nested_stage){ outer, android_child(session, caller, stages[i].name),
			                           stages[i].span.duration_ns };
	}
}

int android_replay_stages(struct android_session *session)
{
	struct sink *sink = session->sink;
	if (!session->stages.count)
		return 0;
	qsort(session->stages.items, session->stages.count, sizeof(struct render_stage), compare_stages);
	CLEANUP(mem_freep) struct nested_stage *nested = mem_alloc(session->stages.count, sizeof(*nested));
	nest_stages(session, nested);
	for (size_t i = 0; i < session->stages.count; i++) {
		const struct render_stage *stage = &session->stages.items[i];
		struct sampled_thread owner = { slice_from(""), stage->pid ? stage->pid : THREAD_NO_ID, THREAD_NO_ID };
		struct sample sample = { .weight = weight_of(nested[i].self_ns),
			                 .time_ns = stage->span.start_ns,
			                 .span_ns = stage->span.duration_ns,
			                 .stack = nested[i].stack,
			                 .thread = sink_thread(sink, owner),
			                 .metric = session->slice_metric,
			                 .has_time = true };
		if (!sink_keeps(sink, &sample))
			continue;
		struct lane *lane = sink_wants(sink)->keeps_timeline ? trace_lane(sink_trace(sink), "render-stage",
		                                                                  android_text(session, stage->queue))
		                                                     : NULL;
		if (sink_add(sink, &sample) < 0 ||
		    android_add_span(session, SPAN_KIND_STAGE, lane, stage->name, stage->span, SPAN_WORK) < 0)
			return -1;
	}
	return 0;
}
