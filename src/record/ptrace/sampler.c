/* The sampler for where perf events are refused. It starts the tracer, and tells the machine what that sees. */
#include "record/sampler.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "record/ptrace/tracer.h"

#define MACHINE_TICK_MS 100
/* After its last note, the tracer stays only for a thread that cannot be put right yet, as in a frozen cgroup. */
#define TRACER_EXIT_MS 1000
/* From this release on, the signal of a timer on CPU time waits for the way back to user code. */
#define PATIENT_KERNEL "5.10"

struct ptrace_sampler {
	struct sampler sampler;
	struct target *target;
	struct machine *machine;
	struct diag *diag;
	pid_t tracer; /* 0 once it has been waited for */
	struct channel channel;
	bool is_attached, has_timers, has_totals, has_failed;
	struct tracer_totals totals;
};

static int apply_stack(struct ptrace_sampler *self, const struct note *note, struct slice body)
{
	struct stack_head head;
	memcpy(&head, body.ptr, sizeof(head));
	struct slice snapshot = slice_skip(body, body.len - head.snapshot_size);
	body = slice_between(body.ptr + sizeof(head), snapshot.ptr);
	struct raw_sample sample = {
		.head = { .pid = note->pid,
		          .tid = note->tid,
		          .time_ns = note->time_ns,
		          .has_time = true,
		          .period = note->value,
		          .has_period = true,
		          .event = slice_from(SAMPLER_CLOCK_EVENT) },
		.arch = HOST_ARCH,
		.registers = head.registers.known ? &head.registers : NULL,
		.stack = slice_take(body, head.stack_size),
		.outer_stack = { head.outer_start, slice_skip(body, head.stack_size) },
		.snapshot = snapshot,
		.user = { &head.registers.pc, head.registers.pc != 0 },
		.user_is_truncated = true,
		.state = note->kind == NOTE_RUNNABLE ? SAMPLE_RUNNABLE : SAMPLE_RUNNING,
	};
	if (note->kind != NOTE_BLOCK)
		return machine_sample(self->machine, &sample);
	if (machine_block(self->machine, &sample) != STACK_COMPLETE &&
	    head.registers.known == host_registers_at(0, 0).known)
		channel_post(&self->channel, (struct note){ .kind = NOTE_WANT_REGISTERS, .tid = note->tid },
		             slice_from(""));
	return 0;
}

static int apply(struct ptrace_sampler *self, const struct note *note, struct slice body)
{
	struct machine *machine = self->machine;
	struct wait_end end;
	switch (note->kind) {
	case NOTE_ATTACHED:
		self->is_attached = true;
		self->has_timers = note->value;
		break;
	case NOTE_FORK:
		machine_fork(machine, note->pid, note->tid, (pid_t)note->value, (pid_t)note->value);
		break;
	case NOTE_EXEC:
		machine_exec(machine, note->pid);
		break;
	case NOTE_EXIT:
		machine_exit(machine, note->tid);
		break;
	case NOTE_NAME:
		machine_name_thread(machine, note->pid, note->tid, body);
		break;
	case NOTE_CODE:
		machine_map_lines(machine, note->pid, body);
		if (machine_needs_haste(machine))
			channel_post(&self->channel, (struct note){ .kind = NOTE_WANT_HASTE }, slice_from(""));
		break;
	case NOTE_SAMPLE:
	case NOTE_BLOCK:
	case NOTE_RUNNABLE:
		return self->has_failed ? 0 : apply_stack(self, note, body);
	case NOTE_UNBLOCK:
		memcpy(&end, body.ptr, sizeof(end));
		return self->has_failed ? 0 : machine_unblock(machine, note->tid, end.blocked_ns, end.runnable_ns);
	case NOTE_END:
		memcpy(&self->totals, body.ptr, sizeof(self->totals));
		self->has_totals = true;
		break;
	case NOTE_WANT_REGISTERS:
	case NOTE_WANT_HASTE:
		break;
	}
	return 0;
}

/* Also wakes for `other_fd`, unless that is -1. Returns false if nothing came in time. */
static bool hear_tracer(struct ptrace_sampler *self, int other_fd, int timeout_ms)
{
	struct channel *channel = &self->channel;
	struct pollfd news[] = { { channel->has_ended ? -1 : channel->fd, POLLIN, 0 }, { other_fd, POLLIN, 0 } };
	if (poll(news, ARRAY_LEN(news), timeout_ms) == 0)
		return false;
	if (news[0].revents)
		channel_fill(channel);
	struct note note;
	for (struct slice body; channel_take(channel, &note, &body);)
		self->has_failed |= apply(self, &note, body) < 0;
	channel_flush(channel);
	return true;
}

/* Returns how it ended, as waitpid tells it. */
static int end_tracer(struct ptrace_sampler *self)
{
	int status = 0;
	if (!self->tracer)
		return status;
	shutdown(self->channel.fd, SHUT_WR);
	while (!self->channel.has_ended && hear_tracer(self, -1, self->has_totals ? TRACER_EXIT_MS : -1))
		continue;
	waitpid(self->tracer, &status, self->channel.has_ended ? 0 : WNOHANG);
	self->tracer = 0;
	return status;
}

static const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

static void report_totals(const struct ptrace_sampler *self)
{
	const struct tracer_totals *totals = &self->totals;
	if (totals->dropped_stacks)
		diag_warn(self->diag,
		          "%" PRIu64
		          " stack%s came while the recorder was held up, and only their time is kept, under %s%s",
		          totals->dropped_stacks, plural(totals->dropped_stacks), STACK_TRUNCATED_NAME,
		          totals->gave_up ? "; then sampling ended" : "");
	else if (totals->gave_up)
		diag_warn(self->diag, "sampling ended early, because the recorder was held up for too long");
	if (totals->polled_threads && self->has_timers)
		diag_note(
			self->diag,
			"%" PRIu64 " thread%s had to be interrupted for samples, which under-counts short bursts: a "
			"timer cannot serve 32-bit code, a seccomp sandbox, work in step with the kernel's tick, or a "
			"process at its limit of pending signals",
			totals->polled_threads, plural(totals->polled_threads));
	if (totals->unprivileged[0])
		diag_warn(self->diag,
		          "%s ran without its set-user-ID or set-group-ID privileges, as it must under ptrace; "
		          "use sudo, or perf events",
		          DIAG_EXCERPT(slice_from(totals->unprivileged)));
	if (totals->calls_cut)
		diag_warn(self->diag,
		          "the end of the recording made %" PRIu64
		          " blocked read%s or write%s return with part of the data",
		          totals->calls_cut, plural(totals->calls_cut), plural(totals->calls_cut));
	if (totals->timers_left)
		diag_note(self->diag,
		          "%" PRIu64 " timer%s could not be removed from the program, which ignores their signal",
		          totals->timers_left, plural(totals->timers_left));
}

static int ptrace_sampler_run(struct sampler *sampler)
{
	struct ptrace_sampler *self = (struct ptrace_sampler *)sampler;
	target_release(self->target);
	for (uint64_t tick_ns = 0; !self->has_failed && !target_should_stop(self->target);) {
		hear_tracer(self, target_fd(self->target), MACHINE_TICK_MS / 2);
		if (self->channel.has_ended && !self->target->is_command)
			break;
		if (!self->has_failed && clock_now_ns() >= tick_ns) {
			self->has_failed = machine_tick(self->machine) < 0;
			tick_ns = clock_now_ns() + MACHINE_TICK_MS * NS_PER_MS;
		}
	}
	bool has_ended_early = self->channel.has_ended;
	end_tracer(self);
	if (has_ended_early ? !self->totals.gave_up : !self->has_totals)
		diag_warn(self->diag, "sampling ended early, because the process fg-tracer was killed; its timers stay "
		                      "in the program, which ignores their signal");
	report_totals(self);
	return self->has_failed ? -1 : 0;
}

static void ptrace_sampler_free(struct sampler *sampler)
{
	struct ptrace_sampler *self = (struct ptrace_sampler *)sampler;
	end_tracer(self);
	channel_release(&self->channel);
	mem_free(self);
}

/* Returns -1 after reporting. */
static int start_tracer(struct ptrace_sampler *self, const struct tracer_opts *opts)
{
	int ends[2];
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
		return diag_error(self->diag, "cannot start the tracer: %s", strerror(errno));
	pid_t pid = fork();
	int error = errno;
	if (pid == 0)
		tracer_run(opts, ends[1], self->diag);
	close(ends[1]);
	self->channel.fd = ends[0];
	if (pid < 0)
		return diag_error(self->diag, "cannot start the tracer: %s", strerror(error));
	self->tracer = pid;
	while (!self->is_attached && !self->channel.has_ended)
		hear_tracer(self, -1, -1);
	if (self->is_attached)
		return 0;
	int status = end_tracer(self); /* 0 if it has reported the cause */
	if (status)
		diag_error(self->diag, "cannot start the tracer: %s",
		           WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it cannot wait for signals");
	return -1;
}

static void print_notice(struct ptrace_sampler *self, const struct tracer_opts *opts, const char *refusal)
{
	diag_note(self->diag,
	          "sampling with ptrace, which stops a thread for each sample and sees no kernel frames%s%s",
	          *refusal ? ", because " : "", refusal);
	if (!self->is_attached)
		return;
	if (!self->has_timers)
		diag_note(self->diag, "here it must interrupt threads, which can cut their system calls short and "
		                      "under-counts short bursts");
	else if (opts->timers_cut_calls)
		diag_note(self->diag, "before Linux " PATIENT_KERNEL ", a sample can cut a system call short, and "
		                      "those on sockets may not be made good");
	if (self->has_timers && opts->period_ns < opts->tick_ns)
		diag_note(self->diag, "this kernel's tick allows %" PRIu64 " samples a second, so each weighs more",
		          (NS_PER_SECOND + opts->tick_ns / 2) / opts->tick_ns);
}

struct sampler *ptrace_sampler_new(const struct sampler_opts *opts, struct target *target, struct machine *machine,
                                   const char *refusal, struct diag *diag)
{
	struct ptrace_sampler *self = mem_alloc(1, sizeof(*self));
	*self = (struct ptrace_sampler){
		.sampler = { .run = ptrace_sampler_run, .free = ptrace_sampler_free },
		.target = target,
		.machine = machine,
		.diag = diag,
		.channel.fd = -1,
	};
	struct timespec tick;
	struct utsname system;
	clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
	uname(&system);
	struct tracer_opts wanted = {
		.pids = &target->pids,
		.is_command = target->is_command,
		.off_cpu = opts->off_cpu,
		.reads_runtimes = !opts->no_runtimes,
		.period_ns = MAX_OF(NS_PER_SECOND / opts->frequency_hz, 1),
		.tick_ns = clock_ns_of(tick),
		.timers_cut_calls = strverscmp(system.release, PATIENT_KERNEL) < 0,
	};
	int status = start_tracer(self, &wanted);
	if (status == 0 || *refusal)
		print_notice(self, &wanted, refusal);
	self->sampler.rate_is_spent = self->has_timers && wanted.period_ns <= wanted.tick_ns;
	if (status == 0)
		return &self->sampler;
	ptrace_sampler_free(&self->sampler);
	return NULL;
}
