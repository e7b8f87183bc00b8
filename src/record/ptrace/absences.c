#include "record/ptrace/absences.h"
#include "record/ptrace/capture.h"
#include "record/ptrace/roster.h"

#define MISSED_PERIODS_MAX 2
/* Every thread takes a moment to get going, also after our stops. That is left to add up. */
#define NOTABLE_DELAY_NS NS_PER_MS

static bool is_kept(const struct tracer *tracer, const struct traced_thread *thread)
{
	return tracer->opts.off_cpu && tracer->has_times && !thread->process->is_held;
}

/* It may be a little too much while the thread is on a CPU or in the queue for one; later charges make up for that. */
static int64_t owed_ns(struct absence *absence, struct task_times times)
{
	uint64_t blocked_ns = clock_now_ns() - times.cpu_ns - times.delay_ns;
	if (!absence->blocked_ns)
		*absence = (struct absence){ blocked_ns, times.delay_ns, .own_sleeps = UINT64_MAX };
	return (int64_t)(blocked_ns - absence->blocked_ns);
}

static uint64_t take_delay(struct absence *absence, struct task_times times)
{
	uint64_t delay_ns =
		times.delay_ns >= absence->delay_ns + NOTABLE_DELAY_NS ? times.delay_ns - absence->delay_ns : 0;
	absence->delay_ns += delay_ns;
	return delay_ns;
}

static bool is_much(const struct tracer *tracer, int64_t time_ns)
{
	return time_ns > MISSED_PERIODS_MAX * (int64_t)MAX_OF(tracer->opts.period_ns, tracer->opts.tick_ns);
}

bool absences_are_missed(const struct tracer *tracer, struct traced_thread *thread)
{
	return is_kept(tracer, thread) && is_much(tracer, owed_ns(&thread->absence, thread->times));
}

void absences_end_wait(struct tracer *tracer, struct traced_thread *thread)
{
	if (thread->is_blocked) {
		struct wait_end end = { clock_now_ns() - thread->asleep_since_ns, 0 };
		struct task_times times;
		if (is_kept(tracer, thread) && task_read_times(&thread->task, &times)) {
			int64_t owed = owed_ns(&thread->absence, times);
			end = (struct wait_end){ (uint64_t)MAX_OF(owed, 0), take_delay(&thread->absence, times) };
			thread->absence.blocked_ns += end.blocked_ns;
			thread->absence.own_sleeps = UINT64_MAX;
		}
		roster_post(tracer, thread, (struct note){ .kind = NOTE_UNBLOCK },
		            (struct slice){ (const char *)&end, sizeof(end) });
	}
	thread->is_blocked = thread->is_going_back = false;
}

void absences_charge_work(struct tracer *tracer, struct traced_thread *thread)
{
	struct absence *absence = &thread->absence;
	struct task_times times;
	if (!is_kept(tracer, thread) || !task_read_times(&thread->task, &times))
		return;
	/* Without a sleep of its own, what it has lost went to our stops, to interrupts or to the hypervisor. */
	int64_t owed = owed_ns(absence, times);
	if (absence->own_sleeps == thread->own_sleeps)
		absence->blocked_ns += (uint64_t)(owed - absence->sampled_owed_ns);
	else
		absence->sampled_owed_ns = owed;
	absence->own_sleeps = thread->own_sleeps;
	uint64_t delay_ns = take_delay(absence, times);
	if (delay_ns)
		capture_post(tracer, thread,
		             (struct note){
				     .kind = NOTE_RUNNABLE, .time_ns = clock_now_ns() - delay_ns, .value = delay_ns });
}

void absences_close(struct tracer *tracer, struct traced_thread *thread)
{
	absences_end_wait(tracer, thread);
	struct task_times times;
	if (!is_kept(tracer, thread) || thread->is_exiting || tracer->phase != TRACER_SAMPLING ||
	    !task_read_times(&thread->task, &times))
		return;
	if (!is_much(tracer, owed_ns(&thread->absence, times)) &&
	    !is_much(tracer, (int64_t)(times.delay_ns - thread->absence.delay_ns)))
		return;
	capture_nothing(tracer);
	capture_post(tracer, thread, (struct note){ .kind = NOTE_BLOCK });
	thread->is_blocked = true;
	absences_end_wait(tracer, thread);
}
