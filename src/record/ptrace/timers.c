#include "record/ptrace/timers.h"
#include "record/ptrace/roster.h"

#include <sys/syscall.h>
#include <unistd.h>

#define COOKIE UINT64_C(0x66672d7265636f72)
/* Steps of this share of a circle spread any number of points evenly. */
#define GOLDEN_STEP 40503
#define CIRCLE 65536

/* The clock that counts the kernel's ticks which find the thread running. The exact one would ring at the first tick
 * after its time, and so favour the start of each burst of work. */
static uint64_t tick_clock_of(pid_t own_tid)
{
	enum { PER_THREAD = 4, ID_SHIFT = 3 };
	return ~(uint64_t)own_tid << ID_SHIFT | PER_THREAD;
}

/* A program inherits our seccomp filters, so if they are deadly it is we who die. */
bool timers_are_possible(void)
{
	int timer;
	struct sigevent silent = { .sigev_notify = SIGEV_NONE };
	return tracee_find_instruction(getpid()) && syscall(SYS_timer_create, tick_clock_of(0), &silent, &timer) == 0 &&
	       syscall(SYS_timer_delete, timer) == 0;
}

void timers_give(struct tracer *tracer, struct traced_thread *thread)
{
	if (tracer->phase != TRACER_SAMPLING)
		return;
	if (tracer->has_timers)
		VECTOR_PUSH(thread->process->errands,
		            (struct errand){ ERRAND_CREATE_TIMER, thread->task.tid, NO_TIMER });
	else
		timers_poll_instead(tracer, thread);
}

void timers_take_back(struct traced_thread *thread)
{
	if (thread->timer != NO_TIMER)
		VECTOR_PUSH(thread->process->errands,
		            (struct errand){ ERRAND_DELETE_TIMER, thread->task.tid, thread->timer });
	thread->timer = NO_TIMER;
}

void timers_cancel_giving(struct traced_process *process)
{
	size_t kept = 0;
	for (size_t i = 0; i < process->errands.count; i++)
		if (process->errands.items[i].kind == ERRAND_DELETE_TIMER)
			process->errands.items[kept++] = process->errands.items[i];
	process->errands.count = kept;
}

void timers_poll_instead(struct tracer *tracer, struct traced_thread *thread)
{
	if (thread->is_polled)
		return;
	timers_take_back(thread);
	thread->is_polled = true;
	thread->account.polled_ns = thread->times.cpu_ns;
	tracer->polled_count++;
	tracer->totals.polled_threads++;
	tracer->sweep.due_ns = 0;
}

static bool is_of_kind(struct traced_thread *thread, enum host_kind kind)
{
	if (kind == HOST_ANY || kind == HOST_LATELY_RUN)
		return kind == HOST_ANY || thread->has_run;
	struct task_position position;
	if (!task_read_position(thread->task.tid, &position))
		return kind == HOST_RUNNING;
	return kind == HOST_SOUND_SLEEPER && call_resumes_exactly(&position.call);
}

void timers_call_hosts(struct tracer *tracer, enum host_kind kind)
{
	struct traced_thread **threads = tracer->threads.items;
	for (size_t i = 0; i < tracer->threads.count; i++)
		threads[i]->process->has_host = false;
	for (size_t i = 0; i < tracer->threads.count; i++)
		threads[i]->process->has_host |= threads[i]->hosting || threads[i]->is_interrupted;
	for (size_t i = 0; i < tracer->threads.count; i++) {
		struct traced_process *process = threads[i]->process;
		if (process->errands.count && process->errands_are_urgent && !process->has_host &&
		    !threads[i]->is_exiting && is_of_kind(threads[i], kind)) {
			roster_interrupt(threads[i]);
			process->has_host = threads[i]->is_interrupted;
		}
	}
}

bool timers_sent(const siginfo_t *info)
{
	return info->si_code == SI_TIMER && (uintptr_t)info->si_value.sival_ptr == COOKIE;
}

static struct traced_thread *owner_of(const struct tracer *tracer, const struct errand *errand)
{
	struct traced_thread *thread = roster_find(tracer, errand->tid);
	return thread && !thread->is_exiting && tracer->phase == TRACER_SAMPLING ? thread : NULL;
}

static void set_timespec(uint64_t words[2], uint64_t ns)
{
	words[0] = ns / NS_PER_SECOND;
	words[1] = ns % NS_PER_SECOND;
}

bool timers_prepare(struct tracer *tracer, const struct errand *errand, uint64_t address, uint64_t words[ERRAND_WORDS],
                    struct task_call *call)
{
	struct traced_thread *owner = owner_of(tracer, errand);
	uint64_t period_ns = tracer->opts.period_ns, timer = (uint64_t)errand->timer;
	if (errand->kind == ERRAND_DELETE_TIMER) {
		*call = (struct task_call){ SYS_timer_delete, { timer } };
	} else if (errand->kind == ERRAND_IGNORE_SIGNAL) {
		words[0] = (uintptr_t)SIG_IGN;
		*call = (struct task_call){ SYS_rt_sigaction, { TIMER_SIGNAL, address, 0, sizeof(uint64_t) } };
	} else if (errand->kind == ERRAND_CREATE_TIMER && owner) {
		words[0] = COOKIE; /* a sigevent, and then room for the timer's id */
		words[1] = TIMER_SIGNAL | (uint64_t)SIGEV_THREAD_ID << 32;
		words[2] = (uint64_t)owner->own_tid;
		*call = (struct task_call){ SYS_timer_create,
			                    { tick_clock_of(owner->own_tid), address, address + 3 * sizeof(*words) } };
	} else if (errand->kind == ERRAND_START_TIMER && owner && owner->timer == errand->timer) {
		/* Timers start out of phase, so that threads shorter than a period get their share of samples. */
		owner->account.lead_ns = period_ns * (++tracer->timers_started * GOLDEN_STEP % CIRCLE) / CIRCLE;
		set_timespec(words, period_ns);
		set_timespec(words + 2, period_ns - owner->account.lead_ns);
		*call = (struct task_call){ SYS_timer_settime, { timer, 0, address, 0 } };
	} else {
		return false;
	}
	return true;
}

void timers_conclude(struct tracer *tracer, struct traced_process *process, const struct errand *errand,
                     const uint64_t *words)
{
	struct traced_thread *owner = owner_of(tracer, errand);
	if (errand->kind == ERRAND_IGNORE_SIGNAL) {
		process->is_signal_safe = words;
	} else if (errand->kind == ERRAND_DELETE_TIMER) {
		tracer->totals.timers_left += !words && tracer->phase != TRACER_SAMPLING;
	} else if (!words) {
		if (owner)
			timers_poll_instead(tracer, owner);
	} else if (errand->kind == ERRAND_CREATE_TIMER) {
		struct errand next = { owner ? ERRAND_START_TIMER : ERRAND_DELETE_TIMER, errand->tid, (int)words[3] };
		if (owner)
			owner->timer = next.timer;
		VECTOR_PUSH(process->errands, next);
	}
}
