/* calls [CASE]...: system calls that a sampler must leave alone, made while ignored signals rain on the caller. It
 * names each case, of all by default, in which a call did not do what it does untraced. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#define BLOCK_SIZE (4 << 20)
#define ROUNDS 8
#define TIMEOUT_MS 150
/* A timeout that began anew at each signal would never pass, so this can be generous. */
#define LATE_MS 2000

static unsigned char block[BLOCK_SIZE];

static unsigned char byte_at(size_t offset)
{
	return (unsigned char)(offset % BLOCK_SIZE % 251);
}

static long now_ms(void)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static bool has_succeeded(pid_t child)
{
	int status;
	return waitpid(child, &status, 0) == child && status == 0;
}

static bool reads_device(void)
{
	int fd = open("/dev/urandom", O_RDONLY), whole = 0;
	for (int i = 0; i < ROUNDS; i++)
		whole += (read(fd, block, BLOCK_SIZE) == BLOCK_SIZE) + (getrandom(block, BLOCK_SIZE, 0) == BLOCK_SIZE);
	return whole == 2 * ROUNDS;
}

/* A child that checks every byte which arrives. */
static pid_t start_reader(const int ends[2])
{
	for (size_t i = 0; i < BLOCK_SIZE; i++)
		block[i] = byte_at(i);
	pid_t child = fork();
	if (child)
		return child;
	close(ends[1]);
	size_t total = 0;
	for (ssize_t size; (size = read(ends[0], block, 1 << 16)) > 0;)
		for (ssize_t i = 0; i < size; i++)
			if (block[i] != byte_at(total++))
				_exit(1);
	_exit(total != (size_t)ROUNDS * BLOCK_SIZE);
}

static bool sends_whole(const int ends[2], bool is_socket)
{
	struct iovec halves[] = { { block, BLOCK_SIZE / 2 }, { block + BLOCK_SIZE / 2, BLOCK_SIZE / 2 } };
	struct msghdr message = { .msg_iov = halves, .msg_iovlen = 2 };
	pid_t reader = start_reader(ends);
	int whole = 0;
	for (int i = 0; i < ROUNDS / 2; i++) {
		whole += (is_socket ? send(ends[1], block, BLOCK_SIZE, 0) : write(ends[1], block, BLOCK_SIZE)) ==
		         BLOCK_SIZE;
		whole += (is_socket ? sendmsg(ends[1], &message, 0) : writev(ends[1], halves, 2)) == BLOCK_SIZE;
	}
	close(ends[1]);
	return has_succeeded(reader) && whole == ROUNDS;
}

static bool writes_pipe(void)
{
	int ends[2];
	return pipe(ends) == 0 && sends_whole(ends, false);
}

static bool sends(void)
{
	int ends[2];
	return socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 && sends_whole(ends, true);
}

static bool receives_all(void)
{
	int ends[2], right = 0;
	socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
	if (fork() == 0) {
		for (size_t i = 0; i < BLOCK_SIZE; i++)
			block[i] = byte_at(i);
		for (size_t sent = 0; sent < (size_t)ROUNDS * BLOCK_SIZE; sent += 1 << 16)
			if (write(ends[1], block + sent % BLOCK_SIZE, 1 << 16) < 0 || usleep(50) < 0)
				break;
		_exit(0);
	}
	close(ends[1]);
	for (int i = 0; i < ROUNDS; i++) {
		memset(block, 0, BLOCK_SIZE);
		size_t same = 0;
		if (recv(ends[0], block, BLOCK_SIZE, MSG_WAITALL) == BLOCK_SIZE)
			while (same < BLOCK_SIZE && block[same] == byte_at(same))
				same++;
		right += same == BLOCK_SIZE;
	}
	return right == ROUNDS;
}

static bool is_on_time(long start_ms)
{
	long took_ms = now_ms() - start_ms;
	return took_ms >= TIMEOUT_MS - 5 && took_ms < LATE_MS;
}

static bool epoll_times_out(void)
{
	struct epoll_event event;
	long start_ms = now_ms();
	return epoll_wait(epoll_create1(0), &event, 1, TIMEOUT_MS) == 0 && is_on_time(start_ms);
}

static bool poll_times_out(void)
{
	long start_ms = now_ms();
	return poll(NULL, 0, TIMEOUT_MS) == 0 && is_on_time(start_ms);
}

static bool signal_wait_times_out(void)
{
	sigset_t none;
	sigemptyset(&none);
	long start_ms = now_ms();
	return sigtimedwait(&none, NULL, &(struct timespec){ 0, TIMEOUT_MS * 1000000L }) < 0 && errno == EAGAIN &&
	       is_on_time(start_ms);
}

static void set_timeout(int fd, int option)
{
	setsockopt(fd, SOL_SOCKET, option, &(struct timeval){ 0, TIMEOUT_MS * 1000L }, sizeof(struct timeval));
}

static bool receive_times_out(void)
{
	int ends[2];
	socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
	set_timeout(ends[0], SO_RCVTIMEO);
	long start_ms = now_ms();
	return recv(ends[0], block, 1, 0) < 0 && errno == EAGAIN && is_on_time(start_ms);
}

static bool splice_times_out(void)
{
	int ends[2], pipe_ends[2];
	socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
	set_timeout(ends[0], SO_RCVTIMEO);
	long start_ms = now_ms();
	return pipe(pipe_ends) == 0 && splice(ends[0], NULL, pipe_ends[1], NULL, 1, 0) < 0 && errno == EAGAIN &&
	       is_on_time(start_ms);
}

/* `from` has been set to wait for ten bytes, which come in two halves. */
static bool waits_for_ten(int from, int to)
{
	if (fork() == 0)
		_exit(write(to, "01234", 5) != 5 || usleep(TIMEOUT_MS * 1000) < 0 || write(to, "56789", 5) != 5);
	return read(from, block, 100) == 10 && memcmp(block, "0123456789", 10) == 0;
}

static bool reaches_low_water(void)
{
	int ends[2];
	socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
	setsockopt(ends[0], SOL_SOCKET, SO_RCVLOWAT, &(int){ 10 }, sizeof(int));
	return waits_for_ten(ends[0], ends[1]);
}

static bool reads_terminal(void)
{
	int keyboard = posix_openpt(O_RDWR | O_NOCTTY);
	int terminal = unlockpt(keyboard) == 0 ? open(ptsname(keyboard), O_RDWR | O_NOCTTY) : -1;
	struct termios mode = { .c_cflag = CS8 | CREAD | B38400, .c_cc[VMIN] = 10 };
	return tcsetattr(terminal, TCSANOW, &mode) == 0 && waits_for_ten(terminal, keyboard);
}

/* To a listener of its own that never accepts, until the queue is full. */
static bool connect_times_out(void)
{
	struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	socklen_t size = sizeof(address);
	int listener = socket(AF_INET, SOCK_STREAM, 0);
	if (bind(listener, (struct sockaddr *)&address, size) < 0 || listen(listener, 0) < 0 ||
	    getsockname(listener, (struct sockaddr *)&address, &size) < 0)
		return false;
	for (int i = 0; i < ROUNDS; i++) {
		int fd = socket(AF_INET, SOCK_STREAM, 0);
		set_timeout(fd, SO_SNDTIMEO);
		long start_ms = now_ms();
		if (connect(fd, (struct sockaddr *)&address, size) < 0)
			return errno == EINPROGRESS && is_on_time(start_ms);
	}
	return false;
}

static void do_nothing(int number)
{
	(void)number;
}

static void ring_soon(void)
{
	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = do_nothing }, NULL);
	setitimer(ITIMER_REAL, &(struct itimerval){ .it_value.tv_usec = TIMEOUT_MS * 1000L }, NULL);
}

/* A signal that the program handles cuts calls short, as it should. */
static bool handler_interrupts(void)
{
	struct epoll_event event;
	int ends[2];
	ring_soon();
	if (epoll_wait(epoll_create1(0), &event, 1, 10 * LATE_MS) >= 0 || errno != EINTR || pipe(ends) < 0)
		return false;
	long start_ms = now_ms();
	ring_soon();
	return write(ends[1], block, BLOCK_SIZE) == fcntl(ends[1], F_GETPIPE_SZ) && is_on_time(start_ms);
}

static bool passes_in_rain(bool (*check)(void))
{
	pid_t checker = fork();
	if (checker)
		return has_succeeded(checker);
	checker = getpid();
	if (fork() == 0) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		for (long end_ms = now_ms() + 2L * LATE_MS; now_ms() < end_ms && kill(checker, SIGWINCH) == 0;)
			usleep(2000);
		_exit(0);
	}
	_exit(!check());
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		bool (*check)(void);
	} cases[] = {
		{ "read", reads_device },
		{ "write", writes_pipe },
		{ "send", sends },
		{ "receive-all", receives_all },
		{ "epoll", epoll_times_out },
		{ "poll", poll_times_out },
		{ "signal-wait", signal_wait_times_out },
		{ "receive", receive_times_out },
		{ "splice", splice_times_out },
		{ "low-water", reaches_low_water },
		{ "terminal", reads_terminal },
		{ "connect", connect_times_out },
		{ "handler", handler_interrupts },
	};
	int failures = 0;
	for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); i++) {
		bool is_wanted = argc == 1;
		for (int at = 1; at < argc; at++)
			is_wanted |= strcmp(argv[at], cases[i].name) == 0;
		if (is_wanted && !passes_in_rain(cases[i].check))
			failures += dprintf(STDOUT_FILENO, "%s was disturbed\n", cases[i].name) > 0;
	}
	return failures != 0;
}
