#include "analysis/android/frames.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/android/steps.h"

/* A wait is the cause, though work took longer, if it has this share and the frame would be on time without it. */
#define WAIT_SHARE 0.25
/* Beyond these, the rest of a frame's time is unknown. */
#define STEPS_MAX 4096
#define BATCHES_MAX 256

/* Where one frame's time went. */
struct inquiry {
	const struct display *display;
	const struct gpu_batch *const *batches; /* those that it queued */
	size_t batch_count;
	const struct gpu_batch *last; /* of those, to retire; may be NULL */
	int32_t pid;
	uint64_t time_ns[CAUSE_COUNT], ui_ns[CAUSE_COUNT];
};

const char *late_cause_name(enum late_cause cause)
{
	static const char *const names[] = {
		[CAUSE_UNKNOWN] = "unknown",           [CAUSE_APP] = "app",
		[CAUSE_GPU_HARDWARE] = "gpu-hardware", [CAUSE_APP_BLOCKED] = "app-blocked",
		[CAUSE_APP_RUNNABLE] = "app-runnable", [CAUSE_FENCE] = "fence",
		[CAUSE_GPU_QUEUE] = "gpu-queue",       [CAUSE_GPU_RING] = "gpu-ring",
		[CAUSE_PREEMPTED] = "preempted",       [CAUSE_COMPOSITOR] = "compositor",
	};
	return names[cause];
}

static int compare_stalls(const void *left, const void *right)
{
	const struct stall *a = left, *b = right;
	if (a->kind != b->kind || a->id != b->id)
		return a->kind != b->kind ? COMPARE(a->kind, b->kind) : COMPARE(a->id, b->id);
	return COMPARE(span_end_ns(a->span), span_end_ns(b->span));
}

/* Whether the thread is so stalled at `now_ns`. `*until_ns` is lowered to where the answer changes. */
static bool is_stalled(const struct display *display, enum stall_kind kind, int32_t id, uint64_t now_ns,
                       uint64_t *until_ns)
{
	const struct stall now = { { now_ns, 0 }, id, kind };
	size_t low = 0;
	for (size_t high = display->stalls.count; low < high;) {
		size_t middle = low + (high - low) / 2;
		if (compare_stalls(&display->stalls.items[middle], &now) <= 0)
			low = middle + 1;
		else
			high = middle;
	}
	const struct stall *next = low < display->stalls.count ? &display->stalls.items[low] : NULL;
	if (!next || next->kind != kind || next->id != id)
		return false;
	bool has_begun = next->span.start_ns <= now_ns;
	*until_ns = MIN_OF(*until_ns, has_begun ? span_end_ns(next->span) : next->span.start_ns);
	return has_begun;
}

static struct span between(uint64_t start_ns, uint64_t end_ns)
{
	return (struct span){ start_ns, is_known(end_ns) && end_ns > start_ns ? end_ns - start_ns : 0 };
}

/* The driver holds a batch back until its fences have been signalled. */
static uint64_t fenced_ns(const struct inquiry *inquiry, struct span window)
{
	uint64_t sum_ns = 0, now_ns = window.start_ns;
	for (size_t step = 0; now_ns < span_end_ns(window) && step < BATCHES_MAX; step++) {
		uint64_t until_ns = span_end_ns(window);
		if (is_stalled(inquiry->display, STALL_PROCESS_FENCE, inquiry->pid, now_ns, &until_ns))
			sum_ns += until_ns - now_ns;
		now_ns = until_ns;
	}
	return sum_ns;
}

static void charge(struct inquiry *inquiry, enum late_cause cause, uint64_t time_ns, uint64_t *left_ns)
{
	time_ns = MIN_OF(time_ns, *left_ns);
	inquiry->time_ns[cause] += time_ns;
	*left_ns -= time_ns;
}

/* A time in which the frame waited for the GPU. Returns the part that its batches do not explain. */
static uint64_t charge_gpu(struct inquiry *inquiry, struct span window)
{
	uint64_t left_ns = window.duration_ns;
	const struct gpu_batch *last = inquiry->last;
	for (size_t i = 0; i < inquiry->batch_count; i++) {
		const struct gpu_batch *batch = inquiry->batches[i];
		if (!is_known(batch->hardware_start_ns) || !batch->hardware_ns)
			continue;
		uint64_t running_ns =
			span_overlap_ns(window, (struct span){ batch->hardware_start_ns, batch->hardware_ns });
		uint64_t lost_ns = MIN_OF(known_or(batch->preempted_ns, 0), running_ns);
		charge(inquiry, CAUSE_PREEMPTED, lost_ns, &left_ns);
		charge(inquiry, CAUSE_GPU_HARDWARE, running_ns - lost_ns, &left_ns);
	}
	if (!last || !is_known(last->submitted_ns))
		return left_ns;
	struct span queued =
		between(MAX_OF(last->queued_ns, window.start_ns), MIN_OF(last->submitted_ns, span_end_ns(window)));
	uint64_t fence_ns = fenced_ns(inquiry, queued);
	charge(inquiry, CAUSE_FENCE, fence_ns, &left_ns);
	charge(inquiry, CAUSE_GPU_QUEUE, queued.duration_ns - fence_ns, &left_ns);
	if (is_known(last->hardware_start_ns))
		charge(inquiry, CAUSE_GPU_RING,
		       span_overlap_ns(window, between(last->submitted_ns, last->hardware_start_ns)), &left_ns);
	else
		charge(inquiry, CAUSE_GPU_HARDWARE,
		       span_overlap_ns(window, between(last->submitted_ns, last->retired_ns)), &left_ns);
	return left_ns;
}

static void charge_thread(struct inquiry *inquiry, const struct frame_leg *leg, struct span window)
{
	uint64_t now_ns = window.start_ns;
	for (size_t step = 0; now_ns < span_end_ns(window) && step < STEPS_MAX; step++) {
		uint64_t until_ns = span_end_ns(window);
		bool is[STALL_BLOCKED + 1];
		for (enum stall_kind kind = 0; kind <= STALL_BLOCKED; kind++)
			is[kind] = is_stalled(inquiry->display, kind, leg->tid, now_ns, &until_ns);
		uint64_t time_ns = until_ns - now_ns;
		enum late_cause cause = is[STALL_BLOCKED] ? CAUSE_APP_BLOCKED : CAUSE_APP;
		if (is[STALL_RUNNABLE])
			cause = CAUSE_APP_RUNNABLE;
		else if (is[STALL_IDLE])
			cause = CAUSE_UNKNOWN;
		else if (is[STALL_GPU_FENCE] || is[STALL_FENCE])
			cause = CAUSE_FENCE;
		else if (is[STALL_BUFFER] && (is[STALL_BLOCKED] || !leg->has_states))
			cause = CAUSE_COMPOSITOR;
		if (cause == CAUSE_FENCE && is[STALL_GPU_FENCE])
			time_ns = charge_gpu(inquiry, between(now_ns, until_ns));
		inquiry->time_ns[cause] += time_ns;
		now_ns = until_ns;
	}
}

/* The frame goes from the UI thread to the render thread, and from there to the GPU. */
static void follow(struct inquiry *inquiry, const struct drawn_frame *frame)
{
	uint64_t end_ns = span_end_ns(frame->span), ui_end_ns = MIN_OF(span_end_ns(frame->ui.span), end_ns);
	uint64_t drawn_ns = MIN_OF(span_end_ns(frame->render.span), end_ns);
	uint64_t handed_ns = frame->render.thread.ptr ? MIN_OF(frame->render.span.start_ns, ui_end_ns) : ui_end_ns;
	uint64_t due_ns = frame->span.start_ns - frame->delay_ns;
	if (frame->ui.thread.ptr)
		charge_thread(inquiry, &frame->ui, between(due_ns, handed_ns));
	charge_thread(inquiry, &frame->ui, between(MAX_OF(MAX_OF(drawn_ns, handed_ns), due_ns), ui_end_ns));
	memcpy(inquiry->ui_ns, inquiry->time_ns, sizeof(inquiry->ui_ns));
	charge_thread(inquiry, &frame->render,
	              between(MAX_OF(frame->render.span.start_ns, frame->span.start_ns), drawn_ns));

	uint64_t rest_ns =
		charge_gpu(inquiry, between(MAX_OF(MAX_OF(drawn_ns, ui_end_ns), frame->span.start_ns), end_ns));
	/* FrameTimeline's frame ends when the GPU signals its fence. */
	if (frame->is_from_timeline && frame->render.thread.ptr && !inquiry->last)
		inquiry->time_ns[CAUSE_FENCE] += rest_ns;
	uint64_t *unknown_ns = &inquiry->time_ns[CAUSE_UNKNOWN];
	*unknown_ns = end_ns - due_ns;
	for (enum late_cause cause = CAUSE_APP; cause < CAUSE_COUNT; cause++)
		*unknown_ns -= MIN_OF(*unknown_ns, inquiry->time_ns[cause]);
}

static enum late_cause longest_from(const struct inquiry *inquiry, enum late_cause first)
{
	enum late_cause longest = first;
	for (enum late_cause cause = first; cause < CAUSE_COUNT; cause++)
		if (inquiry->time_ns[cause] > inquiry->time_ns[longest])
			longest = cause;
	return longest;
}

static void blame_by_time(struct inquiry *inquiry, struct drawn_frame *frame)
{
	follow(inquiry, frame);
	enum late_cause wait = longest_from(inquiry, CAUSE_APP_BLOCKED);
	uint64_t wait_ns = inquiry->time_ns[wait], duration_ns = frame->delay_ns + frame->span.duration_ns;
	bool is_decisive = (double)wait_ns >= WAIT_SHARE * (double)duration_ns &&
	                   duration_ns - MIN_OF(wait_ns, duration_ns) <= frame->budget_ns;
	frame->cause = is_decisive && wait_ns ? wait : longest_from(inquiry, CAUSE_UNKNOWN);
	frame->cause_ns = frame->cause == CAUSE_UNKNOWN ? 0 : inquiry->time_ns[frame->cause];
	if (frame->cause == CAUSE_APP || frame->cause == CAUSE_APP_BLOCKED || frame->cause == CAUSE_APP_RUNNABLE)
		frame->cause_thread =
			inquiry->ui_ns[frame->cause] > frame->cause_ns / 2 ? frame->ui.thread : frame->render.thread;
}

static void blame(struct inquiry *inquiry, struct drawn_frame *frame)
{
	const uint32_t of_compositor =
		JANK_COMPOSITOR_SCHEDULING | JANK_DISPLAY_HAL | JANK_COMPOSITOR_CPU | JANK_COMPOSITOR_GPU;
	bool overran =
		frame->jank & JANK_APP_DEADLINE || (!(frame->is_judged && frame->jank & of_compositor) &&
	                                            frame->delay_ns + frame->span.duration_ns > frame->budget_ns);
	if (frame->is_compositor)
		frame->cause = frame->jank & of_compositor || overran ? CAUSE_COMPOSITOR : CAUSE_UNKNOWN;
	else if (!overran)
		frame->cause = frame->jank & of_compositor ? CAUSE_COMPOSITOR : CAUSE_UNKNOWN;
	else if (frame->ui.thread.ptr || frame->render.thread.ptr || inquiry->last)
		blame_by_time(inquiry, frame);
	else
		frame->cause = frame->jank & JANK_APP_DEADLINE ? CAUSE_APP : CAUSE_UNKNOWN;
}

static int by_owner_and_time(const void *left, const void *right)
{
	const struct gpu_batch *a = *(const struct gpu_batch *const *)left,
			       *b = *(const struct gpu_batch *const *)right;
	return a->pid != b->pid ? COMPARE(a->pid, b->pid) : COMPARE(a->queued_ns, b->queued_ns);
}

/* Those that its process queued while it drew. */
static void find_batches(struct inquiry *inquiry, const struct drawn_frame *frame, const struct gpu_batch **sorted,
                         size_t count)
{
	struct span drawing = frame->render.thread.ptr ? frame->render.span
	                      : frame->ui.thread.ptr   ? frame->ui.span
	                                               : frame->span;
	const struct gpu_batch start = { .pid = frame->pid, .queued_ns = drawing.start_ns }, *wanted = &start;
	size_t low = 0;
	for (size_t high = count; low < high;) {
		size_t middle = low + (high - low) / 2;
		if (by_owner_and_time((const void *)&sorted[middle], (const void *)&wanted) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	inquiry->batches = sorted + low;
	for (; low < count && inquiry->batch_count < BATCHES_MAX; low++, inquiry->batch_count++) {
		const struct gpu_batch *batch = sorted[low];
		if (batch->pid != frame->pid || batch->queued_ns > span_end_ns(drawing))
			break;
		if (is_known(batch->retired_ns) && (!inquiry->last || batch->retired_ns > inquiry->last->retired_ns))
			inquiry->last = batch;
	}
}

static void judge_all(struct display *display, const struct gpu *gpu)
{
	CLEANUP(mem_freep)
	const struct gpu_batch **sorted = (const struct gpu_batch **)mem_alloc(gpu->batches.count, sizeof(void *));
	size_t count = 0;
	for (size_t i = 0; i < gpu->batches.count; i++)
		if (!gpu->batches.items[i].never_runs && gpu->batches.items[i].pid)
			sorted[count++] = &gpu->batches.items[i];
	qsort((void *)sorted, count, sizeof(void *), by_owner_and_time);
	if (display->stalls.count)
		qsort(display->stalls.items, display->stalls.count, sizeof(struct stall), compare_stalls);
	for (struct drawn_frame *frame = display->frames.items;
	     frame && frame < display->frames.items + display->frames.count; frame++) {
		struct inquiry inquiry = { .display = display, .pid = frame->pid };
		find_batches(&inquiry, frame, sorted, count);
		if (inquiry.last && !frame->is_from_timeline && inquiry.last->retired_ns > span_end_ns(frame->span))
			frame->span = between(frame->span.start_ns, inquiry.last->retired_ns);
		if (!frame->is_judged)
			frame->is_late = frame->span.duration_ns > frame->budget_ns;
		if (frame->is_late)
			blame(&inquiry, frame);
	}
}

static void add_to_lane(struct trace *trace, const struct drawn_frame *frame, struct buffer *text)
{
	struct lane *lane = trace_lane(trace, "frames", frame->process);
	lane->pid = frame->pid;
	text->len = 0;
	if (frame->is_late)
		buffer_printf(text, "%s: ", late_cause_name(frame->cause));
	buffer_printf(text, "frame %" PRIu64, frame->id);
	trace_add_to_lane(trace, lane, frame->span, buffer_slice(text), frame->is_late ? SPAN_LATE : SPAN_ON_TIME);
	if (!frame->is_late)
		return;
	char budget[NUMBER_TEXT_MAX] = "";
	number_format_duration(budget, frame->budget_ns);
	text->len = 0;
	buffer_printf(text, "late, with a budget of %s%s", budget, frame->jank > 1 ? "; " : "");
	jank_describe(text, frame->jank);
	lane->spans.items[lane->spans.count - 1].note = trace_note(trace, buffer_slice(text));
}

static int by_start(const void *left, const void *right)
{
	const struct drawn_frame *a = left, *b = right;
	int order = COMPARE(a->span.start_ns, b->span.start_ns);
	order = order ? order : COMPARE(a->pid, b->pid);
	return order ? order : slice_compare(a->layer, b->layer);
}

void drawn_frames_analyse(struct sink *sink)
{
	struct display *display = sink_display(sink);
	size_t kept = 0;
	for (size_t i = 0; i < display->frames.count; i++)
		if (sink_keeps(sink, &(struct sample){ .thread = display->frames.items[i].owner }))
			display->frames.items[kept++] = display->frames.items[i];
	display->frames.count = kept;
	if (!kept)
		return;
	qsort(display->frames.items, kept, sizeof(struct drawn_frame), by_start);
	judge_all(display, sink_gpu(sink));
	CLEANUP(buffer_release) struct buffer text = { 0 };
	for (size_t i = 0; i < kept && sink_wants(sink)->keeps_timeline; i++)
		add_to_lane(sink_trace(sink), &display->frames.items[i], &text);
}
