/* A sample weighs the CPU time that its thread has used since the last one, so a tick that is late, skipped or spent
 * waiting for a CPU changes no total. A wait lasts from the tick that finds a thread asleep to the tick that does not.
 */
#include "record/tracee.h"
#include "record/tracer.h"

/* More than a thread needs to restart a system call. */
#define GOING_BACK_NS 200000
/* A thread that is only ever found waking up is sampled there after this many tries. */
#define WAKING_PATIENCE 16
#define SLOW_SAMPLES 3

static uint64_t uncharged_ns(const struct traced_thread *thread)
{
	return thread->times.cpu_ns > thread->charged_ns ? thread->times.cpu_ns - thread->charged_ns : 0;
}

static void ask_to_stop(struct traced_thread *thread, enum stop_purpose purpose)
{
	if (tracee_interrupt(thread->task.tid))
		thread->purpose = purpose;
}

/* /proc gives only two registers, but they are enough unless a caller's frame hangs on another. */
static void visit_sleeper(struct tracer *tracer, struct traced_thread *thread, const struct task_status *status)
{
	struct snapshot *snapshot = &tracer->scratch;
	struct unwind_registers *registers = &snapshot->registers;
	*registers = (struct unwind_registers){ .known = 1U << HOST_STACK_POINTER };
	if (!task_read_position(thread->task.tid, &registers->value[HOST_STACK_POINTER], &registers->pc)) {
		thread->was_idle = false; /* look again at the next tick */
		return;
	}
	bool is_same_wait = thread->is_blocked && status->sleeps == thread->sleeps + thread->is_going_back &&
	                    thread->blocked_sp == registers->value[HOST_STACK_POINTER];
	thread->is_going_back = false;
	if (is_same_wait)
		return;

	tracer_end_wait(tracer, thread);
	tracer_copy_stack(tracer, thread, snapshot);
	bool is_complete = tracer_walk(tracer, thread, snapshot);
	if (!is_complete && status->state == 'S')
		ask_to_stop(thread, STOP_FOR_WAIT);
	else
		tracer_begin_wait(tracer, thread, snapshot);
}

void tracer_visit(struct tracer *tracer, struct traced_thread *thread)
{
	if (thread->purpose != STOP_NOT_ASKED || thread->is_exiting || thread->process->is_held)
		return;
	struct task_times before = thread->times;
	if (tracer->has_times && (!task_read_times(&thread->task, &thread->times) ||
	                          (thread->was_idle && thread->times.turns == before.turns)))
		return; /* it has not run since */
	struct task_status status;
	if (!tracer_read_status(tracer, thread, &status) || status.state == 'Z' || status.state == 'X')
		return;

	thread->was_idle = status.state != 'R';
	thread->has_slept = status.sleeps > thread->sleeps;
	if (thread->was_idle) {
		if (tracer->off_cpu)
			visit_sleeper(tracer, thread, &status);
	} else if (thread->is_going_back && !thread->has_slept && tracer->has_times &&
	           thread->times.cpu_ns - before.cpu_ns < GOING_BACK_NS) {
		thread->times.cpu_ns = before.cpu_ns;
	} else {
		if (!tracer->has_times)
			thread->times.cpu_ns += tracer->period_ns;
		ask_to_stop(thread, STOP_FOR_CPU);
		tracer_end_wait(tracer, thread); /* last, since naming the stack can take long */
	}
	thread->sleeps = status.sleeps;
}

/* A thread that has woken but is still in the queue for a CPU stands where it slept, not where it spent its time. */
static bool was_only_waking(struct traced_thread *thread, uint64_t turns_when_asked)
{
	return thread->has_slept && thread->times.turns != turns_when_asked && ++thread->wakings <= WAKING_PATIENCE;
}

static void sample_running(struct tracer *tracer, struct traced_thread *thread, bool in_system_call,
                           uint64_t turns_when_asked)
{
	if (uncharged_ns(thread) < tracer->period_ns / 4 ||
	    (in_system_call && was_only_waking(thread, turns_when_asked))) {
		tracee_resume(thread->task.tid, 0);
		return;
	}
	thread->wakings = 0;
	thread->latest.registers = tracer->scratch.registers;
	tracer_copy_stack(tracer, thread, &thread->latest);
	/* The first stacks in new code have its symbols loaded. What ran meanwhile would all fall to one sample. */
	bool keeps_stopped = tracer->may_pause && thread->process->samples_in_this_code++ < SLOW_SAMPLES;
	if (!keeps_stopped)
		tracee_resume(thread->task.tid, 0);
	tracer_walk_if_cheap(tracer, thread, &thread->latest);
	tracer_add_cpu_time(tracer, thread, &thread->latest, uncharged_ns(thread));
	thread->charged_ns = thread->times.cpu_ns;
	if (keeps_stopped)
		tracee_resume(thread->task.tid, 0);
}

static void sample_sleeping(struct tracer *tracer, struct traced_thread *thread)
{
	struct task_status status;
	if (tracer_read_status(tracer, thread, &status))
		thread->sleeps = status.sleeps;
	tracer_copy_stack(tracer, thread, &tracer->scratch);
	tracee_resume(thread->task.tid, 0);
	tracer_walk_if_cheap(tracer, thread, &tracer->scratch);
	tracer_begin_wait(tracer, thread, &tracer->scratch);
	thread->is_going_back = true;
}

void tracer_sample_stopped(struct tracer *tracer, struct traced_thread *thread, enum stop_purpose purpose)
{
	bool in_system_call;
	if (!tracee_read_registers(thread->task.tid, &tracer->scratch.registers, &in_system_call)) {
		tracee_resume(thread->task.tid, 0);
		return;
	}
	if (in_system_call)
		tracee_hide_interruption(thread->task.tid);
	uint64_t turns_when_asked = thread->times.turns;
	if (tracer->has_times)
		task_read_times(&thread->task, &thread->times);
	thread->was_idle = true;

	if (purpose == STOP_FOR_CPU)
		sample_running(tracer, thread, in_system_call, turns_when_asked);
	else if (in_system_call)
		sample_sleeping(tracer, thread);
	else /* it woke by itself */
		tracee_resume(thread->task.tid, 0);
}

/* The remainder goes to the thread's last stack. Threads that never had one take turns, as they would under a timer,
 * to show their time under their name alone. */
void tracer_settle(struct tracer *tracer, struct traced_thread *thread)
{
	tracer_end_wait(tracer, thread);
	if (thread->process->is_held || !tracer->has_times)
		return;
	task_read_times(&thread->task, &thread->times);
	uint64_t cpu_ns = uncharged_ns(thread);
	thread->charged_ns = thread->times.cpu_ns;
	if (!thread->latest.registers.pc) {
		tracer->unsampled_ns += cpu_ns;
		if (tracer->unsampled_ns < tracer->period_ns)
			return;
		cpu_ns = tracer->unsampled_ns;
		tracer->unsampled_ns = 0;
	}
	if (cpu_ns)
		tracer_add_cpu_time(tracer, thread, &thread->latest, cpu_ns);
}
