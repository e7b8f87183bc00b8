/* A call that failed with EINTR is made again as it was, and interrupted when its first timeout would have passed. A
 * transfer that returned early is followed by calls for the rest, and the program is given their sum. */
#include "record/ptrace/repair.h"
#include "record/ptrace/roster.h"

#include <errno.h>

/* The kernel's ERESTARTNOHAND: restart the call, or fail with EINTR if a handler runs. */
#define RESTART_UNLESS_HANDLED 514
#define IGNORED_BY_DEFAULT                                                                                             \
	(TASK_SIGNAL_BIT(SIGCHLD) | TASK_SIGNAL_BIT(SIGCONT) | TASK_SIGNAL_BIT(SIGURG) | TASK_SIGNAL_BIT(SIGWINCH))

/* A moment by which the call had begun, so that it never times out early. */
static uint64_t start_of(struct traced_thread *thread, const struct task_call *call)
{
	struct task_status status;
	bool was_seen = thread->is_asleep && memcmp(&thread->position.call, call, sizeof(*call)) == 0 &&
	                task_read_status(&thread->task, &status) && status.sleeps == thread->sleeps;
	return was_seen ? thread->asleep_since_ns : clock_now_ns();
}

static void set_deadline(struct traced_thread *thread, const struct task_call *call, bool has_just_begun)
{
	struct call_limit limit = call_limit_of(thread->process->pid, thread->task.tid, call);
	thread->repair.timeout_result = limit.result;
	thread->repair.deadline_ns = 0;
	if (limit.timeout_ns)
		thread->repair.deadline_ns =
			(has_just_begun ? clock_now_ns() : start_of(thread, call)) + limit.timeout_ns;
}

static bool is_overdue(const struct repair *repair)
{
	return repair->deadline_ns && clock_now_ns() >= repair->deadline_ns;
}

static void repeat(struct traced_thread *thread, struct tracee_state *state)
{
	struct repair *repair = &thread->repair;
	bool has_timed_out = is_overdue(repair);
	tracee_set_result(state, has_timed_out ? repair->timeout_result : -RESTART_UNLESS_HANDLED);
	tracee_write_state(thread->task.tid, state);
	repair->piece_size = 0;
	repair->stage = repair->deadline_ns && !has_timed_out ? REPAIR_ENTERING : REPAIR_NONE;
}

/* Aims `aimed` at the next piece of the transfer in `repair->state`, if there is one. */
static bool find_rest(struct traced_thread *thread, struct tracee_state *aimed)
{
	struct repair *repair = &thread->repair;
	struct task_call call, rest;
	tracee_last_call(&repair->state, &call);
	repair->piece_size = call_for_rest(thread->process->pid, thread->task.tid, &call,
	                                   (uint64_t)tracee_result(&repair->state), &rest);
	*aimed = repair->state;
	if (repair->piece_size)
		tracee_aim_call(aimed, 0, &rest);
	return repair->piece_size;
}

static void enter_rest(struct tracer *tracer, struct traced_thread *thread, const struct tracee_state *aimed)
{
	if (is_overdue(&thread->repair))
		return;
	if (tracer->phase == TRACER_LEAVING) {
		tracer->totals.calls_cut++;
		return;
	}
	tracee_write_state(thread->task.tid, aimed);
	thread->repair.stage = REPAIR_ENTERING;
}

static bool may_be_cut(const struct tracee_state *state, struct task_call *call)
{
	int64_t result = tracee_result(state);
	return tracee_last_call(state, call) &&
	       (result == -EINTR ? call_is_repeatable(call) : result > 0 && call_is_transfer(call));
}

void repair_begin(struct tracer *tracer, struct traced_thread *thread, struct tracee_state *state)
{
	struct repair *repair = &thread->repair;
	struct task_call call;
	struct tracee_state aimed;
	if (repair->stage == REPAIR_ENTERING || !may_be_cut(state, &call))
		return;
	bool is_known = repair->stage == REPAIR_RETURNED, has_failed = tracee_result(state) < 0;
	repair->state = *state;
	if (!has_failed && !find_rest(thread, &aimed))
		return;
	if (!is_known)
		set_deadline(thread, &call, false);
	if (has_failed)
		repeat(thread, state);
	else
		enter_rest(tracer, thread, &aimed);
}

/* A short transfer is left short if the timer rang only after it, since it may have timed out. */
void repair_answer_timer(struct tracer *tracer, struct traced_thread *thread, struct tracee_state *state)
{
	if (tracer->opts.timers_cut_calls || thread->repair.is_timer_pending || tracee_result(state) == -EINTR)
		repair_begin(tracer, thread, state);
	thread->repair.is_timer_pending = false;
}

/* The program's call ends here, as it would have alone. */
static void abandon(struct traced_thread *thread)
{
	if (thread->repair.stage == REPAIR_ENTERING)
		tracee_write_state(thread->task.tid, &thread->repair.state);
	thread->repair.stage = REPAIR_NONE;
}

void repair_answer_signal(struct tracer *tracer, struct traced_thread *thread, int signal)
{
	struct tracee_state state;
	struct task_call call;
	struct task_status status;
	if (!tracee_read_state(thread->task.tid, &state) ||
	    (thread->repair.stage == REPAIR_NONE && !may_be_cut(&state, &call)) ||
	    !task_read_status(&thread->task, &status))
		return;
	if ((status.ignored | (IGNORED_BY_DEFAULT & ~status.caught)) & TASK_SIGNAL_BIT(signal))
		repair_begin(tracer, thread, &state);
	else
		abandon(thread);
}

void repair_answer_suspension(struct traced_thread *thread)
{
	struct tracee_state state;
	struct task_call call;
	abandon(thread);
	if (tracee_read_state(thread->task.tid, &state) && may_be_cut(&state, &call)) {
		tracee_forget_call(&state);
		tracee_write_state(thread->task.tid, &state);
	}
}

static void end_piece(struct tracer *tracer, struct traced_thread *thread, int64_t moved)
{
	struct repair *repair = &thread->repair;
	struct tracee_state aimed;
	struct task_call call;
	bool is_whole = moved == (int64_t)repair->piece_size;
	if (moved > 0)
		tracee_set_result(&repair->state, tracee_result(&repair->state) + moved);
	tracee_write_state(thread->task.tid, &repair->state);
	if (moved > 0 && repair->deadline_ns && tracee_last_call(&repair->state, &call))
		set_deadline(thread, &call, true);
	if (is_whole && find_rest(thread, &aimed))
		enter_rest(tracer, thread, &aimed);
}

/* Whether a signal or we ended the call is told by the stop that comes next, if any does before the next call. */
void repair_answer_call_stop(struct tracer *tracer, struct traced_thread *thread)
{
	struct repair *repair = &thread->repair;
	struct tracee_state state;
	struct task_status status;
	/* A timer that is due rings at any stop, and so at this one before the call. */
	if (repair->stage != REPAIR_INSIDE && task_read_status(&thread->task, &status))
		repair->is_timer_pending = status.pending & TASK_SIGNAL_BIT(TIMER_SIGNAL);
	if (repair->stage == REPAIR_ENTERING) {
		repair->stage = REPAIR_INSIDE;
		if (repair->deadline_ns)
			tracer->repair_due_ns = MIN_OF(tracer->repair_due_ns, repair->deadline_ns);
		return;
	}
	if (repair->stage != REPAIR_INSIDE || !tracee_read_state(thread->task.tid, &state)) {
		repair->stage = REPAIR_NONE;
		return;
	}
	int64_t result = tracee_result(&state);
	repair->stage = repair->piece_size || result == -EINTR ? REPAIR_RETURNED : REPAIR_NONE;
	if (repair->piece_size) {
		end_piece(tracer, thread, result);
	} else if (result == -EALREADY) { /* how a connect times out the second time */
		tracee_set_result(&state, repair->timeout_result);
		tracee_write_state(thread->task.tid, &state);
	}
}

void repair_enforce_deadlines(struct tracer *tracer, uint64_t now_ns)
{
	tracer->repair_due_ns = UINT64_MAX;
	for (size_t i = 0; i < tracer->threads.count; i++) {
		struct traced_thread *thread = tracer->threads.items[i];
		if (thread->repair.stage != REPAIR_INSIDE || !thread->repair.deadline_ns)
			continue;
		if (thread->repair.deadline_ns <= now_ns)
			roster_interrupt(thread);
		else
			tracer->repair_due_ns = MIN_OF(tracer->repair_due_ns, thread->repair.deadline_ns);
	}
}
