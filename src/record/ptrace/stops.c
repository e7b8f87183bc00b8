#include "record/ptrace/stops.h"
#include "record/ptrace/accounts.h"
#include "record/ptrace/capture.h"
#include "record/ptrace/hosting.h"
#include "record/ptrace/repair.h"
#include "record/ptrace/roster.h"
#include "record/ptrace/sweep.h"
#include "record/ptrace/threads.h"
#include "record/ptrace/timers.h"

#include <sys/ptrace.h>
#include <sys/wait.h>

/* Any stop uses up an interrupt, but only the interrupt's own lets us repair a call that it has cut short. */
static void resume(struct traced_thread *thread, int signal)
{
	if (thread->is_interrupted && !thread->hosting)
		roster_interrupt(thread);
	tracee_resume(thread->task.tid, signal, thread->hosting || thread->repair.stage != REPAIR_NONE);
}

static void answer_timer(struct tracer *tracer, struct traced_thread *thread, const siginfo_t *info)
{
	struct tracee_state state;
	if (!tracee_read_state(thread->task.tid, &state))
		return;
	bool is_sampled = info->si_timerid == thread->timer && capture_stopped(tracer, thread, &state);
	repair_answer_timer(tracer, thread, &state);
	hosting_begin(tracer, thread, false);
	resume(thread, 0);
	if (is_sampled)
		accounts_charge_timer(tracer, thread, 1 + (uint64_t)info->si_overrun);
}

static void answer_signal(struct tracer *tracer, struct traced_thread *thread, int signal)
{
	siginfo_t info;
	if (signal == TIMER_SIGNAL && tracee_read_signal(thread->task.tid, &info) && timers_sent(&info)) {
		answer_timer(tracer, thread, &info);
		return;
	}
	if (signal)
		repair_answer_signal(tracer, thread, signal);
	resume(thread, signal);
}

/* Also a thread's first stop, and the one that SIGCONT causes. */
static void answer_interrupt(struct tracer *tracer, struct traced_thread *thread)
{
	struct tracee_state state;
	thread->is_interrupted = false;
	if (!tracee_read_state(thread->task.tid, &state))
		return;
	if (!thread->block)
		thread->block = tracee_thread_block(thread->task.tid, &state);
	bool is_sampled = sweep_capture(tracer, thread, &state);
	repair_begin(tracer, thread, &state);
	hosting_begin(tracer, thread, false);
	resume(thread, 0);
	if (is_sampled)
		sweep_post(tracer, thread);
	thread->want = WANT_NOTHING;
}

static void answer_suspension(struct tracer *tracer, struct traced_thread *thread)
{
	thread->is_interrupted = false;
	thread->want = WANT_NOTHING;
	repair_answer_suspension(thread);
	hosting_begin(tracer, thread, true);
	if (thread->hosting)
		resume(thread, 0);
	else
		tracee_stay_stopped(thread->task.tid);
}

static void answer_event(struct tracer *tracer, struct traced_thread *thread, int event)
{
	if (event == PTRACE_EVENT_EXEC) {
		threads_note_exec(tracer, thread);
	} else if (event == PTRACE_EVENT_EXIT) {
		accounts_close(tracer, thread);
		timers_take_back(thread);
		thread->is_exiting = true;
		thread->is_interrupted = false;
	}
	resume(thread, 0);
}

static void answer_stop(struct tracer *tracer, struct traced_thread *thread, int event, int signal)
{
	thread->sleeps++;
	thread->stops++;
	if (signal == TRACEE_CALL_STOP) {
		if (thread->hosting)
			hosting_answer_call_stop(tracer, thread);
		else
			repair_answer_call_stop(tracer, thread);
		resume(thread, 0);
		return;
	}
	if (thread->hosting && event != PTRACE_EVENT_EXEC) {
		int kept_signal = hosting_break_off(tracer, thread, event ? 0 : signal);
		signal = event ? signal : kept_signal;
	}
	if (!event)
		answer_signal(tracer, thread, signal);
	else if (event != PTRACE_EVENT_STOP)
		answer_event(tracer, thread, event);
	else if (signal == SIGTRAP)
		answer_interrupt(tracer, thread);
	else
		answer_suspension(tracer, thread);
}

void stops_answer(struct tracer *tracer, pid_t tid, int wait_status)
{
	struct traced_thread *thread = roster_find(tracer, tid);
	if (!WIFSTOPPED(wait_status)) {
		if (thread)
			threads_remove(tracer, thread);
		return;
	}
	int event = wait_status >> 16;
	if (!thread)
		thread = threads_add_newborn(tracer, tid);
	if (thread)
		answer_stop(tracer, thread, event, WSTOPSIG(wait_status));
	else
		tracee_resume(tid, event ? 0 : WSTOPSIG(wait_status), false);
}
