/* For each process: how much it used the GPU, its slowest batches, and what held those up. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/android/steps.h"
#include "analysis/sentence.h"

#define PROCESSES_MAX 10
#define BATCHES_MAX 3
#define FENCES_MAX 4

struct process {
	struct slice name;
	size_t batches, slow;
	double hardware_ns;
	const struct gpu_batch *slowest[BATCHES_MAX]; /* those with a verdict first */
};

static bool is_worse(const struct gpu_batch *batch, const struct gpu_batch *other)
{
	if (!batch->verdict != !other->verdict)
		return batch->verdict != NULL;
	return batch_elapsed_ns(batch) > batch_elapsed_ns(other);
}

static void count_batch(struct process *process, const struct gpu_batch *batch)
{
	process->batches++;
	process->slow += batch->verdict != NULL;
	process->hardware_ns += (double)(known_or(batch->hardware_ns, 0) - known_or(batch->preempted_ns, 0));
	for (size_t i = 0; i < BATCHES_MAX && batch; i++) {
		const struct gpu_batch *held = process->slowest[i];
		if (!held || is_worse(batch, held)) {
			process->slowest[i] = batch;
			batch = held;
		}
	}
}

static int worst_first(const void *left, const void *right)
{
	const struct process *a = left, *b = right;
	if (is_worse(a->slowest[0], b->slowest[0]))
		return -1;
	return is_worse(b->slowest[0], a->slowest[0]) ? 1 : COMPARE(a->slowest[0], b->slowest[0]);
}

static void add_time(struct buffer *text, const char *before, uint64_t time_ns)
{
	if (!is_known(time_ns))
		return;
	buffer_add_string(text, before);
	sentence_add_duration(text, (double)time_ns);
}

/* Name the last driver thread that woke `tid` in that time, if there is one. */
static bool add_waker(struct buffer *text, const char *before, const struct gpu *gpu, int32_t tid, struct span time)
{
	for (size_t i = gpu->wakeups.count; i--;) {
		const struct driver_wakeup *wakeup = &gpu->wakeups.items[i];
		if (wakeup->woken_tid == tid && wakeup->time_ns >= time.start_ns &&
		    wakeup->time_ns - time.start_ns <= time.duration_ns) {
			buffer_add_string(text, before);
			sentence_add_name(text, wakeup->waker);
			return true;
		}
	}
	return false;
}

/* Returns how many overlap `time`; `longest` gets those that do so most. */
static size_t find_fence_waits(const struct gpu *gpu, struct span time, const struct fence_wait *longest[FENCES_MAX])
{
	size_t count = 0;
	for (size_t i = 0; i < gpu->fence_waits.count; i++) {
		const struct fence_wait *wait = &gpu->fence_waits.items[i];
		if (!span_overlap_ns(wait->span, time))
			continue;
		count++;
		for (size_t place = 0; place < FENCES_MAX && wait; place++) {
			const struct fence_wait *held = longest[place];
			if (!held || span_overlap_ns(wait->span, time) > span_overlap_ns(held->span, time)) {
				longest[place] = wait;
				wait = held;
			}
		}
	}
	return count;
}

static void describe_queue_wait(struct buffer *text, const struct gpu *gpu, const struct gpu_batch *batch)
{
	struct span queued = { batch->queued_ns, batch->queue_ns };
	const struct fence_wait *longest[FENCES_MAX] = { 0 };
	size_t count = find_fence_waits(gpu, queued, longest);
	for (size_t i = 0; i < FENCES_MAX && longest[i]; i++) {
		buffer_add_string(text, "    Fence wait: ");
		sentence_add_name(text, longest[i]->name);
		buffer_add_string(text, " on ");
		sentence_add_name(text, longest[i]->thread);
		add_time(text, ", overlapping for ", span_overlap_ns(longest[i]->span, queued));
		add_waker(text, ", woken by ", gpu, longest[i]->tid, longest[i]->span);
		buffer_add_string(text, ".\n");
	}
	if (count > FENCES_MAX)
		buffer_printf(text, "    Fence waits that overlap less: %zu.\n", count - FENCES_MAX);
	if (!count)
		buffer_add_string(text, "    No traced fence wait overlaps its time in the queue.\n");
	if (batch->tid && add_waker(text, "    Meanwhile its thread was woken by ", gpu, batch->tid, queued))
		buffer_add_string(text, ".\n");
}

static void describe_hardware(struct buffer *text, const struct gpu *gpu, const struct gpu_batch *batch)
{
	if (known_or(batch->preemptions, 0)) {
		buffer_printf(text, "    Preempted %" PRIu64 " time%s", batch->preemptions,
		              batch->preemptions == 1 ? "" : "s");
		add_time(text, ", for ", batch->preempted_ns);
		buffer_add_string(text, ".\n");
	}
	if (!isnan(batch->busy_percent))
		buffer_printf(text, "    The GPU was %.0f%% busy.\n", batch->busy_percent);
	uint64_t saving_ns = batch_clock_saving_ns(gpu, batch);
	if (!is_known(saving_ns)) {
		buffer_add_string(text, "    The trace does not show its clock.\n");
	} else if (!saving_ns) {
		buffer_printf(text, "    It ran at %.0f MHz, the trace's highest clock.\n", batch->frequency_hz / 1e6);
	} else {
		buffer_printf(text, "    It ran at %.0f MHz; the trace's highest clock, %.0f MHz,",
		              batch->frequency_hz / 1e6, gpu->highest_hz / 1e6);
		add_time(text, " could save at most ", saving_ns);
		buffer_add_string(text, ".\n");
	}
}

static void describe_batch(struct buffer *text, const struct gpu *gpu, const struct gpu_batch *batch)
{
	buffer_printf(text, "  Context %" PRIu64 ", batch %" PRIu64 ": %s", batch->context, batch->timestamp,
	              batch->verdict ? batch->verdict : "the longest");
	add_time(text, is_known(batch->total_ns) ? ", " : ", at least ", batch_elapsed_ns(batch));
	add_time(text, "; queue ", batch->queue_ns);
	add_time(text, "; ring ", batch->ring_ns);
	add_time(text, "; hardware ", batch->hardware_ns);
	buffer_add_string(text, ".\n");
	if (batch->verdict && strcmp(batch->verdict, VERDICT_DRIVER) == 0)
		describe_queue_wait(text, gpu, batch);
	else if (batch->verdict)
		describe_hardware(text, gpu, batch);
}

static void describe_process(struct buffer *text, const struct gpu *gpu, const struct process *process)
{
	buffer_add_string(text, "GPU batches of ");
	sentence_add_name(text, process->name);
	buffer_printf(text, ": %zu, with %zu slow", process->batches, process->slow);
	if (process->hardware_ns > 0) {
		buffer_add_string(text, "; ");
		sentence_add_duration(text, process->hardware_ns);
		buffer_add_string(text, " on the hardware");
	}
	buffer_add_string(text, ".\n");
	for (size_t i = 0; i < BATCHES_MAX && process->slowest[i]; i++)
		if (process->slowest[i]->verdict || (i == 0 && batch_elapsed_ns(process->slowest[i])))
			describe_batch(text, gpu, process->slowest[i]);
}

void batches_describe(struct buffer *text, const struct gpu *gpu)
{
	CLEANUP(strtab_release) struct strtab names = { 0 };
	VECTOR(struct process) processes = { 0 };
	for (size_t i = 0; i < gpu->batches.count; i++) {
		const struct gpu_batch *batch = &gpu->batches.items[i];
		if (batch->never_runs)
			continue;
		uint32_t id = strtab_intern(&names, batch_owner(batch));
		while (id >= processes.count)
			VECTOR_PUSH(processes, (struct process){ .name = batch_owner(batch) });
		count_batch(&processes.items[id], batch);
	}
	if (processes.count)
		qsort(processes.items, processes.count, sizeof(*processes.items), worst_first);
	for (size_t i = 0; i < processes.count && i < PROCESSES_MAX; i++)
		describe_process(text, gpu, &processes.items[i]);
	if (processes.count > PROCESSES_MAX)
		buffer_printf(text, "More processes in the batches table: %zu.\n", processes.count - PROCESSES_MAX);
	mem_free(processes.items);
}
