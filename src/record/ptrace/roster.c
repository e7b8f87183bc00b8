#include "record/ptrace/roster.h"
#include "record/sampler.h"

#define FLUSH_SIZE ((size_t)64 << 10)
#define FLUSH_DELAY_NS (50 * NS_PER_MS)

void roster_post(struct tracer *tracer, const struct traced_thread *thread, struct note note, struct slice body)
{
	uint64_t now_ns = clock_now_ns();
	if (thread) {
		note.pid = thread->process->pid;
		note.tid = thread->task.tid;
	}
	if (!note.time_ns)
		note.time_ns = now_ns;
	channel_post(&tracer->channel, note, body);
	/* The recorder should open files, and ask for registers, while they are still there. */
	bool is_urgent = note.kind == NOTE_CODE || note.kind == NOTE_BLOCK || !thread ||
	                 channel_backlog(&tracer->channel) >= FLUSH_SIZE;
	tracer->flush_ns = MIN_OF(tracer->flush_ns,
	                          is_urgent ? 0 : now_ns + (tracer->is_hasty ? SAMPLER_HASTE_NS : FLUSH_DELAY_NS));
	if (tracer->snapshots &&
	    (note.kind == NOTE_EXEC || (note.pid == note.tid && (note.kind == NOTE_FORK || note.kind == NOTE_EXIT))))
		snapshots_forget(tracer->snapshots, note.pid);
}

size_t roster_position(const struct tracer *tracer, pid_t tid)
{
	size_t low = 0, high = tracer->threads.count;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (tracer->threads.items[middle]->task.tid < tid)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct traced_thread *roster_find(const struct tracer *tracer, pid_t tid)
{
	size_t at = roster_position(tracer, tid);
	bool found = at < tracer->threads.count && tracer->threads.items[at]->task.tid == tid;
	return found ? tracer->threads.items[at] : NULL;
}

void roster_interrupt(struct traced_thread *thread)
{
	thread->is_interrupted = tracee_interrupt(thread->task.tid);
}

void roster_note_status(struct tracer *tracer, struct traced_thread *thread, const struct task_status *status)
{
	thread->own_tid = status->own_tid;
	if (strcmp(thread->name, status->name) == 0)
		return;
	memcpy(thread->name, status->name, sizeof(thread->name));
	roster_post(tracer, thread, (struct note){ .kind = NOTE_NAME }, slice_from(thread->name));
}

bool roster_read_status(struct tracer *tracer, struct traced_thread *thread, struct task_status *status)
{
	if (!task_read_status(&thread->task, status))
		return false;
	roster_note_status(tracer, thread, status);
	return true;
}
