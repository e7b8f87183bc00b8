/* Files and pipes as sources of input, with progress and the deferring of Ctrl-C. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/input.h"

#define PIPE_SIZE (1 << 20)
#define PROGRESS_DELAY_MS 1000
#define PROGRESS_INTERVAL_MS 250

struct file_source {
	struct input_source source;
	int fd;
	bool owns_fd;
	bool defers_interrupt;
	uint64_t size, done; /* in bytes; the size of a pipe is 0 */
	uint64_t next_progress_ms;
};

static volatile sig_atomic_t interrupted;

static void note_interrupt(int signal_number)
{
	(void)signal_number;
	interrupted = 1;
}

/* Ctrl-C reaches every process of a pipeline. The producer answers by finishing its output, so we must live to read
 * it. The handler resets itself, and a second Ctrl-C aborts. */
static bool defer_interrupt(void)
{
	struct sigaction old, action = { .sa_handler = note_interrupt, .sa_flags = SA_RESETHAND | SA_RESTART };
	return sigaction(SIGINT, NULL, &old) == 0 && old.sa_handler == SIG_DFL && sigaction(SIGINT, &action, NULL) == 0;
}

static uint64_t now_ms(void)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

/* The clock starts with the first byte: waiting for a producer is not our work. */
static void show_progress(struct file_source *file, struct input *in)
{
	uint64_t now = now_ms();
	if (!file->next_progress_ms)
		file->next_progress_ms = now + PROGRESS_DELAY_MS;
	if (now < file->next_progress_ms)
		return;
	file->next_progress_ms = now + PROGRESS_INTERVAL_MS;
	if (file->size >= file->done)
		diag_progress(in->diag, "%s: %" PRIu64 "%% read", in->name, file->done * 100 / file->size);
	else if (file->done >= 1000000)
		diag_progress(in->diag, "%s: %" PRIu64 " MB read", in->name, file->done / 1000000);
}

static int reach_end(struct file_source *file, struct input *in)
{
	struct stat status;
	diag_clear_progress(in->diag);
	if (file->defers_interrupt && interrupted)
		diag_warn(in->diag, "%s: interrupted; the result holds what had been sent until then", in->name);
	if (file->done < file->size && fstat(file->fd, &status) == 0 && (uint64_t)status.st_size < file->size)
		return diag_error(in->diag, "%s: the file shrank while it was being read", in->name);
	return 0;
}

static ssize_t file_read(struct input_source *source, struct input *in, char *bytes, size_t size)
{
	struct file_source *file = (struct file_source *)source;
	ssize_t count;
	while ((count = read(file->fd, bytes, size)) < 0) {
		if (errno == EAGAIN)
			poll(&(struct pollfd){ .fd = file->fd, .events = POLLIN }, 1, -1);
		else if (errno != EINTR)
			return diag_error(in->diag, "%s: %s", in->name, strerror(errno));
	}
	if (count == 0)
		return reach_end(file, in);
	file->done += (uint64_t)count;
	show_progress(file, in);
	return count;
}

static void file_free(struct input_source *source)
{
	struct file_source *file = (struct file_source *)source;
	if (file->defers_interrupt)
		signal(SIGINT, SIG_DFL);
	if (file->owns_fd)
		close(file->fd);
	mem_free(file);
}

struct input *input_open(const char *path, struct diag *diag)
{
	bool is_stdin = strcmp(path, "-") == 0;
	const char *name = is_stdin ? "standard input" : path;
	int fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
	struct stat status;
	if (fd < 0 || fstat(fd, &status) < 0) {
		diag_error(diag, "%s: %s", name, strerror(errno));
		return NULL;
	}

	struct file_source *file = mem_alloc(1, sizeof(*file));
	*file = (struct file_source){ .source = { file_read, file_free }, .fd = fd, .owns_fd = !is_stdin };
	if (S_ISREG(status.st_mode)) {
		file->size = (uint64_t)status.st_size;
	} else if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)) {
		file->defers_interrupt = defer_interrupt();
#ifdef F_SETPIPE_SZ
		fcntl(fd, F_SETPIPE_SZ, PIPE_SIZE); /* fewer wake-ups; a refusal costs only speed */
#endif
	}
	return input_new(name, &file->source, diag);
}
