/* For each process: how long its frames took, and its worst late ones. */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/android/frames.h"
#include "analysis/sentence.h"

#define PROCESSES_MAX 10
#define LATE_MAX 5
#define NOTICEABLE_NS 1000000

/* One process's frames, the longest first. */
struct process {
	const struct drawn_frame *const *frames;
	size_t count, late;
};

void jank_describe(struct buffer *text, uint32_t jank)
{
	static const char *const names[] = {
		NULL,
		"SurfaceFlinger Scheduling",
		"Prediction Error",
		"Display HAL",
		"SurfaceFlinger CPU Deadline Missed",
		"SurfaceFlinger GPU Deadline Missed",
		"App Deadline Missed",
		"Buffer Stuffing",
		"Unknown Jank",
		"SurfaceFlinger Stuffing",
		"Dropped Frame",
	};
	size_t start = text->len;
	for (size_t bit = 1; bit < ARRAY_LEN(names); bit++)
		if (jank >> bit & 1)
			buffer_printf(text, "%s%s", text->len > start ? ", " : "", names[bit]);
}

static void describe_cause(struct buffer *text, const struct drawn_frame *frame)
{
	static const char *const phrases[CAUSE_COUNT] = {
		[CAUSE_APP] = " ran for ",
		[CAUSE_APP_BLOCKED] = " was blocked for ",
		[CAUSE_APP_RUNNABLE] = " waited for a core for ",
		[CAUSE_GPU_HARDWARE] = "The GPU worked on it for ",
		[CAUSE_FENCE] = "It waited for a fence for ",
		[CAUSE_GPU_QUEUE] = "It was in the driver's queue for ",
		[CAUSE_GPU_RING] = "It waited in the GPU's ring for ",
		[CAUSE_PREEMPTED] = "The GPU preempted it for ",
		[CAUSE_COMPOSITOR] = "It waited for a buffer for ",
	};
	if (!frame->cause_ns)
		return;
	bool is_unsure = frame->cause == CAUSE_APP && !frame->ui.has_states && !frame->render.has_states;
	buffer_add_string(
		text, frame->cause_thread.len && !slice_starts_with(frame->cause_thread, "thread ") ? " Thread " : " ");
	if (slice_starts_with(frame->cause_thread, "thread "))
		buffer_add_string(text, "The ");
	sentence_add_name(text, frame->cause_thread);
	buffer_add_string(text, is_unsure ? " took " : phrases[frame->cause]);
	sentence_add_duration(text, (double)frame->cause_ns);
	buffer_add_string(text, is_unsure ? "; scheduler events would tell running from waiting." : ".");
}

static void describe_late(struct buffer *text, const struct drawn_frame *frame)
{
	buffer_printf(text, "  Frame %" PRIu64 ": %s, ", frame->id, late_cause_name(frame->cause));
	sentence_add_duration(text, (double)frame->span.duration_ns);
	if (frame->delay_ns >= NOTICEABLE_NS) {
		buffer_add_string(text, " from a start ");
		sentence_add_duration(text, (double)frame->delay_ns);
		buffer_add_string(text, " late,");
	}
	buffer_add_string(text, " for a budget of ");
	sentence_add_duration(text, (double)frame->budget_ns);
	if (frame->jank > 1) {
		buffer_add_string(text, " (");
		jank_describe(text, frame->jank);
		buffer_add_byte(text, ')');
	}
	buffer_add_byte(text, '.');
	describe_cause(text, frame);
	buffer_add_byte(text, '\n');
}

static void describe_process(struct buffer *text, const struct process *process)
{
	static const unsigned percents[] = { 50, 90, 99 };
	buffer_add_string(text, "Frames of ");
	sentence_add_name(text, process->frames[0]->process);
	buffer_printf(text, ": %zu, with %zu late", process->count, process->late);
	for (size_t i = 0; i < ARRAY_LEN(percents); i++) {
		size_t rank = (process->count * percents[i] + 99) / 100;
		buffer_printf(text, "%s p%u ", i ? "," : ";", percents[i]);
		sentence_add_duration(text, (double)process->frames[process->count - rank]->span.duration_ns);
	}
	buffer_add_string(text, ".\n");
	size_t listed = 0;
	for (size_t i = 0; i < process->count && listed < LATE_MAX; i++)
		if (process->frames[i]->is_late) {
			describe_late(text, process->frames[i]);
			listed++;
		}
	if (listed < process->late)
		buffer_printf(text, "  More late ones in the frames table: %zu.\n", process->late - listed);
}

static int by_process_and_length(const void *left, const void *right)
{
	const struct drawn_frame *a = *(const struct drawn_frame *const *)left,
				 *b = *(const struct drawn_frame *const *)right;
	int order = a->pid != b->pid ? COMPARE(a->pid, b->pid) : COMPARE(b->span.duration_ns, a->span.duration_ns);
	return order ? order : COMPARE(a, b);
}

/* Apps go before the compositor, which only passes their trouble on. */
static int worst_first(const void *left, const void *right)
{
	const struct process *a = left, *b = right;
	int order = COMPARE(!a->late, !b->late);
	order = order ? order : COMPARE(a->frames[0]->is_compositor, b->frames[0]->is_compositor);
	order = order ? order : COMPARE(b->late, a->late);
	order = order ? order : COMPARE(b->count, a->count);
	return order ? order : COMPARE(a->frames, b->frames);
}

void drawn_frames_describe(struct buffer *text, const struct display *display)
{
	size_t count = display->frames.count, process_count = 0;
	CLEANUP(mem_freep)
	const struct drawn_frame **sorted = (const struct drawn_frame **)mem_alloc(count, sizeof(void *));
	CLEANUP(mem_freep) struct process *processes = mem_alloc(count, sizeof(*processes));
	for (size_t i = 0; i < count; i++)
		sorted[i] = &display->frames.items[i];
	qsort((void *)sorted, count, sizeof(void *), by_process_and_length);
	for (size_t i = 0; i < count; i++) {
		if (!i || sorted[i]->pid != sorted[i - 1]->pid)
			processes[process_count++].frames = sorted + i;
		processes[process_count - 1].count++;
		processes[process_count - 1].late += sorted[i]->is_late;
	}
	qsort(processes, process_count, sizeof(*processes), worst_first);
	for (size_t i = 0; i < process_count && i < PROCESSES_MAX; i++)
		describe_process(text, &processes[i]);
	if (process_count > PROCESSES_MAX)
		buffer_printf(text, "More processes in the frames table: %zu.\n", process_count - PROCESSES_MAX);
}
