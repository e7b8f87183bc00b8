/* A wait lasts from the look that finds a thread asleep to the look that finds that it has run; absences.c weighs it.
 */
#include "record/ptrace/sweep.h"

#include <errno.h>

#include "base/hash.h"
#include "record/ptrace/absences.h"
#include "record/ptrace/accounts.h"
#include "record/ptrace/capture.h"
#include "record/ptrace/roster.h"
#include "record/ptrace/timers.h"

/* While it only keeps an eye on timers and timeouts, the sweep is slow and takes a small share of a CPU. */
#define WATCH_INTERVAL_NS (20 * NS_PER_MS)
#define WATCH_INTERVAL_IN_COSTS 20
#define LOOKS_IN_STEP 16
/* About how many idle threads are looked at in a round: the more there are, the longer each may rest. */
#define IDLE_LOOKS_WATCHING 32
#define IDLE_LOOKS_SAMPLING 256
#define LOOK_TRIES 3
/* With so many turns on a CPU between looks, a wait is over before its stack can be read from outside. */
#define HECTIC_TURNS 16
/* More than a thread needs to restart a system call. */
#define GOING_BACK_NS 200000
/* A thread that is only ever found waking up is sampled there after this many tries. */
#define WAKING_PATIENCE 16

static void begin_wait(struct tracer *tracer, struct traced_thread *thread)
{
	capture_post(tracer, thread, (struct note){ .kind = NOTE_BLOCK, .time_ns = thread->asleep_since_ns });
	thread->is_blocked = true;
}

static void ask_for(struct traced_thread *thread, int want)
{
	thread->want = want;
	roster_interrupt(thread);
}

/* Not if that would start a timeout anew. */
static void ask_for_wait_stack(struct traced_thread *thread)
{
	const struct task_call *call = &thread->position.call;
	if (thread->has_ever_run || !call_is_repeatable(call) ||
	    !call_limit_of(thread->process->pid, thread->task.tid, call).timeout_ns)
		ask_for(thread, WANT_WAIT_STACK);
}

void sweep_want_registers(struct traced_thread *thread)
{
	struct task_status status;
	if (!thread->needs_registers && thread->is_blocked && !thread->hosting && !thread->is_interrupted &&
	    task_read_status(&thread->task, &status) && status.state == 'S')
		ask_for_wait_stack(thread);
	thread->needs_registers = true;
}

static void note_blocking(struct traced_thread *thread, const struct task_call *call)
{
	if (call->number < CALL_NUMBERS)
		thread->blocks_in[call->number] = true;
}

static bool has_stood_still(struct traced_thread *thread)
{
	struct task_times now = thread->times;
	task_read_times(&thread->task, &now);
	return now.turns == thread->times.turns && now.cpu_ns == thread->times.cpu_ns;
}

/* /proc gives only two registers, but they are enough unless a caller's frame hangs on another. Returns false if the
 * thread moved meanwhile. */
static bool look_at_sleeper(struct tracer *tracer, struct traced_thread *thread, const struct task_status *status)
{
	struct task_position position;
	if (!task_read_position(thread->task.tid, &position))
		return false;
	note_blocking(thread, &position.call);
	/* After a stop of ours it has gone to sleep once more. */
	bool is_same = thread->is_asleep && position.stack_pointer == thread->position.stack_pointer &&
	               status->sleeps == thread->sleeps + thread->is_going_back;
	thread->is_going_back = false;
	if (is_same && (thread->is_blocked || !tracer->opts.off_cpu))
		return true;
	if (tracer->opts.off_cpu) {
		struct unwind_registers registers = host_registers_at(position.stack_pointer, position.pc);
		capture_stack(tracer, thread, &registers, status);
	}
	if (!has_stood_still(thread))
		return false;
	absences_end_wait(tracer, thread);
	thread->position = position;
	thread->asleep_since_ns = clock_now_ns();
	if (tracer->opts.off_cpu)
		begin_wait(tracer, thread);
	if (thread->needs_registers && status->state == 'S')
		ask_for_wait_stack(thread);
	return true;
}

/* A thread that always sleeps through the kernel's tick, or always meets it, deceives its timer. One that is in a long
 * call only makes it late. */
static void check_timer(struct tracer *tracer, struct traced_thread *thread, const struct task_status *status)
{
	bool is_deaf = status->pending & status->blocked & TASK_SIGNAL_BIT(TIMER_SIGNAL);
	bool is_between_calls = thread->is_asleep && !(status->pending & TASK_SIGNAL_BIT(TIMER_SIGNAL)) &&
	                        status->state == 'S' && !call_is_transfer(&thread->position.call);
	if (thread->timer != NO_TIMER && (is_deaf || is_between_calls) && accounts_are_out_of_step(tracer, thread))
		timers_poll_instead(tracer, thread);
}

/* Returns false if the thread moved meanwhile. */
static bool look_closely(struct tracer *tracer, struct traced_thread *thread, uint64_t used_ns)
{
	struct task_status status;
	if (!roster_read_status(tracer, thread, &status) || status.state == 'Z' || status.state == 'X')
		return true;
	if (status.state == 't' && thread->is_asleep && thread->is_blocked)
		return true; /* what became of its wait is seen once it has been resumed */
	bool is_asleep = status.state != 'R' && (status.state != 't' || status.sleeps == thread->sleeps);
	thread->has_slept = status.sleeps > thread->sleeps;
	if (is_asleep && !look_at_sleeper(tracer, thread, &status))
		return false;
	if (!is_asleep && thread->is_going_back && !thread->has_slept && used_ns < GOING_BACK_NS)
		return true;
	thread->is_asleep = is_asleep;
	thread->sleeps = status.sleeps - (status.state == 't' && !is_asleep);
	if (!is_asleep)
		absences_end_wait(tracer, thread);
	check_timer(tracer, thread, &status);
	if (status.state == 'R' && thread->is_polled)
		ask_for(thread, WANT_CPU_STACK);
	return true;
}

static void look(struct tracer *tracer, struct traced_thread *thread)
{
	struct task_times before = thread->times;
	task_read_times(&thread->task, &thread->times);
	bool is_first = before.turns == UINT64_MAX;
	thread->has_run = !is_first && (!tracer->has_times || thread->times.turns != before.turns ||
	                                thread->times.cpu_ns != before.cpu_ns);
	thread->has_ever_run |= thread->has_run;
	bool is_sampling = tracer->opts.off_cpu || thread->is_polled;
	size_t rest_max = tracer->threads.count / (is_sampling ? IDLE_LOOKS_SAMPLING : IDLE_LOOKS_WATCHING);
	thread->rest = thread->has_run ? 0 : (unsigned)MIN_OF(2 * (size_t)thread->rest + 1, rest_max);
	thread->rest_left = thread->rest;
	if (!is_first && !thread->has_run && (thread->is_asleep || !is_sampling))
		return;
	bool is_seen = false;
	for (int tries = 0; tries < LOOK_TRIES && !is_seen; tries++) {
		is_seen = look_closely(tracer, thread, thread->times.cpu_ns - before.cpu_ns);
		if (!is_seen)
			task_read_times(&thread->task, &thread->times);
	}
	bool is_hectic = !is_first && thread->times.turns - before.turns >= HECTIC_TURNS;
	if (absences_look(tracer, thread, is_hectic) && !thread->is_blocked && !thread->is_interrupted)
		ask_for(thread, WANT_ANY_WAIT);
	if (!is_seen)
		thread->times = before; /* look again in the next round */
}

/* Intervals vary by a quarter each way, so as not to fall in step with a program that works to a timer. */
static uint64_t next_round_ns(const struct tracer *tracer, uint64_t now_ns)
{
	bool is_sampling = tracer->opts.off_cpu || tracer->polled_count;
	uint64_t cost_ns = tracer->sweep.cost_ns,
		 interval_ns = is_sampling ? tracer->opts.period_ns : WATCH_INTERVAL_NS;
	interval_ns = interval_ns - interval_ns / 4 + hash_u64(now_ns) % (interval_ns / 2 + 1);
	interval_ns = MAX_OF(interval_ns, cost_ns * (is_sampling ? 2 : WATCH_INTERVAL_IN_COSTS));
	return now_ns + interval_ns - cost_ns;
}

void sweep_step(struct tracer *tracer)
{
	uint64_t start_ns = clock_now_ns();
	for (int looks = 0; looks < LOOKS_IN_STEP && tracer->sweep.next < tracer->threads.count;) {
		struct traced_thread *thread = tracer->threads.items[tracer->sweep.next++];
		if (thread->rest_left) {
			thread->rest_left--;
		} else if (!thread->is_interrupted && !thread->hosting && !thread->is_exiting &&
		           !thread->process->is_held) {
			look(tracer, thread);
			looks++;
		}
	}
	uint64_t now_ns = clock_now_ns();
	tracer->sweep.cost_ns += now_ns - start_ns;
	if (tracer->sweep.next < tracer->threads.count)
		return;
	timers_call_hosts(tracer, HOST_LATELY_RUN);
	tracer->sweep.due_ns = next_round_ns(tracer, now_ns);
	tracer->sweep.next = tracer->sweep.cost_ns = 0;
}

/* A thread that has woken but is still in the queue for a CPU stands where it slept, not where it spent its time. */
static bool is_worth_sample(struct tracer *tracer, struct traced_thread *thread, bool is_in_call)
{
	struct task_times now;
	if (!tracer->has_times || !task_read_times(&thread->task, &now))
		return true;
	bool was_only_waking = is_in_call && thread->has_slept && now.turns != thread->times.turns;
	if (now.cpu_ns - thread->account.polled_ns < tracer->opts.period_ns / 4 ||
	    (was_only_waking && ++thread->wakings <= WAKING_PATIENCE))
		return false;
	thread->wakings = 0;
	return true;
}

static bool is_in_same_wait(struct traced_thread *thread, const struct tracee_state *state)
{
	struct unwind_registers registers;
	tracee_unwind_registers(state, &registers);
	return thread->is_blocked && registers.value[HOST_STACK_POINTER] == thread->position.stack_pointer;
}

/* A wait this short is mostly over by the time that the thread stops, so a call counts if it was ever seen to block.
 * The kernel's own errors, from 512 on, ask for a restart. */
static bool has_waited(struct traced_thread *thread, const struct tracee_state *state)
{
	int64_t error = -tracee_result(state);
	bool was_cut = error == EINTR || (error >= 512 && error <= 516);
	struct task_call call;
	if (!tracee_last_call(state, &call) || call.number >= CALL_NUMBERS)
		return was_cut;
	return thread->blocks_in[call.number] |= was_cut;
}

bool sweep_capture(struct tracer *tracer, struct traced_thread *thread, const struct tracee_state *state)
{
	if (thread->want == WANT_NOTHING)
		return false;
	bool is_in_call = tracee_is_in_call(thread->task.tid, state);
	bool is_wanted = thread->want == WANT_CPU_STACK  ? is_worth_sample(tracer, thread, is_in_call)
	                 : thread->want == WANT_ANY_WAIT ? is_in_call && has_waited(thread, state)
	                                                 : is_in_call && is_in_same_wait(thread, state);
	return is_wanted && capture_stopped(tracer, thread, state);
}

void sweep_post(struct tracer *tracer, struct traced_thread *thread)
{
	if (thread->want == WANT_CPU_STACK) {
		accounts_charge_poll(tracer, thread);
		return;
	}
	if (thread->want == WANT_ANY_WAIT) {
		absences_charge_hectic(tracer, thread);
		return;
	}
	begin_wait(tracer, thread);
	thread->is_going_back = true;
}
