#include "record/target.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "record/task.h"

/* How long a command may take to end by itself once it was told to. */
#define GRACE_MS 2000
#define STATUS_NOT_RUNNABLE 126
#define STATUS_NOT_FOUND 127
#define STATUS_SIGNAL_BASE 128

struct target_private {
	struct diag *diag;
	const char *command;
	sigset_t old_mask;
	int signal_fd;
	int child_fd; /* a byte to the child releases it, and it answers with errno if its exec fails; or -1 */
	VECTOR(int) process_fds; /* for each attached process: readable once it has ended; or -1 */
	bool is_released, was_told_to_stop;
	uint64_t deadline_ns;
};

static _Noreturn void run_command(const struct target_opts *opts, const sigset_t *mask, int parent_fd)
{
	char go;
	ssize_t count;
	prctl(PR_SET_PTRACER, getppid()); /* under Yama, lets the recorder's other child trace us */
	send(parent_fd, "", 1, MSG_NOSIGNAL);
	while ((count = read(parent_fd, &go, 1)) < 0 && errno == EINTR)
		;
	if (count <= 0)
		_exit(EXIT_FAILURE);
	if (opts->output_to_stderr)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	sigprocmask(SIG_SETMASK, mask, NULL);
	execvp(opts->command[0], (char *const *)opts->command);

	int error = errno;
	send(parent_fd, &error, sizeof(error), MSG_NOSIGNAL);
	_exit(error == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_RUNNABLE);
}

static int start_command(struct target *target, const struct target_opts *opts)
{
	struct target_private *private = target->private;
	int ends[2];
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
		return diag_error(private->diag, "cannot start %s: %s", opts->command[0], strerror(errno));
	pid_t pid = fork();
	int error = errno;
	if (pid == 0) {
		close(ends[0]);
		run_command(opts, &private->old_mask, ends[1]);
	}
	close(ends[1]);
	private->child_fd = ends[0];
	if (pid < 0)
		return diag_error(private->diag, "cannot start %s: %s", opts->command[0], strerror(error));
	private->command = opts->command[0];
	VECTOR_PUSH(target->pids, pid);
	target->is_command = true;
	char ready;
	recv(private->child_fd, &ready, 1, 0);
	return 0;
}

static int attach(struct target *target, pid_t pid)
{
	if (kill(pid, 0) < 0 && errno == ESRCH)
		return diag_error(target->private->diag, "there is no process %d", (int)pid);
	struct task_status status;
	if (task_peek_status(pid, &status))
		pid = status.pid; /* a thread stands for its process */
	if (id_list_has(&target->pids, pid))
		return 0;
	VECTOR_PUSH(target->pids, pid);
	int process_fd = -1;
#ifdef SYS_pidfd_open
	process_fd = (int)syscall(SYS_pidfd_open, pid, 0);
#endif
	VECTOR_PUSH(target->private->process_fds, process_fd);
	return 0;
}

static bool is_ignored(int signal_number)
{
	struct sigaction action;
	return sigaction(signal_number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

int target_init(struct target *target, const struct target_opts *opts, struct diag *diag)
{
	struct target_private *private = mem_alloc(1, sizeof(*private));
	*private = (struct target_private){ .diag = diag, .child_fd = -1, .deadline_ns = UINT64_MAX };
	*target = (struct target){ .whole_system = opts->whole_system,
		                   .duration_ns = opts->duration_ns,
		                   .private = private };

	sigset_t signals;
	sigemptyset(&signals);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	if (!is_ignored(SIGHUP)) /* as under nohup */
		sigaddset(&signals, SIGHUP);
	sigaddset(&signals, SIGPIPE);
	sigaddset(&signals, SIGCHLD);
	signal(SIGCHLD, SIG_DFL); /* if it were ignored, the command's status would be lost */
	sigprocmask(SIG_BLOCK, &signals, &private->old_mask);
	private->signal_fd = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
	if (private->signal_fd < 0)
		return diag_error(diag, "cannot wait for signals: %s", strerror(errno));
	if (opts->command)
		return start_command(target, opts);
	for (size_t i = 0; i < opts->pids->count; i++)
		if (attach(target, opts->pids->items[i]) < 0)
			return -1;
	return 0;
}

void target_release(struct target *target)
{
	target->private->is_released = true;
	if (target->duration_ns)
		target->private->deadline_ns = clock_now_ns() + target->duration_ns;
	if (target->is_command)
		send(target->private->child_fd, "", 1, MSG_NOSIGNAL);
}

int target_fd(const struct target *target)
{
	return target->private->signal_fd;
}

static void note_command_end(struct target *target, int wait_status)
{
	target->has_ended = true;
	target->exit_status =
		WIFSIGNALED(wait_status) ? STATUS_SIGNAL_BASE + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
	int error;
	if (recv(target->private->child_fd, &error, sizeof(error), MSG_DONTWAIT) == sizeof(error)) {
		target->failed_to_start = true;
		diag_error(target->private->diag, "cannot run %s: %s", target->private->command, strerror(error));
	}
}

/* The command shares our process group, so that it keeps the terminal; its children are therefore found one by one. */
static void signal_command(const struct target *target, int signal_number)
{
	struct id_list family = { 0 };
	system_family(&target->pids, &family);
	for (size_t i = 0; i < family.count; i++)
		kill(family.items[i], signal_number);
	mem_free(family.items);
}

static void take_signals(struct target *target)
{
	struct target_private *private = target->private;
	for (struct signalfd_siginfo info; read(private->signal_fd, &info, sizeof(info)) == sizeof(info);) {
		if (info.ssi_signo == SIGCHLD)
			continue;
		if (info.ssi_signo == SIGPIPE) { /* no one reads the samples any more */
			private->deadline_ns = 0;
			continue;
		}
		bool has_command = target->is_command && !target->has_ended;
		/* The terminal sends its Ctrl-C to the command too. */
		if (has_command && !(info.ssi_signo == SIGINT && info.ssi_code == SI_KERNEL))
			signal_command(target, (int)info.ssi_signo);
		uint64_t deadline_ns =
			has_command && !private->was_told_to_stop ? clock_now_ns() + GRACE_MS * NS_PER_MS : 0;
		private->deadline_ns = MIN_OF(private->deadline_ns, deadline_ns);
		private->was_told_to_stop = true;
	}
}

static bool have_all_ended(const struct target *target)
{
	for (size_t i = 0; i < target->pids.count; i++) {
		struct pollfd end = { .fd = target->private->process_fds.items[i], .events = POLLIN };
		if (end.fd >= 0 ? poll(&end, 1, 0) <= 0 : kill(target->pids.items[i], 0) == 0 || errno != ESRCH)
			return false;
	}
	return target->pids.count > 0;
}

static void look_for_end(struct target *target)
{
	int status;
	if (!target->is_command)
		target->has_ended = have_all_ended(target);
	else if (waitpid(target->pids.items[0], &status, WNOHANG) > 0)
		note_command_end(target, status);
}

bool target_should_stop(struct target *target)
{
	take_signals(target);
	if (!target->has_ended)
		look_for_end(target);
	return target->has_ended || clock_now_ns() >= target->private->deadline_ns;
}

/* We end the command, as perf does, so its death by that signal is no failure, unless it was interrupted. */
static void end_command(struct target *target)
{
	struct target_private *private = target->private;
	signal_command(target, private->is_released ? SIGTERM : SIGKILL);
	take_signals(target); /* so that only a later one cuts the wait short */
	bool was_interrupted = private->was_told_to_stop;
	private->was_told_to_stop = false;
	private->deadline_ns = clock_now_ns() + GRACE_MS * NS_PER_MS;
	while (!target_should_stop(target))
		poll(&(struct pollfd){ .fd = private->signal_fd, .events = POLLIN }, 1, GRACE_MS / 10);
	if (!target->has_ended)
		diag_warn(private->diag, "%s did not end on SIGTERM and is left running as process %d",
		          private->command, target->pids.items[0]);
	if (target->exit_status == STATUS_SIGNAL_BASE + SIGTERM && !was_interrupted)
		target->exit_status = 0;
}

void target_finish(struct target *target)
{
	struct target_private *private = target->private;
	if (!private)
		return;
	if (target->is_command && !target->has_ended)
		look_for_end(target);
	if (target->is_command && !target->has_ended)
		end_command(target);
	take_signals(target);

	VECTOR_PUSH(private->process_fds, private->signal_fd);
	VECTOR_PUSH(private->process_fds, private->child_fd);
	for (size_t i = 0; i < private->process_fds.count; i++)
		if (private->process_fds.items[i] >= 0)
			close(private->process_fds.items[i]);
	/* A hang-up comes from the shell and again from the kernel, and must not catch us writing the result. */
	sigaddset(&private->old_mask, SIGHUP);
	sigprocmask(SIG_SETMASK, &private->old_mask, NULL);
	mem_free(private->process_fds.items);
	mem_free(target->pids.items);
	target->pids = (struct id_list){ 0 };
	mem_free(private);
	target->private = NULL;
}
