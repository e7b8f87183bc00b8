#include "record/ptrace/hosting.h"
#include "record/ptrace/accounts.h"
#include "record/ptrace/roster.h"
#include "record/ptrace/timers.h"

#define RED_ZONE_SIZE 128
#define BUSY_HOST_ERRANDS 32
/* If an errand raised one of these while it was blocked, the kernel would reset the program's handler. */
#define FAULT_SIGNALS (TASK_SIGNAL_BIT(SIGSYS) | TASK_SIGNAL_BIT(SIGSEGV) | TASK_SIGNAL_BIT(SIGILL))

/* Where a signal's frame would go, so nothing of the program's is there. */
static uint64_t scratch_address(const struct hosting *hosting)
{
	struct unwind_registers registers;
	tracee_unwind_registers(&hosting->state, &registers);
	return (registers.value[HOST_STACK_POINTER] - RED_ZONE_SIZE - ERRAND_WORDS * sizeof(uint64_t)) & ~UINT64_C(7);
}

static void fail_errands(struct tracer *tracer, struct traced_process *process)
{
	while (process->errands.count) {
		struct errand errand = process->errands.items[--process->errands.count];
		timers_conclude(tracer, process, &errand, NULL);
	}
}

static void end(const struct tracer *tracer, struct traced_thread *thread)
{
	struct hosting *hosting = thread->hosting;
	accounts_resume(tracer, thread);
	tracee_write_state(thread->task.tid, &hosting->state);
	tracee_swap_mask(thread->task.tid, hosting->mask);
	thread->is_interrupted |= hosting->must_stop_again;
	mem_free(hosting);
	thread->hosting = NULL;
}

/* A thread with work of its own is soon let go, but not between making a timer and starting it. */
static bool has_time(const struct tracer *tracer, const struct hosting *hosting)
{
	return hosting->was_asleep || tracer->phase != TRACER_SAMPLING || hosting->done_count < BUSY_HOST_ERRANDS ||
	       hosting->errand.kind == ERRAND_CREATE_TIMER;
}

static void go_on(struct tracer *tracer, struct traced_thread *thread)
{
	struct traced_process *process = thread->process;
	struct hosting *hosting = thread->hosting;
	while (process->errands.count && tracer->phase != TRACER_LEAVING && has_time(tracer, hosting)) {
		hosting->errand = process->errands.items[--process->errands.count];
		uint64_t words[ERRAND_WORDS] = { 0 }, address = scratch_address(hosting);
		struct task_call call;
		if (!timers_prepare(tracer, &hosting->errand, address, words, &call))
			continue;
		if ((hosting->errand.kind == ERRAND_CREATE_TIMER && !process->is_signal_safe) ||
		    !tracee_write_words(thread->task.tid, address, words, ERRAND_WORDS)) {
			timers_conclude(tracer, process, &hosting->errand, NULL);
			continue;
		}
		struct tracee_state state = hosting->state;
		tracee_aim_call(&state, process->call_instruction, &call);
		tracee_write_state(thread->task.tid, &state);
		hosting->has_entered = false;
		hosting->done_count++;
		return;
	}
	process->errands_are_urgent = process->errands.count || tracer->phase != TRACER_SAMPLING;
	end(tracer, thread);
}

/* A seccomp filter that we do not have ourselves might kill it for a call that it never makes. */
static bool make_ready(struct tracer *tracer, struct traced_thread *thread, const struct task_status *status)
{
	struct traced_process *process = thread->process;
	if (status->seccomp_count > tracer->own_seccomp_count)
		return false;
	if (!process->call_instruction)
		process->call_instruction = tracee_find_instruction(thread->task.tid);
	process->is_signal_safe = (status->ignored | status->caught) & TASK_SIGNAL_BIT(TIMER_SIGNAL);
	if (!process->is_signal_safe)
		VECTOR_PUSH(process->errands, (struct errand){ ERRAND_IGNORE_SIGNAL, 0, NO_TIMER });
	return process->call_instruction;
}

/* A sleeper runs all errands in one go, so a thread with work of its own need not be held up meanwhile. */
static bool has_sleeping_host(struct tracer *tracer, const struct traced_process *process)
{
	const struct traced_thread *host = roster_find(tracer, process->last_sleeping_host);
	return host && host->process == process && host->hosting && host->hosting->was_asleep;
}

void hosting_begin(struct tracer *tracer, struct traced_thread *thread, bool must_stop_again)
{
	pid_t tid = thread->task.tid;
	struct tracee_state state;
	struct task_status status;
	if (!thread->process->errands.count || tracer->phase == TRACER_LEAVING || !tracee_read_state(tid, &state) ||
	    !task_read_status(&thread->task, &status))
		return;
	struct unwind_registers registers;
	tracee_unwind_registers(&state, &registers);
	bool is_in_call = tracee_is_in_call(tid, &state);
	if (!state.is_native || !make_ready(tracer, thread, &status)) {
		fail_errands(tracer, thread->process);
		return;
	}
	if (!is_in_call && tracee_is_in_sequence(tid, registers.pc))
		return;
	bool was_asleep = is_in_call && tracee_result(&state) < 0;
	if (was_asleep) {
		accounts_pause(tracer, thread);
		thread->process->last_sleeping_host = tid;
	} else if (tracer->phase == TRACER_SAMPLING && !must_stop_again && has_sleeping_host(tracer, thread->process)) {
		return;
	}
	thread->hosting = mem_alloc(1, sizeof(*thread->hosting));
	*thread->hosting = (struct hosting){
		.state = state,
		.mask = tracee_swap_mask(tid, ~FAULT_SIGNALS),
		/* The kernel restarts a call only on the way out of a stop like this one. */
		.must_stop_again = must_stop_again || was_asleep,
		.was_asleep = was_asleep || must_stop_again,
	};
	go_on(tracer, thread);
}

void hosting_answer_call_stop(struct tracer *tracer, struct traced_thread *thread)
{
	struct hosting *hosting = thread->hosting;
	if (!hosting->has_entered) {
		hosting->has_entered = true;
		return;
	}
	struct tracee_state state;
	uint64_t words[ERRAND_WORDS];
	if (!tracee_read_state(thread->task.tid, &state))
		return;
	bool succeeded = tracee_result(&state) == 0 && process_read_memory(thread->task.tid, scratch_address(hosting),
	                                                                   words, sizeof(words)) == sizeof(words);
	timers_conclude(tracer, thread->process, &hosting->errand, succeeded ? words : NULL);
	go_on(tracer, thread);
}

int hosting_break_off(struct tracer *tracer, struct traced_thread *thread, int signal)
{
	siginfo_t info;
	bool is_our_fault = signal && (TASK_SIGNAL_BIT(signal) & FAULT_SIGNALS) &&
	                    tracee_read_signal(thread->task.tid, &info) && info.si_code > 0;
	VECTOR_PUSH(thread->process->errands, thread->hosting->errand);
	thread->process->errands_are_urgent = true;
	if (is_our_fault)
		fail_errands(tracer, thread->process);
	end(tracer, thread);
	return is_our_fault ? 0 : signal;
}
