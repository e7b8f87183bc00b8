#include "record/ptrace/calls.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <termios.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/compiler.h"

/* Newer than the oldest headers that we build with, and the same on every processor. */
#define CALL_IO_URING_ENTER 426
#define CALL_PIDFD_OPEN 434
#define CALL_PIDFD_GETFD 438
#define CALL_EPOLL_PWAIT2 441

#define URING_TIMEOUT_FLAGS 0x68 /* of which only the next alone means a relative timeout that we can read */
#define URING_EXTENDED_ARGUMENT 0x08
#define MEMORY_DEVICES 1 /* the major number of /dev/zero and /dev/urandom */
#define TRANSFER_MAX 0x7ffff000
#define TIMEOUT_MAX_SECONDS 1000000000

enum trait {
	EXACT = 1,
	REPEATABLE = 2,
	SENDS = 4,
	RECEIVES = 8,
};

static unsigned traits_of(const struct task_call *call)
{
	switch (call->number) {
#ifdef SYS_poll
	case SYS_poll:
	case SYS_select:
	case SYS_pause:
#endif
	case SYS_ppoll:
	case SYS_pselect6:
	case SYS_futex:
	case SYS_nanosleep:
	case SYS_clock_nanosleep:
	case SYS_wait4:
	case SYS_waitid:
	case SYS_rt_sigsuspend:
	case SYS_restart_syscall:
		return EXACT;
#ifdef SYS_epoll_wait
	case SYS_epoll_wait:
#endif
	case SYS_epoll_pwait:
	case CALL_EPOLL_PWAIT2:
	case SYS_rt_sigtimedwait:
	case SYS_semop:
	case SYS_semtimedop:
	case SYS_io_getevents:
	case CALL_IO_URING_ENTER:
	case SYS_accept:
	case SYS_accept4:
	case SYS_connect:
	case SYS_splice:
		return REPEATABLE;
	case SYS_write:
	case SYS_writev:
	case SYS_sendto:
	case SYS_sendmsg:
	case SYS_sendmmsg:
	case SYS_sendfile:
		return REPEATABLE | SENDS;
	case SYS_read:
	case SYS_readv:
	case SYS_recvfrom:
	case SYS_recvmsg:
	case SYS_recvmmsg:
	case SYS_getrandom:
		return REPEATABLE | RECEIVES;
	default:
		return 0;
	}
}

bool call_resumes_exactly(const struct task_call *call)
{
	return traits_of(call) & EXACT;
}

bool call_is_repeatable(const struct task_call *call)
{
	return traits_of(call) & REPEATABLE;
}

bool call_is_transfer(const struct task_call *call)
{
	return traits_of(call) & (SENDS | RECEIVES);
}

struct socket_facts {
	int type, domain; /* 0 if the descriptor is no socket, or cannot be borrowed */
	bool blocks;
	int low_water; /* a receive waits for this many bytes */
	struct timeval send_timeout, receive_timeout;
};

static void read_option(int fd, int name, void *value, socklen_t size)
{
	getsockopt(fd, SOL_SOCKET, name, value, &size);
}

/* A copy for the caller to close, or -1. */
static int borrow_descriptor(pid_t pid, uint64_t their_fd)
{
	int process = (int)syscall(CALL_PIDFD_OPEN, pid, 0);
	if (process < 0)
		return -1;
	int fd = (int)syscall(CALL_PIDFD_GETFD, process, (int)their_fd, 0);
	close(process);
	return fd;
}

static struct socket_facts socket_facts_of(pid_t pid, uint64_t their_fd)
{
	struct socket_facts facts = { 0 };
	int fd = borrow_descriptor(pid, their_fd);
	if (fd < 0)
		return facts;
	read_option(fd, SO_RCVLOWAT, &facts.low_water, sizeof(facts.low_water));
	read_option(fd, SO_TYPE, &facts.type, sizeof(facts.type));
	read_option(fd, SO_DOMAIN, &facts.domain, sizeof(facts.domain));
	read_option(fd, SO_SNDTIMEO, &facts.send_timeout, sizeof(facts.send_timeout));
	read_option(fd, SO_RCVTIMEO, &facts.receive_timeout, sizeof(facts.receive_timeout));
	facts.blocks = !(fcntl(fd, F_GETFL) & O_NONBLOCK);
	close(fd);
	return facts;
}

/* How many bytes a read of this descriptor waits for, if it is a terminal's and no timeout runs between them. */
static uint64_t terminal_minimum_of(pid_t pid, uint64_t their_fd)
{
	int fd = borrow_descriptor(pid, their_fd);
	if (fd < 0)
		return 0;
	struct termios mode;
	bool waits = !(fcntl(fd, F_GETFL) & O_NONBLOCK) && tcgetattr(fd, &mode) == 0 && !(mode.c_lflag & ICANON) &&
	             !mode.c_cc[VTIME];
	close(fd);
	return waits ? mode.c_cc[VMIN] : 0;
}

static struct stat file_of(pid_t tid, uint64_t fd)
{
	char path[64];
	snprintf(path, sizeof(path), "/proc/%d/fd/%d", tid, (int)fd);
	struct stat file;
	return stat(path, &file) == 0 ? file : (struct stat){ 0 };
}

static struct call_limit limit_from(struct timespec timeout, int64_t result)
{
	return (struct call_limit){ timeout.tv_sec < TIMEOUT_MAX_SECONDS ? clock_ns_of(timeout) : 0, result };
}

static struct call_limit limit_at(pid_t tid, uint64_t address, int64_t result)
{
	struct timespec timeout = { 0 };
	process_read_memory(tid, address, &timeout, sizeof(timeout));
	return limit_from(timeout, result);
}

static struct call_limit socket_limit(pid_t pid, pid_t tid, const struct task_call *call)
{
	bool splices_out = call->number == SYS_splice && !S_ISSOCK(file_of(tid, call->arguments[0]).st_mode);
	uint64_t fd = call->arguments[splices_out ? 2 : 0];
	if (call->number == SYS_getrandom || !S_ISSOCK(file_of(tid, fd).st_mode))
		return (struct call_limit){ 0 };
	struct socket_facts socket = socket_facts_of(pid, fd);
	bool connects = call->number == SYS_connect, sends = connects || splices_out || (traits_of(call) & SENDS);
	struct timeval timeout = sends ? socket.send_timeout : socket.receive_timeout;
	return limit_from((struct timespec){ timeout.tv_sec, timeout.tv_usec * 1000 },
	                  connects && socket.domain != AF_UNIX ? -EINPROGRESS : -EAGAIN);
}

struct call_limit call_limit_of(pid_t pid, pid_t tid, const struct task_call *call)
{
	const uint64_t *arguments = call->arguments;
	uint64_t address = 0;
	switch (call->number) {
#ifdef SYS_epoll_wait
	case SYS_epoll_wait:
#endif
	case SYS_epoll_pwait:
		return (struct call_limit){ (uint64_t)MAX_OF((int)arguments[3], 0) * NS_PER_MS, 0 };
	case CALL_EPOLL_PWAIT2:
		return limit_at(tid, arguments[3], 0);
	case SYS_io_getevents:
		return limit_at(tid, arguments[4], 0);
	case SYS_rt_sigtimedwait:
		return limit_at(tid, arguments[2], -EAGAIN);
	case SYS_semtimedop:
		return limit_at(tid, arguments[3], -EAGAIN);
	case SYS_semop:
		return (struct call_limit){ 0 };
	case CALL_IO_URING_ENTER:
		if ((arguments[3] & URING_TIMEOUT_FLAGS) == URING_EXTENDED_ARGUMENT)
			process_read_memory(tid, arguments[4] + 2 * sizeof(address), &address, sizeof(address));
		return limit_at(tid, address, -ETIME);
	default:
		return socket_limit(pid, tid, call);
	}
}

/* An iovec, with the address as the number that it is to us. */
struct piece {
	uint64_t address, size;
};

static struct piece piece_after(struct piece piece, uint64_t done)
{
	return done < piece.size ? (struct piece){ piece.address + done, piece.size - done } : (struct piece){ 0 };
}

static struct piece piece_of_vector(pid_t tid, uint64_t vector, uint64_t count, uint64_t done)
{
	struct piece piece;
	for (uint64_t i = 0; i < count; i++) {
		if (process_read_memory(tid, vector + i * sizeof(piece), &piece, sizeof(piece)) != sizeof(piece))
			break;
		if (done < piece.size)
			return piece_after(piece, done);
		done -= piece.size;
	}
	return (struct piece){ 0 };
}

static struct piece next_piece(pid_t tid, const struct task_call *call, uint64_t done, uint64_t *flags)
{
	const uint64_t *arguments = call->arguments;
	struct msghdr message = { 0 };
	switch (call->number) {
	case SYS_getrandom:
		return piece_after((struct piece){ arguments[0], arguments[1] }, done);
	case SYS_sendfile:
		return piece_after((struct piece){ 0, arguments[3] }, done);
	case SYS_sendto:
	case SYS_recvfrom:
		*flags = arguments[3];
		return piece_after((struct piece){ arguments[1], arguments[2] }, done);
	case SYS_read:
	case SYS_write:
		return piece_after((struct piece){ arguments[1], arguments[2] }, done);
	case SYS_readv:
	case SYS_writev:
		return piece_of_vector(tid, arguments[1], arguments[2], done);
	case SYS_sendmsg:
	case SYS_recvmsg:
		*flags = arguments[2];
		process_read_memory(tid, arguments[1], &message, sizeof(message));
		if (call->number == SYS_recvmsg && message.msg_control) /* a plain receive would lose what goes there */
			return (struct piece){ 0 };
		return piece_of_vector(tid, (uintptr_t)message.msg_iov, message.msg_iovlen, done);
	default:
		return (struct piece){ 0 };
	}
}

/* These two give the number of bytes after which the call returns by itself, if it asks for as many. */
static uint64_t socket_goal(pid_t pid, uint64_t fd, bool sends, uint64_t flags)
{
	if (flags & (MSG_DONTWAIT | MSG_PEEK | MSG_OOB | MSG_ERRQUEUE | MSG_ZEROCOPY | MSG_FASTOPEN))
		return 0;
	struct socket_facts socket = socket_facts_of(pid, fd);
	if (socket.type != SOCK_STREAM || !socket.blocks)
		return 0;
	return sends || (flags & MSG_WAITALL) ? TRANSFER_MAX : (uint64_t)socket.low_water;
}

static uint64_t file_goal(pid_t pid, uint64_t fd, const struct stat *file, bool sends)
{
	if (!S_ISCHR(file->st_mode))
		return sends && S_ISFIFO(file->st_mode) ? TRANSFER_MAX : 0;
	return sends || major(file->st_rdev) == MEMORY_DEVICES ? TRANSFER_MAX : terminal_minimum_of(pid, fd);
}

uint64_t call_for_rest(pid_t pid, pid_t tid, const struct task_call *call, uint64_t done, struct task_call *rest)
{
	uint64_t flags = 0, fd = call->arguments[0];
	struct piece piece = next_piece(tid, call, done, &flags);
	if (!piece.size || done >= TRANSFER_MAX)
		return 0;
	piece.size = MIN_OF(piece.size, TRANSFER_MAX - done);
	if (call->number == SYS_getrandom) {
		*rest = (struct task_call){ SYS_getrandom, { piece.address, piece.size, call->arguments[2] } };
		return piece.size;
	}

	struct stat file = file_of(tid, fd);
	bool sends = traits_of(call) & SENDS, is_socket = S_ISSOCK(file.st_mode);
	uint64_t goal = is_socket ? socket_goal(pid, fd, sends, flags) : file_goal(pid, fd, &file, sends);
	if (call->number == SYS_sendfile && (S_ISREG(file.st_mode) || S_ISFIFO(file.st_mode)))
		goal = S_ISREG(file.st_mode) ? TRANSFER_MAX : 0; /* a pipe takes only what fits */
	if (goal <= done)
		return 0;
	piece.size = MIN_OF(piece.size, goal - done);

	if (call->number == SYS_sendfile) /* the kernel has moved the offset on */
		*rest = (struct task_call){ SYS_sendfile, { fd, call->arguments[1], call->arguments[2], piece.size } };
	else if (is_socket)
		*rest = (struct task_call){ sends ? SYS_sendto : SYS_recvfrom,
			                    { fd, piece.address, piece.size, sends ? flags | MSG_NOSIGNAL : flags } };
	else
		*rest = (struct task_call){ sends ? SYS_write : SYS_read, { fd, piece.address, piece.size } };
	return piece.size;
}
