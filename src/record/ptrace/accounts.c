/* A timer counts whole ticks of the kernel, while the scheduler knows each thread's CPU time exactly. A sample weighs
 * what its timer says, plus a part of what the two have come to differ by. */
#include "record/ptrace/accounts.h"
#include "record/ptrace/absences.h"
#include "record/ptrace/capture.h"
#include "record/ptrace/roster.h"

#include <stdlib.h>

#define DEBT_PARTS 8
/* With more samples than this, a thread's last fraction of a period does not matter. */
#define FEW_SAMPLES 8
#define NOTABLE_PARTS 10
#define OUT_OF_STEP_TICKS 24
#define SLEEPS_AROUND_BURST 2

void accounts_open(struct traced_thread *thread)
{
	task_read_times(&thread->task, &thread->times);
	thread->account = (struct account){ .opened_ns = thread->times.cpu_ns, .polled_ns = thread->times.cpu_ns };
}

static void charge(struct tracer *tracer, struct traced_thread *thread, uint64_t nominal_ns, uint64_t cpu_ns)
{
	struct account *account = &thread->account;
	int64_t debt_ns = (int64_t)(cpu_ns - account->opened_ns + account->lead_ns - account->charged_ns - nominal_ns) -
	                  account->bursts.debt_ns;
	int64_t weight_ns = (int64_t)nominal_ns + (cpu_ns ? debt_ns / DEBT_PARTS : 0);
	uint64_t value = (uint64_t)MAX_OF(weight_ns, (int64_t)(nominal_ns / DEBT_PARTS + 1));
	/* With its waits, a short thread shows its own remainder, so its samples cannot stand for other threads too. */
	if (cpu_ns && tracer->opts.off_cpu && account->samples < FEW_SAMPLES) {
		int64_t uncharged_ns = (int64_t)(cpu_ns - account->opened_ns - account->charged_ns);
		value = MIN_OF(value, (uint64_t)MAX_OF(uncharged_ns, 1));
	}
	account->samples++;
	account->charged_ns += value;
	capture_post(tracer, thread, (struct note){ .kind = NOTE_SAMPLE, .value = value });
	absences_charge_work(tracer, thread);
}

/* Short bursts can fall in step with the tick, so that it finds too few of them or too many. What they come to differ
 * by must stay among them, and only now is it known whether the last sample was in one, or began a long stretch.
 * Returns the nominal weight that is left for this sample. */
static uint64_t settle_bursts(struct tracer *tracer, struct traced_thread *thread, uint64_t nominal_ns, uint64_t cpu_ns)
{
	struct account *account = &thread->account;
	struct bursts *bursts = &account->bursts;
	uint64_t used_ns = cpu_ns - account->opened_ns + account->lead_ns;
	bool came_between = account->samples && thread->own_sleeps >= bursts->own_sleeps + SLEEPS_AROUND_BURST;
	bool was_in_one = came_between && bursts->stack.len && bursts->code_changes == thread->process->code_changes;
	if (came_between)
		bursts->debt_ns += (int64_t)(used_ns - bursts->used_ns - nominal_ns);
	if (was_in_one && bursts->debt_ns > 2 * (int64_t)nominal_ns) {
		uint64_t value = MIN_OF((uint64_t)bursts->debt_ns / 2, DEBT_PARTS * nominal_ns);
		roster_post(tracer, thread, (struct note){ .kind = NOTE_SAMPLE, .value = value },
		            buffer_slice(&bursts->stack));
		account->charged_ns += value;
		bursts->debt_ns -= (int64_t)value;
	} else if (came_between && bursts->debt_ns < 0) {
		uint64_t excess_ns =
			MIN_OF((uint64_t)-bursts->debt_ns / DEBT_PARTS, nominal_ns - nominal_ns / DEBT_PARTS);
		nominal_ns -= excess_ns;
		bursts->debt_ns += (int64_t)excess_ns;
	}
	bursts->used_ns = used_ns;
	bursts->own_sleeps = thread->own_sleeps;
	bursts->code_changes = thread->process->code_changes;
	buffer_release(&bursts->stack);
	if (came_between && channel_backlog(&tracer->channel) < STACKS_BACKLOG_MAX)
		buffer_add(&bursts->stack, buffer_slice(&tracer->stack));
	return nominal_ns;
}

/* 0 if it is not known. */
static uint64_t cpu_time_of(const struct tracer *tracer, struct traced_thread *thread)
{
	struct task_times times;
	return tracer->has_times && task_read_times(&thread->task, &times) ? times.cpu_ns : 0;
}

void accounts_charge_timer(struct tracer *tracer, struct traced_thread *thread, uint64_t periods)
{
	uint64_t cpu_ns = cpu_time_of(tracer, thread), nominal_ns = periods * tracer->opts.period_ns;
	thread->account.ticked_ns += nominal_ns;
	absences_end_wait(tracer, thread);
	charge(tracer, thread, cpu_ns ? settle_bursts(tracer, thread, nominal_ns, cpu_ns) : nominal_ns, cpu_ns);
}

void accounts_charge_poll(struct tracer *tracer, struct traced_thread *thread)
{
	uint64_t cpu_ns = cpu_time_of(tracer, thread);
	absences_end_wait(tracer, thread);
	charge(tracer, thread, cpu_ns ? cpu_ns - thread->account.polled_ns : tracer->opts.period_ns, cpu_ns);
	thread->account.polled_ns = cpu_ns;
}

void accounts_pause(const struct tracer *tracer, struct traced_thread *thread)
{
	thread->account.woken_ns = cpu_time_of(tracer, thread);
}

void accounts_resume(const struct tracer *tracer, struct traced_thread *thread)
{
	struct account *account = &thread->account;
	if (!account->woken_ns)
		return;
	uint64_t errands_ns = MAX_OF(cpu_time_of(tracer, thread), account->woken_ns) - account->woken_ns;
	account->woken_ns = 0;
	account->opened_ns += errands_ns;
	account->polled_ns += errands_ns;
	absences_lengthen(thread, errands_ns);
}

bool accounts_are_out_of_step(const struct tracer *tracer, const struct traced_thread *thread)
{
	uint64_t used_ns = thread->times.cpu_ns - thread->account.opened_ns;
	uint64_t gap_ns = (uint64_t)llabs((int64_t)(used_ns - thread->account.ticked_ns));
	return tracer->has_times && gap_ns > used_ns / 2 &&
	       gap_ns > OUT_OF_STEP_TICKS * tracer->opts.tick_ns + tracer->opts.period_ns;
}

/* What samples have missed is shown under the thread's name alone, if it is more than chance. Short threads share one
 * balance and take turns to show it, as they would under a timer; but with its waits, each thread has its own. */
void accounts_close(struct tracer *tracer, struct traced_thread *thread)
{
	struct account *account = &thread->account;
	struct task_status status;
	accounts_resume(tracer, thread);
	if (tracer->opts.off_cpu && !thread->is_exiting)
		roster_read_status(tracer, thread, &status);
	absences_close(tracer, thread);
	uint64_t cpu_ns = cpu_time_of(tracer, thread);
	if (!cpu_ns || thread->is_exiting || thread->process->is_held || tracer->phase != TRACER_SAMPLING)
		return;
	int64_t used_ns = (int64_t)(cpu_ns - account->opened_ns), own_ns = used_ns - (int64_t)account->charged_ns;
	int64_t chance_ns = 2 * (int64_t)MAX_OF(tracer->opts.period_ns, tracer->opts.tick_ns);
	int64_t *missed_ns = &own_ns;
	if (account->samples < FEW_SAMPLES && !tracer->opts.off_cpu) {
		tracer->unsampled_ns += own_ns;
		missed_ns = &tracer->unsampled_ns;
	}
	if (own_ns <= 0 || (*missed_ns < chance_ns && !tracer->opts.off_cpu) || *missed_ns < used_ns / NOTABLE_PARTS)
		return;
	roster_read_status(tracer, thread, &status);
	capture_nothing(tracer);
	roster_post(tracer, thread, (struct note){ .kind = NOTE_SAMPLE, .value = (uint64_t)*missed_ns },
	            buffer_slice(&tracer->stack));
	*missed_ns = 0;
}
