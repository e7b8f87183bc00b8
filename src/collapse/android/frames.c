/* Frames, put together from FrameTimeline's or else from the slices in which an app draws. */
#include <stdlib.h>

#include "collapse/android/session-private.h"

#define TIMELINE_JANK_MISSED                                                                                           \
	(JANK_COMPOSITOR_SCHEDULING | JANK_PREDICTION | JANK_DISPLAY_HAL | JANK_COMPOSITOR_CPU | JANK_COMPOSITOR_GPU | \
	 JANK_APP_DEADLINE | JANK_UNKNOWN | JANK_DROPPED)

typedef VECTOR(struct drawn_frame) frame_list;

void android_add_timeline_frame(struct android_session *session, const struct android_timeline_frame *frame)
{
	if (frame->is_expected && frame->is_compositor)
		VECTOR_PUSH(session->vsyncs[VSYNC_TIMELINE], frame->span.start_ns);
	VECTOR_PUSH(session->timeline, *frame);
}

static struct slice keep_name(struct android_session *session, struct slice name)
{
	struct strtab *names = &sink_display(session->sink)->names;
	uint32_t id = strtab_intern(names, name);
	return strtab_get(names, id);
}

/* Ids count up from the boot, so their low bits tell those of one trace apart. */
static uint64_t key_of(int32_t pid, uint64_t id)
{
	return intmap_pair((uint32_t)pid, (uint32_t)id);
}

static int by_start(const void *left, const void *right)
{
	const struct frame_slice *a = left, *b = right;
	return a->span.start_ns != b->span.start_ns ? COMPARE(a->span.start_ns, b->span.start_ns)
	                                            : COMPARE(a->is_render, b->is_render);
}

static void extend(struct span *span, struct span more)
{
	span->duration_ns = MAX_OF(span_end_ns(*span), span_end_ns(more)) - span->start_ns;
}

/* A thread may draw several windows for one frame. */
static void add_leg(struct android_session *session, struct drawn_frame *frame, const struct frame_slice *slice)
{
	const struct android_thread *thread = &session->threads.items[slice->thread];
	struct frame_leg *leg = slice->is_render ? &frame->render : &frame->ui;
	if (!leg->thread.ptr)
		*leg = (struct frame_leg){ slice->span, thread->tid,
			                   keep_name(session, android_thread_label(session, slice->thread)),
			                   thread->states.first != NULL };
	extend(&leg->span, slice->span);
	extend(&frame->span, slice->span);
}

/* The UI thread waits while the render thread takes the frame over, so without ids the overlap tells. */
static bool is_drawn_for(const struct drawn_frame *frame, const struct frame_slice *render)
{
	uint64_t slack_ns = frame->render.thread.ptr ? 0 : frame->budget_ns / 4;
	return (!frame->id || !render->id) &&
	       render->span.start_ns - MIN_OF(render->span.start_ns, slack_ns) <= span_end_ns(frame->ui.span);
}

/* `by_id` gives the index plus one. */
static void join_slices(struct android_session *session, frame_list *frames, struct intmap *by_id)
{
	CLEANUP(intmap_release) struct intmap latest = { 0 }; /* by process: the frame that its UI thread began last */
	if (session->frame_slices.count)
		qsort(session->frame_slices.items, session->frame_slices.count, sizeof(struct frame_slice), by_start);
	for (size_t i = 0; i < session->frame_slices.count; i++) {
		const struct frame_slice *slice = &session->frame_slices.items[i];
		int32_t pid = session->threads.items[slice->thread].pid;
		uint32_t index = slice->is_render && slice->id ? intmap_get(by_id, key_of(pid, slice->id)) : 0;
		uint32_t begun = intmap_get(&latest, (uint32_t)pid);
		if (!index && slice->is_render && begun && frames->items &&
		    is_drawn_for(&frames->items[begun - 1], slice))
			index = begun;
		if (!index || !frames->items) {
			VECTOR_PUSH(*frames, (struct drawn_frame){
						     .pid = pid,
						     .owner = android_thread_id(session, slice->thread),
						     .id = slice->id,
						     .span = slice->span,
						     .budget_ns = android_budget_ns(session, slice->span.start_ns) });
			index = (uint32_t)frames->count;
		}
		if (slice->id)
			*intmap_put(by_id, key_of(pid, slice->id)) = index;
		if (!slice->is_render)
			*intmap_put(&latest, (uint32_t)pid) = index;
		add_leg(session, &frames->items[index - 1], slice);
	}
}

static void add_frame(struct android_session *session, struct drawn_frame frame)
{
	if (!sink_keeps_interval(session->sink, frame.span.start_ns, span_end_ns(frame.span)))
		return;
	frame.process = keep_name(session, android_process_label(session, frame.pid));
	VECTOR_PUSH(sink_display(session->sink)->frames, frame);
}

static void add_from_timeline(struct android_session *session, const frame_list *joined, const struct intmap *by_id)
{
	CLEANUP(intmap_release) struct intmap expected = { 0 };
	const struct android_timeline_frame *all = session->timeline.items;
	for (size_t i = 0; i < session->timeline.count; i++)
		if (all[i].is_expected)
			*intmap_put(&expected, key_of(all[i].pid, all[i].id)) = (uint32_t)i + 1;
	for (const struct android_timeline_frame *actual = all; actual < all + session->timeline.count; actual++) {
		if (actual->is_expected)
			continue;
		uint32_t slices = intmap_get(by_id, key_of(actual->pid, actual->id));
		uint32_t plan = intmap_get(&expected, key_of(actual->pid, actual->id));
		struct drawn_frame frame =
			slices && joined->items ? joined->items[slices - 1] : (struct drawn_frame){ 0 };
		if (!slices)
			frame.owner = sink_thread(session->sink,
			                          (struct sampled_thread){ android_process_label(session, actual->pid),
			                                                   actual->pid, actual->pid });
		frame.pid = actual->pid;
		frame.id = actual->id;
		frame.span = actual->span;
		frame.layer = keep_name(session, android_text(session, actual->layer));
		frame.is_from_timeline = true;
		frame.is_compositor = actual->is_compositor;
		frame.jank = actual->jank;
		frame.is_judged = actual->jank && !(session->opts->frame_hz > 0);
		frame.is_late =
			actual->jank & TIMELINE_JANK_MISSED && (!actual->is_early || actual->jank & JANK_APP_DEADLINE);
		frame.budget_ns = plan && !(session->opts->frame_hz > 0)
		                          ? all[plan - 1].span.duration_ns
		                          : android_budget_ns(session, frame.span.start_ns);
		if (plan && !(session->opts->frame_hz > 0))
			frame.delay_ns = frame.span.start_ns - MIN_OF(frame.span.start_ns, all[plan - 1].span.start_ns);
		add_frame(session, frame);
	}
}

void android_replay_frames(struct android_session *session)
{
	frame_list joined = { 0 };
	CLEANUP(intmap_release) struct intmap by_id = { 0 };
	CLEANUP(intmap_release) struct intmap counts = { 0 };
	join_slices(session, &joined, &by_id);
	bool has_timeline = false;
	for (size_t i = 0; i < session->timeline.count; i++)
		has_timeline |= !session->timeline.items[i].is_expected;
	if (has_timeline)
		add_from_timeline(session, &joined, &by_id);
	for (size_t i = 0; i < joined.count && !has_timeline; i++) {
		struct drawn_frame frame = joined.items[i];
		uint32_t number = ++*intmap_put(&counts, (uint32_t)frame.pid);
		frame.id = frame.id ? frame.id : number;
		add_frame(session, frame);
	}
	mem_free(joined.items);
}
