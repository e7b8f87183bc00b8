#include "record/ptrace/tracer.h"
#include "record/ptrace/accounts.h"
#include "record/ptrace/repair.h"
#include "record/ptrace/roster.h"
#include "record/ptrace/stops.h"
#include "record/ptrace/sweep.h"
#include "record/ptrace/threads.h"
#include "record/ptrace/timers.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

/* Not the recorder's, so that whoever kills that by name leaves us to clear up. */
#define PROCESS_NAME "fg-tracer"
#define SEARCH_INTERVAL_IN_COSTS 8
#define BACKLOG_MAX ((size_t)128 << 20)
/* At the end: how long a busy thread gets to stop by itself, calls that we prolong to finish, and stops to come. */
#define OWN_STOP_NS (30 * NS_PER_MS)
#define CLEARING_NS NS_PER_SECOND
#define LEAVING_NS (200 * NS_PER_MS)

struct stop {
	pid_t tid;
	int status;
};

struct loop {
	struct tracer tracer;
	int signal_fd;
	bool should_end;
	uint64_t search_due_ns, next_search_ns; /* for stops whose signals were merged: when one is, and may be, made */
};

/* Asking for any thread takes a search through them all, so those that the signals name are answered at once, and the
 * search gets a small share of the time. */
static void answer_signals(struct loop *loop)
{
	struct signalfd_siginfo signals[4];
	ssize_t size = read(loop->signal_fd, signals, sizeof(signals));
	for (ssize_t i = 0; i < size / (ssize_t)sizeof(*signals); i++) {
		int status;
		if (signals[i].ssi_signo != SIGCHLD)
			loop->should_end = true;
		else if (waitpid((pid_t)signals[i].ssi_pid, &status, __WALL | WNOHANG) > 0)
			stops_answer(&loop->tracer, (pid_t)signals[i].ssi_pid, status);
	}
	loop->search_due_ns = MIN_OF(loop->search_due_ns, loop->next_search_ns);
}

/* All are collected before any is answered: a thread that stops again at once would hide those behind it. Only the
 * last look, which finds nothing, is waste, so its cost sets the pace. */
static void search_stops(struct loop *loop)
{
	VECTOR(struct stop) stops = { 0 };
	uint64_t look_ns = clock_now_ns();
	for (struct stop stop; (stop.tid = waitpid(-1, &stop.status, __WALL | WNOHANG)) > 0; look_ns = clock_now_ns())
		VECTOR_PUSH(stops, stop);
	loop->next_search_ns = look_ns + (clock_now_ns() - look_ns) * SEARCH_INTERVAL_IN_COSTS;
	loop->search_due_ns = UINT64_MAX;
	for (size_t i = 0; i < stops.count; i++)
		stops_answer(&loop->tracer, stops.items[i].tid, stops.items[i].status);
	mem_free(stops.items);
}

static void hear_recorder(struct loop *loop)
{
	struct tracer *tracer = &loop->tracer;
	channel_fill(&tracer->channel);
	struct note note;
	for (struct slice body; channel_take(&tracer->channel, &note, &body);) {
		struct traced_thread *thread = roster_find(tracer, note.tid);
		tracer->is_hasty |= note.kind == NOTE_WANT_HASTE;
		if (thread && tracer->phase == TRACER_SAMPLING)
			sweep_want_registers(thread);
	}
	loop->should_end = loop->should_end || tracer->channel.has_ended;
}

/* Wait for news until `until_ns` at most, and deal with it. */
static void serve(struct loop *loop, uint64_t until_ns)
{
	struct tracer *tracer = &loop->tracer;
	struct channel *channel = &tracer->channel;
	uint64_t now_ns = clock_now_ns();
	bool must_flush = now_ns >= tracer->flush_ns;
	if (must_flush)
		channel_flush(channel);
	if (!channel_backlog(channel)) {
		must_flush = false;
		tracer->flush_ns = UINT64_MAX;
	}
	if (now_ns >= tracer->repair_due_ns)
		repair_enforce_deadlines(tracer, now_ns);

	until_ns = MIN_OF(until_ns, tracer->repair_due_ns);
	until_ns = MIN_OF(until_ns, loop->search_due_ns);
	until_ns = must_flush ? until_ns : MIN_OF(until_ns, tracer->flush_ns);
	uint64_t wait_ns = until_ns > now_ns ? until_ns - now_ns : 0;
	short events = (short)((channel->has_ended ? 0 : POLLIN) | (must_flush ? POLLOUT : 0));
	struct pollfd news[] = { { loop->signal_fd, POLLIN, 0 }, { events ? channel->fd : -1, events, 0 } };
	struct timespec timeout = { (time_t)(wait_ns / NS_PER_SECOND), (long)(wait_ns % NS_PER_SECOND) };
	ppoll(news, ARRAY_LEN(news), &timeout, NULL);
	if (news[0].revents)
		answer_signals(loop);
	if (clock_now_ns() >= loop->search_due_ns)
		search_stops(loop);
	if (news[1].revents & ~POLLOUT)
		hear_recorder(loop);
}

static void sample(struct loop *loop)
{
	struct tracer *tracer = &loop->tracer;
	timers_call_hosts(tracer, HOST_SOUND_SLEEPER);
	timers_call_hosts(tracer, HOST_RUNNING);
	while (!loop->should_end && !tracer->totals.gave_up) {
		if (clock_now_ns() >= tracer->sweep.due_ns)
			sweep_step(tracer);
		serve(loop, tracer->sweep.due_ns);
		tracer->totals.gave_up = channel_backlog(&tracer->channel) > BACKLOG_MAX;
	}
}

/* If we left now, it would go on with registers that are not its own. */
static bool is_borrowed(const struct traced_thread *thread)
{
	enum { STAGES = 1 << REPAIR_ENTERING | 1 << REPAIR_INSIDE };
	return thread->hosting || (thread->repair.piece_size && (STAGES & 1 << thread->repair.stage));
}

/* Whether staying until `end_ns` would still do some thread good. */
static bool has_business(const struct tracer *tracer, uint64_t end_ns)
{
	for (size_t i = 0; i < tracer->threads.count; i++) {
		const struct traced_thread *thread = tracer->threads.items[i];
		const struct repair *repair = &thread->repair;
		bool ends_in_time = repair->stage != REPAIR_NONE && repair->stage != REPAIR_RETURNED &&
		                    repair->deadline_ns && repair->deadline_ns < end_ns;
		if (!thread->is_exiting &&
		    (is_borrowed(thread) || ends_in_time || thread->is_interrupted || thread->process->errands.count))
			return true;
	}
	return false;
}

static void clear_up(struct loop *loop)
{
	struct tracer *tracer = &loop->tracer;
	for (size_t i = 0; i < tracer->threads.count; i++) {
		struct traced_thread *thread = tracer->threads.items[i];
		accounts_close(tracer, thread);
		timers_cancel_giving(thread->process);
		timers_take_back(thread);
		thread->process->errands_are_urgent = true;
	}
	tracer->phase = TRACER_CLEARING;
	timers_call_hosts(tracer, HOST_SOUND_SLEEPER);
	uint64_t start_ns = clock_now_ns(), end_ns = start_ns + CLEARING_NS;
	for (uint64_t now_ns; (now_ns = clock_now_ns()) < end_ns && has_business(tracer, end_ns);) {
		if (now_ns >= start_ns + OWN_STOP_NS) {
			timers_call_hosts(tracer, HOST_RUNNING);
			timers_call_hosts(tracer, HOST_ANY);
		}
		serve(loop, now_ns + OWN_STOP_NS / 4);
	}
}

/* Interrupts those that are in a call of ours. Returns whether any thread is not yet itself again. */
static bool recall_borrowed(struct tracer *tracer)
{
	bool has_any = false;
	for (size_t i = 0; i < tracer->threads.count; i++) {
		struct traced_thread *thread = tracer->threads.items[i];
		if (thread->is_exiting || !is_borrowed(thread))
			continue;
		if (!thread->hosting)
			roster_interrupt(thread);
		has_any = true;
	}
	return has_any;
}

static void count_timers_left(struct tracer *tracer)
{
	for (size_t i = 0; i < tracer->threads.count; i++) {
		struct traced_process *process = tracer->threads.items[i]->process;
		if (tracer->threads.items[i]->is_exiting)
			continue;
		for (; process->errands.count; process->errands.count--)
			tracer->totals.timers_left +=
				process->errands.items[process->errands.count - 1].timer != NO_TIMER;
	}
}

/* When we exit, the kernel lets go of every thread as it is. PTRACE_DETACH would have to wake each sleeper first. */
static void leave(struct loop *loop)
{
	struct tracer *tracer = &loop->tracer;
	tracer->phase = TRACER_LEAVING;
	recall_borrowed(tracer);
	for (uint64_t end_ns = clock_now_ns() + LEAVING_NS; clock_now_ns() < end_ns && has_business(tracer, 0);)
		serve(loop, end_ns);
	count_timers_left(tracer);
	roster_post(tracer, NULL, (struct note){ .kind = NOTE_END },
	            (struct slice){ (const char *)&tracer->totals, sizeof(tracer->totals) });
	channel_flush(&tracer->channel);
	while (recall_borrowed(tracer) || channel_backlog(&tracer->channel))
		serve(loop, clock_now_ns() + OWN_STOP_NS);
}

/* Out of the terminal's reach, and with no hold on the recorder's pipes. Returns a descriptor for our signals. */
static int stand_apart(int socket)
{
	setsid();
	prctl(PR_SET_NAME, PROCESS_NAME);
	prctl(PR_SET_TIMERSLACK, 1);
	mem_set_limit(UINT64_MAX, PROCESS_NAME);
	struct id_list fds = { 0 };
	system_descriptors(&fds);
	for (size_t i = 0; i < fds.count; i++)
		if (fds.items[i] != STDERR_FILENO && fds.items[i] != socket)
			close(fds.items[i]);
	mem_free(fds.items);
	system_raise_descriptor_limit();

	sigset_t signals;
	sigfillset(&signals);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	sigaddset(&signals, SIGTERM);
	return signalfd(-1, &signals, SFD_NONBLOCK);
}

static void learn_about_kernel(struct tracer *tracer)
{
	struct task self;
	struct task_times times;
	struct task_status status;
	task_init(&self, getpid());
	tracer->has_times = task_read_times(&self, &times) && times.turns;
	task_read_status(&self, &status);
	task_release(&self);
	tracer->own_seccomp_count = status.seccomp_count;
	tracer->has_timers = timers_are_possible();
}

_Noreturn void tracer_run(const struct tracer_opts *opts, int socket, struct diag *diag)
{
	struct loop loop = {
		.tracer = { .opts = *opts, .channel.fd = socket, .flush_ns = UINT64_MAX, .repair_due_ns = UINT64_MAX },
		.signal_fd = stand_apart(socket),
	};
	struct tracer *tracer = &loop.tracer;
	learn_about_kernel(tracer);
	tracer->snapshots = opts->reads_runtimes ? snapshots_new() : NULL;
	if (loop.signal_fd < 0 || threads_attach(tracer, diag) < 0)
		_exit(loop.signal_fd < 0 ? EXIT_FAILURE : EXIT_SUCCESS);
	close(STDERR_FILENO);
	roster_post(tracer, NULL, (struct note){ .kind = NOTE_ATTACHED, .value = tracer->has_timers }, slice_from(""));
	sample(&loop);
	clear_up(&loop);
	leave(&loop);
	_exit(EXIT_SUCCESS);
}
