#include "collapse/scope/timeline.h"

#include <inttypes.h>
#include <stdlib.h>

struct scope_thread {
	thread_id id;
	struct lane *lane; /* NULL unless the sink keeps a timeline */
	bool has_earlier_calls;
	uint64_t known_ns; /* from this time on, all of its calls are here */
};

struct giver {
	struct sink *sink;
	struct scope_weight *weights;
	const struct scope_thread *threads;
	VECTOR(struct scope_call) open;
	uint64_t now_ns;
	struct sample *latest; /* by path: held back, to take what rounding leaves over */
	bool has_failed;
};

void scope_timeline_release(struct scope_timeline *timeline)
{
	mem_free(timeline->threads.items);
	mem_free(timeline->calls.items);
}

void scope_timeline_add_thread(struct scope_timeline *timeline, struct sink *sink, struct sampled_thread thread,
                               bool has_earlier_calls)
{
	struct scope_thread added = { .id = sink_thread(sink, thread), .has_earlier_calls = has_earlier_calls };
	if (sink_wants(sink)->keeps_timeline) {
		CLEANUP(buffer_release) struct buffer name = { 0 };
		buffer_add(&name, thread.name);
		buffer_printf(&name, " (%" PRId64 ")", thread.tid);
		added.lane = trace_lane(sink_trace(sink), "scope", buffer_slice(&name));
		trace_set_process(sink_trace(sink), added.lane, slice_from("process"), thread.pid,
		                  thread.pid == thread.tid);
		trace_set_thread(sink_trace(sink), added.lane, thread.name, thread.tid);
	}
	VECTOR_PUSH(timeline->threads, added);
}

bool scope_timeline_add_call(struct scope_timeline *timeline, uint32_t path, struct span span)
{
	if (timeline->threads.count)
		VECTOR_PUSH(timeline->calls, (struct scope_call){ span, path, (uint32_t)timeline->threads.count - 1 });
	return timeline->threads.count > 0;
}

/* Outer paths have the lower numbers. */
static int outer_first(const void *left, const void *right)
{
	const struct scope_call *a = left, *b = right;
	int order =
		a->thread != b->thread ? COMPARE(a->thread, b->thread) : COMPARE(a->span.start_ns, b->span.start_ns);
	order = order ? order : COMPARE(b->span.duration_ns, a->span.duration_ns);
	return order ? order : COMPARE(a->path, b->path);
}

static void add(struct giver *giver, struct scope_call call, uint64_t weight)
{
	struct scope_weight *path = &giver->weights[call.path];
	struct sample *latest = &giver->latest[call.path];
	weight = MIN_OF(weight, path->left);
	if (!weight)
		return;
	path->left -= weight;
	giver->has_failed = giver->has_failed || (latest->has_time && sink_add(giver->sink, latest) < 0);
	*latest = (struct sample){ .weight = weight_of(weight),
		                   .time_ns = call.span.start_ns,
		                   .span_ns = MIN_OF(call.span.duration_ns, weight),
		                   .stack = path->node,
		                   .thread = giver->threads[call.thread].id,
		                   .has_time = true };
}

/* Each moment up to `time_ns` goes to the innermost call that was open. */
static void advance(struct giver *giver, uint64_t time_ns)
{
	while (giver->open.count) {
		struct scope_call call = giver->open.items[giver->open.count - 1];
		uint64_t start_ns = MAX_OF(giver->now_ns, giver->threads[call.thread].known_ns);
		uint64_t end_ns = MIN_OF(span_end_ns(call.span), time_ns);
		if (end_ns > start_ns)
			add(giver, (struct scope_call){ { start_ns, end_ns - start_ns }, call.path, call.thread },
			    end_ns - start_ns);
		giver->now_ns = MAX_OF(giver->now_ns, end_ns);
		if (span_end_ns(call.span) > time_ns)
			break;
		giver->open.count--;
	}
	giver->now_ns = time_ns;
}

/* Calls are kept as they end, so the first one that was kept may have lost those within it. Returns the earliest time
 * that is known. */
static uint64_t find_known_times(struct scope_timeline *timeline, const struct scope_weight *weights)
{
	uint64_t first_ns = UINT64_MAX;
	for (size_t i = 0; i < timeline->calls.count; i++) {
		struct scope_call call = timeline->calls.items[i];
		struct scope_thread *thread = &timeline->threads.items[call.thread];
		if (thread->has_earlier_calls && (!i || timeline->calls.items[i - 1].thread != call.thread))
			thread->known_ns = weights[call.path].is_leaf ? call.span.start_ns : span_end_ns(call.span);
		first_ns = MIN_OF(first_ns, MAX_OF(call.span.start_ns, thread->known_ns));
	}
	return first_ns;
}

static void add_to_lane(struct giver *giver, struct scope_call call)
{
	const struct scope_thread *thread = &giver->threads[call.thread];
	const struct profile *profile = sink_profile(giver->sink);
	uint64_t start_ns = MAX_OF(call.span.start_ns, thread->known_ns), end_ns = span_end_ns(call.span);
	struct sample whole = {
		.time_ns = start_ns, .span_ns = end_ns - start_ns, .thread = thread->id, .has_time = true
	};
	if (thread->lane && end_ns >= start_ns && sink_keeps(giver->sink, &whole))
		trace_add_to_lane(sink_trace(giver->sink), thread->lane, (struct span){ start_ns, whole.span_ns },
		                  profile_frame_name(profile, profile->nodes[giver->weights[call.path].node].frame),
		                  SPAN_WORK);
}

static void add_calls(struct giver *giver, struct scope_timeline *timeline, bool weighs_calls)
{
	sink_keeps_time(giver->sink, find_known_times(timeline, giver->weights)); /* where the input starts */
	qsort(timeline->calls.items, timeline->calls.count, sizeof(struct scope_call), outer_first);
	for (size_t i = 0; i < timeline->calls.count; i++) {
		struct scope_call call = timeline->calls.items[i];
		add_to_lane(giver, call);
		if (weighs_calls) {
			add(giver,
			    (struct scope_call){
				    { MAX_OF(call.span.start_ns, giver->threads[call.thread].known_ns), 0 },
				    call.path,
				    call.thread },
			    1);
			continue;
		}
		if (i && timeline->calls.items[i - 1].thread != call.thread)
			advance(giver, UINT64_MAX);
		advance(giver, call.span.start_ns);
		VECTOR_PUSH(giver->open, call);
	}
	advance(giver, UINT64_MAX);
}

int scope_timeline_give(struct scope_timeline *timeline, struct sink *sink, struct scope_weight *weights, size_t count,
                        bool weighs_calls)
{
	CLEANUP(mem_freep) struct sample *latest = mem_alloc(timeline->calls.count ? count : 0, sizeof(*latest));
	struct giver giver = { sink, weights, timeline->threads.items, .latest = latest };
	bool has_calls = timeline->calls.count > 0, is_partial = false;
	for (size_t i = 0; i < timeline->threads.count; i++)
		is_partial |= timeline->threads.items[i].has_earlier_calls;
	if (has_calls)
		add_calls(&giver, timeline, weighs_calls);
	mem_free(giver.open.items);
	timeline->calls.count = timeline->threads.count = 0;

	bool has_range = has_calls && sink_wants(sink)->choice.time_range.given;
	for (size_t i = 0; i < count && !giver.has_failed; i++) {
		bool is_timed = has_calls && latest[i].has_time;
		if (is_timed && !is_partial) {
			latest[i].weight = weight_sum(latest[i].weight, weight_of(weights[i].left));
			latest[i].span_ns += weighs_calls ? 0 : weights[i].left;
			weights[i].left = 0;
		}
		giver.has_failed = (is_timed && sink_add(sink, &latest[i]) < 0) ||
		                   (weights[i].left && !has_range &&
		                    sink_sample(sink, weights[i].node, weight_of(weights[i].left)) < 0);
	}
	if (is_partial && (has_range || sink_wants(sink)->keeps_times || sink_wants(sink)->keeps_timeline))
		diag_note(sink_diag(sink),
		          "%s: only each thread's last calls have times; raise FG_SCOPE_TIMELINE to keep more",
		          sink_input(sink)->name);
	return giver.has_failed ? -1 : 0;
}
