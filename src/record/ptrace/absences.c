#include "record/ptrace/absences.h"
#include "record/ptrace/capture.h"
#include "record/ptrace/roster.h"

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

void absences_open(const struct tracer *tracer, struct traced_thread *thread)
{
	struct task_times times;
	thread->absence = (struct absence){ 0 };
	if (is_kept(tracer, thread) && task_read_times(&thread->task, &times))
		owed_ns(&thread->absence, times);
}

void absences_lengthen(struct traced_thread *thread, uint64_t by_ns)
{
	if (thread->absence.blocked_ns)
		thread->absence.blocked_ns -= by_ns;
}

static uint64_t take_delay(struct absence *absence, struct task_times times)
{
	uint64_t delay_ns =
		times.delay_ns >= absence->delay_ns + NOTABLE_DELAY_NS ? times.delay_ns - absence->delay_ns : 0;
	absence->delay_ns += delay_ns;
	return delay_ns;
}

static struct wait_end take_all(struct absence *absence, struct task_times times)
{
	int64_t owed = owed_ns(absence, times);
	absence->blocked_ns += (uint64_t)MAX_OF(owed, 0);
	absence->own_sleeps = UINT64_MAX;
	return (struct wait_end){ (uint64_t)MAX_OF(owed, 0), take_delay(absence, times) };
}

static void set_aside(struct absence *absence, struct task_times times)
{
	struct wait_end taken = take_all(absence, times);
	absence->hectic.blocked_ns += taken.blocked_ns;
	absence->hectic.runnable_ns += taken.runnable_ns;
}

bool absences_look(const struct tracer *tracer, struct traced_thread *thread, bool is_hectic)
{
	if (!is_kept(tracer, thread))
		return false;
	owed_ns(&thread->absence, thread->times);
	if (is_hectic)
		set_aside(&thread->absence, thread->times);
	struct wait_end aside = thread->absence.hectic;
	return is_hectic && aside.blocked_ns + aside.runnable_ns > MAX_OF(tracer->opts.period_ns, tracer->opts.tick_ns);
}

static void post_end(struct tracer *tracer, const struct traced_thread *thread, struct wait_end end)
{
	roster_post(tracer, thread, (struct note){ .kind = NOTE_UNBLOCK },
	            (struct slice){ (const char *)&end, sizeof(end) });
}

void absences_charge_hectic(struct tracer *tracer, struct traced_thread *thread)
{
	struct wait_end end = thread->absence.hectic;
	capture_post(tracer, thread,
	             (struct note){ .kind = NOTE_BLOCK, .time_ns = clock_now_ns() - end.blocked_ns - end.runnable_ns });
	post_end(tracer, thread, end);
	thread->absence.hectic = (struct wait_end){ 0 };
}

void absences_end_wait(struct tracer *tracer, struct traced_thread *thread)
{
	struct task_times times;
	if (thread->is_blocked)
		post_end(tracer, thread,
		         is_kept(tracer, thread) && task_read_times(&thread->task, &times)
		                 ? take_all(&thread->absence, times)
		                 : (struct wait_end){ clock_now_ns() - thread->asleep_since_ns, 0 });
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
	set_aside(&thread->absence, times);
	if (thread->absence.hectic.blocked_ns + thread->absence.hectic.runnable_ns < NOTABLE_DELAY_NS)
		return;
	capture_nothing(tracer);
	absences_charge_hectic(tracer, thread);
}
