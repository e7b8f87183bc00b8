#include "record/ptrace/capture.h"
#include "record/ptrace/roster.h"

/* Of a stack whose top is not known, as a coroutine's, as much is copied as perf events give. */
#define UNKNOWN_STACK_SIZE ((uint64_t)64 << 10)
#define STACK_SIZE_MAX ((uint64_t)8 << 20)

static void read_layout(struct tracer *tracer, struct traced_thread *thread)
{
	CLEANUP(buffer_release) struct buffer code_lines = { 0 };
	if (!layout_read(&thread->process->layout, thread->task.tid, &code_lines))
		return;
	thread->process->code_changes++;
	if (tracer->snapshots)
		snapshots_map_lines(tracer->snapshots, thread->process->pid, buffer_slice(&code_lines));
	roster_post(tracer, thread, (struct note){ .kind = NOTE_CODE }, buffer_slice(&code_lines));
}

/* The stack that the thread was born with, or nothing if that is not known. */
static struct extent own_stack_of(const struct traced_thread *thread)
{
	const struct layout *layout = &thread->process->layout;
	if (thread->task.tid == thread->process->pid)
		return layout->main_stack;
	struct extent mapping = layout_writable_at(layout, thread->block);
	return (struct extent){ mapping.start, mapping.end ? thread->block : 0 };
}

static size_t append_memory(struct buffer *copy, pid_t tid, uint64_t start, uint64_t end)
{
	size_t size = MIN_OF(end - start, STACK_SIZE_MAX);
	size = process_read_memory(tid, start, buffer_reserve(copy, size), size);
	copy->len += size;
	return size;
}

/* A handler on an alternate stack has the stack pointer that it interrupted among its words. */
static uint64_t lowest_word_within(struct slice stack, struct extent extent)
{
	uint64_t lowest = extent.end;
	for (uint64_t word; stack.len >= sizeof(word); stack = slice_skip(stack, sizeof(word))) {
		memcpy(&word, stack.ptr, sizeof(word));
		if (word >= extent.start && word < lowest)
			lowest = word;
	}
	return lowest & ~(uint64_t)(sizeof(lowest) - 1);
}

static struct slice words_in(const struct buffer *copy)
{
	return slice_skip(buffer_slice(copy), sizeof(struct stack_head));
}

static void copy_stack(struct buffer *copy, const struct traced_thread *thread,
                       const struct unwind_registers *registers)
{
	struct stack_head head = { .registers = *registers };
	uint64_t bottom = registers->value[HOST_STACK_POINTER];
	copy->len = 0;
	buffer_reserve(copy, sizeof(head));
	copy->len = sizeof(head);
	if (registers->known) {
		struct extent own = own_stack_of(thread), here = layout_writable_at(&thread->process->layout, bottom);
		/* The leader of a process that a thread has forked is on that thread's stack. */
		uint64_t top = extent_holds(own, bottom) ? own.end
		               : thread->block > bottom && extent_holds(here, thread->block)
		                       ? thread->block
		                       : bottom + UNKNOWN_STACK_SIZE;
		head.stack_size = append_memory(copy, thread->task.tid, bottom, top);
		if (!extent_holds(own, bottom)) {
			head.outer_start = lowest_word_within(words_in(copy), own);
			append_memory(copy, thread->task.tid, head.outer_start, own.end);
		}
	}
	memcpy(copy->data, &head, sizeof(head));
}

static void add_snapshot(struct tracer *tracer, const struct traced_thread *thread)
{
	struct stack_head head;
	memcpy(&head, tracer->stack.data, sizeof(head));
	struct runtime_moment moment = { thread->process->pid,
		                         thread->task.tid,
		                         HOST_ARCH,
		                         &head.registers,
		                         { head.registers.value[HOST_STACK_POINTER],
		                           slice_take(words_in(&tracer->stack), head.stack_size) } };
	CLEANUP(buffer_release) struct buffer snapshot = { 0 };
	snapshots_take(tracer->snapshots, &moment, SNAPSHOT_STOPPED, &snapshot);
	head.snapshot_size = snapshot.len;
	memcpy(tracer->stack.data, &head, sizeof(head));
	buffer_add(&tracer->stack, buffer_slice(&snapshot));
}

void capture_stack(struct tracer *tracer, struct traced_thread *thread, const struct unwind_registers *registers,
                   const struct task_status *status)
{
	struct traced_process *process = thread->process;
	bool has_grown =
		status->library_kb != process->library_kb ||
		(registers->known && !layout_writable_at(&process->layout, registers->value[HOST_STACK_POINTER]).end);
	if (has_grown)
		read_layout(tracer, thread);
	process->library_kb = status->library_kb;
	copy_stack(&tracer->stack, thread, registers);
	if (!has_grown &&
	    !layout_is_current(&process->layout, thread->task.tid, registers->pc, words_in(&tracer->stack))) {
		read_layout(tracer, thread);
		copy_stack(&tracer->stack, thread, registers);
	}
	if (tracer->snapshots && registers->known)
		add_snapshot(tracer, thread);
}

bool capture_stopped(struct tracer *tracer, struct traced_thread *thread, const struct tracee_state *state)
{
	struct task_status status;
	if (tracer->phase != TRACER_SAMPLING || !roster_read_status(tracer, thread, &status))
		return false;
	thread->own_sleeps = status.sleeps - thread->stops;
	if (!thread->block)
		thread->block = tracee_thread_block(thread->task.tid, state);
	struct unwind_registers registers;
	tracee_unwind_registers(state, &registers);
	capture_stack(tracer, thread, &registers, &status);
	return true;
}

void capture_nothing(struct tracer *tracer)
{
	struct stack_head head = { 0 };
	tracer->stack.len = 0;
	buffer_add(&tracer->stack, (struct slice){ (const char *)&head, sizeof(head) });
}

void capture_post(struct tracer *tracer, struct traced_thread *thread, struct note note)
{
	if (channel_backlog(&tracer->channel) > STACKS_BACKLOG_MAX) { /* its time still counts */
		tracer->totals.dropped_stacks++;
		capture_nothing(tracer);
	}
	roster_post(tracer, thread, note, buffer_slice(&tracer->stack));
	if (thread->process->layout.due_ns && clock_now_ns() >= thread->process->layout.due_ns)
		read_layout(tracer, thread);
}
