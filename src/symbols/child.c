#include "symbols/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct child {
	struct input_source source;
	struct input *answers; /* owns the child, as its source */
	pid_t pid;
	int socket; /* not two pipes, because only send can do without SIGPIPE */
};

static ssize_t read_answers(struct input_source *source, struct input *in, char *bytes, size_t size)
{
	(void)in;
	ssize_t count;
	do
		count = read(((struct child *)source)->socket, bytes, size);
	while (count < 0 && errno == EINTR);
	return MAX_OF(count, 0); /* a program that dies with a request unread resets the connection */
}

static void end_program(struct input_source *source)
{
	struct child *child = (struct child *)source;
	close(child->socket);
	if (waitpid(child->pid, NULL, WNOHANG) == 0) {
		kill(child->pid, SIGKILL);
		while (waitpid(child->pid, NULL, 0) < 0 && errno == EINTR)
			continue;
	}
	mem_free(child);
}

/* Returns 0 or an errno. */
static int spawn(pid_t *pid, const char *const *argv, int socket)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	if (posix_spawn_file_actions_init(&actions) != 0)
		return ENOMEM;
	int error = ENOMEM;
	if (posix_spawnattr_init(&attributes) == 0) {
		if (posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO) == 0 &&
		    posix_spawn_file_actions_adddup2(&actions, socket, STDOUT_FILENO) == 0 &&
		    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0) == 0 &&
		    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP) == 0)
			error = posix_spawnp(pid, argv[0], &actions, &attributes, (char *const *)argv, environ);
		posix_spawnattr_destroy(&attributes);
	}
	posix_spawn_file_actions_destroy(&actions);
	return error;
}

struct child *child_new(const char *const *argv, struct diag *diag)
{
	int sockets[2];
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) < 0)
		return NULL;
	pid_t pid;
	int error = spawn(&pid, argv, sockets[1]);
	close(sockets[1]);
	if (error) {
		close(sockets[0]);
		errno = error;
		return NULL;
	}

	struct child *child = mem_alloc(1, sizeof(*child));
	*child = (struct child){ .source = { read_answers, end_program }, .pid = pid, .socket = sockets[0] };
	child->answers = input_new(argv[0], &child->source, diag);
	return child;
}

void child_free(struct child *child)
{
	if (child)
		input_free(child->answers);
}

bool child_send(struct child *child, struct slice request)
{
	while (request.len) {
		ssize_t count = send(child->socket, request.ptr, request.len, MSG_NOSIGNAL);
		if (count >= 0)
			request = slice_skip(request, (size_t)count);
		else if (errno != EINTR)
			return false;
	}
	return true;
}

bool child_next_line(struct child *child, struct slice *line)
{
	return input_next_line(child->answers, line) > 0 && !child->answers->line_is_cut;
}
