/* The sampler for where perf events are refused: at each tick it stops the running threads, and copies their stacks.
 *
 * The tracing is done by a thread of its own, because when that ends the kernel lets go of every tracee as it is.
 * PTRACE_DETACH would have to wake each sleeper first. Only one of our two threads runs at a time. */
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include "base/hash.h"
#include "record/sampler.h"
#include "record/tracee.h"
#include "record/tracer.h"

#define MACHINE_TICK_NS (NS_PER_SECOND / 10)
#define LAST_STOPS_NS (NS_PER_SECOND / 5)

struct ptrace_sampler {
	struct sampler sampler;
	struct tracer tracer;
	struct target *target;
	struct diag *diag;

	pthread_t thread;
	bool has_thread;
	sem_t attached, started;
	bool is_attached, should_run;
};

static bool is_job_control_stop(int signal)
{
	return signal == SIGSTOP || signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU;
}

static void answer_stop(struct tracer *tracer, struct traced_thread *thread, int event, int signal)
{
	pid_t tid = thread->task.tid;
	enum stop_purpose purpose = thread->purpose;
	thread->purpose = STOP_NOT_ASKED; /* any stop uses up an interrupt */
	thread->sleeps++;
	if (event == PTRACE_EVENT_STOP && is_job_control_stop(signal)) {
		tracee_stay_stopped(tid);
		return;
	}
	if (event == PTRACE_EVENT_STOP && purpose != STOP_NOT_ASKED) {
		tracer_sample_stopped(tracer, thread, purpose);
		return;
	}
	if (event == PTRACE_EVENT_EXEC) {
		tracer_note_exec(tracer, thread, tracee_former_tid(tid));
	} else if (event == PTRACE_EVENT_EXIT) {
		tracer_settle(tracer, thread);
		thread->is_exiting = true;
	} else if (event == 0 || event == PTRACE_EVENT_STOP) {
		tracee_hide_interruption(tid); /* even a signal that it ignores wakes a traced thread */
	}
	tracee_resume(tid, event ? 0 : signal);
}

static void answer(struct ptrace_sampler *self, pid_t tid, int status)
{
	struct traced_thread *thread = tracer_find(&self->tracer, tid);
	if (!WIFSTOPPED(status)) {
		if (thread)
			tracer_remove(&self->tracer, thread);
		if (tid == self->target->pid)
			target_note_end(self->target, status);
		return;
	}
	int event = status >> 16;
	if (!thread)
		thread = tracer_add_newborn(&self->tracer, tid);
	if (thread)
		answer_stop(&self->tracer, thread, event, WSTOPSIG(status));
	else
		tracee_resume(tid, event ? 0 : WSTOPSIG(status));
}

/* Returns whether more may be waiting: a program that stops without pause must not keep the ticks from coming. */
static bool answer_waiting(struct ptrace_sampler *self)
{
	for (size_t left = self->tracer.threads.count + 8; left; left--) {
		int status;
		pid_t tid = waitpid(-1, &status, __WALL | WNOHANG);
		if (tid <= 0)
			return false;
		answer(self, tid, status);
	}
	return true;
}

static void wait_until(const struct ptrace_sampler *self, uint64_t deadline_ns)
{
	uint64_t now_ns = clock_now_ns();
	if (now_ns >= deadline_ns)
		return;
	struct timespec timeout = { (deadline_ns - now_ns) / NS_PER_SECOND, (deadline_ns - now_ns) % NS_PER_SECOND };
	struct pollfd news = { .fd = target_fd(self->target), .events = POLLIN };
	ppoll(&news, 1, &timeout, NULL);
}

/* Intervals vary by a quarter each way, so as not to fall in step with a program that works to a timer. */
static uint64_t tick_after(uint64_t tick_ns, uint64_t period_ns)
{
	uint64_t interval_ns = period_ns - period_ns / 4 + hash_u64(tick_ns) % (period_ns / 2 + 1);
	uint64_t now_ns = clock_now_ns();
	return tick_ns + interval_ns > now_ns ? tick_ns + interval_ns : now_ns + interval_ns;
}

static void record(struct ptrace_sampler *self)
{
	struct tracer *tracer = &self->tracer;
	uint64_t tick_ns = tick_after(clock_now_ns(), tracer->period_ns), machine_tick_ns = 0;
	/* target_should_stop empties the descriptor, so it comes before waitpid, or a stop could be slept through. */
	while (!tracer->has_failed && !target_should_stop(self->target, false)) {
		bool has_more = answer_waiting(self);
		uint64_t now_ns = clock_now_ns();
		if (now_ns >= tick_ns) {
			for (size_t i = 0; i < tracer->threads.count; i++)
				tracer_visit(tracer, tracer->threads.items[i]);
			tick_ns = tick_after(tick_ns, tracer->period_ns);
		} else if (now_ns >= machine_tick_ns) {
			tracer->has_failed = tracer->has_failed || machine_tick(tracer->machine) < 0;
			machine_tick_ns = now_ns + MACHINE_TICK_NS;
		}
		if (!has_more && !self->target->has_ended)
			wait_until(self, tick_ns < machine_tick_ns ? tick_ns : machine_tick_ns);
	}
}

static bool expects_stop(const struct tracer *tracer)
{
	for (size_t i = 0; i < tracer->threads.count; i++)
		if (tracer->threads.items[i]->purpose != STOP_NOT_ASKED)
			return true;
	return false;
}

/* An interrupt that is left unanswered could make a system call fail. */
static void finish(struct ptrace_sampler *self)
{
	struct tracer *tracer = &self->tracer;
	uint64_t deadline_ns = clock_now_ns() + LAST_STOPS_NS;
	for (answer_waiting(self); expects_stop(tracer) && clock_now_ns() < deadline_ns; answer_waiting(self))
		poll(NULL, 0, 1);
	for (size_t i = 0; i < tracer->threads.count; i++)
		tracer_settle(tracer, tracer->threads.items[i]);
}

static void await(sem_t *semaphore)
{
	while (sem_wait(semaphore) < 0)
		continue;
}

static void *trace(void *argument)
{
	struct ptrace_sampler *self = argument;
	self->is_attached = tracer_attach(&self->tracer, self->target->pid, self->target->is_command, self->diag) == 0;
	sem_post(&self->attached);
	await(&self->started);
	if (self->should_run) {
		target_release(self->target);
		record(self);
		finish(self);
	}
	return NULL;
}

static void join_tracer(struct ptrace_sampler *self)
{
	if (!self->has_thread)
		return;
	sem_post(&self->started);
	pthread_join(self->thread, NULL);
	self->has_thread = false;
}

static int ptrace_sampler_run(struct sampler *sampler)
{
	struct ptrace_sampler *self = (struct ptrace_sampler *)sampler;
	self->should_run = true;
	join_tracer(self);
	return self->tracer.has_failed ? -1 : 0;
}

static void ptrace_sampler_free(struct sampler *sampler)
{
	struct ptrace_sampler *self = (struct ptrace_sampler *)sampler;
	join_tracer(self);
	tracer_release(&self->tracer);
	sem_destroy(&self->attached);
	sem_destroy(&self->started);
	mem_free(self);
}

struct sampler *ptrace_sampler_new(const struct sampler_opts *opts, struct target *target, struct machine *machine,
                                   struct diag *diag)
{
	struct ptrace_sampler *self = mem_alloc(1, sizeof(*self));
	self->sampler = (struct sampler){ .run = ptrace_sampler_run, .free = ptrace_sampler_free };
	self->tracer.machine = machine;
	self->tracer.period_ns = NS_PER_SECOND / opts->frequency_hz;
	self->tracer.off_cpu = opts->off_cpu;
	self->tracer.may_pause = target->is_command;
	self->target = target;
	self->diag = diag;
	sem_init(&self->attached, 0, 0);
	sem_init(&self->started, 0, 0);

	int error = pthread_create(&self->thread, NULL, trace, self);
	self->has_thread = error == 0;
	if (error)
		diag_error(diag, "cannot start the tracing thread: %s", strerror(error));
	else
		await(&self->attached);
	if (self->is_attached)
		return &self->sampler;
	ptrace_sampler_free(&self->sampler);
	return NULL;
}
