/* Files and pipes as sources of input, with progress and the deferring of Ctrl-C. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "io/input.h"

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
	off_t origin;             /* where in the file the input's first byte is, once it is seekable */
	struct read_ahead *ahead; /* or NULL */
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

/* The clock starts with the first byte: waiting for a producer is not our work. */
static void show_progress(struct file_source *file, struct input *in)
{
	uint64_t now = clock_now_ns() / NS_PER_MS;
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
	read_ahead_free(file->ahead);
	file->ahead = NULL;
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

/* The descriptor's position follows the chunks, so that plain reading can take over after any. */
static struct chunk *file_next_chunk(struct input_source *source, struct input *in)
{
	struct file_source *file = (struct file_source *)source;
	struct chunk *chunk = file->ahead ? read_ahead_next(file->ahead) : NULL;
	if (!chunk || lseek(file->fd, (off_t)chunk_text(chunk).len, SEEK_CUR) < 0)
		return NULL;
	file->done += chunk_text(chunk).len;
	show_progress(file, in);
	return chunk;
}

static void file_free(struct input_source *source)
{
	struct file_source *file = (struct file_source *)source;
	read_ahead_free(file->ahead);
	if (file->defers_interrupt)
		signal(SIGINT, SIG_DFL);
	if (file->owns_fd)
		close(file->fd);
	mem_free(file);
}

static struct file_source *file_new(int fd, bool owns_fd)
{
	struct file_source *file = mem_alloc(1, sizeof(*file));
	*file = (struct file_source){ .source = { file_read, file_free, file_next_chunk },
		                      .fd = fd,
		                      .owns_fd = owns_fd };
	return file;
}

/* Reading any other directory fails with the system's own message. */
static bool is_perf_directory(int fd)
{
	return faccessat(fd, "data", F_OK, 0) == 0 &&
	       (faccessat(fd, "data.0", F_OK, 0) == 0 || faccessat(fd, "kcore_dir", F_OK, 0) == 0);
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

	struct file_source *file = file_new(fd, !is_stdin);
	if (S_ISDIR(status.st_mode) && is_perf_directory(fd)) {
		diag_error(diag,
		           "%s: a recording in perf's directory format; convert it: perf script -i DIRECTORY | %s",
		           name, diag->tool);
		file_free(&file->source);
		return NULL;
	}
	if (S_ISREG(status.st_mode)) {
		file->size = (uint64_t)status.st_size;
	} else if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)) {
		file->defers_interrupt = defer_interrupt();
#ifdef F_SETPIPE_SZ
		fcntl(fd, F_SETPIPE_SZ, PIPE_SIZE); /* fewer wake-ups; a refusal costs only speed */
#endif
	}
	struct input *in = input_new(name, &file->source, diag);
	in->written_ns = S_ISREG(status.st_mode) ? clock_ns_of(status.st_mtim) : 0;
	return in;
}

static struct file_source *file_of(const struct input *in)
{
	return in->source && in->source->read == file_read ? (struct file_source *)in->source : NULL;
}

/* -1 unless it is a plain file. */
static off_t position_in(const struct file_source *file)
{
	return file && file->size ? lseek(file->fd, 0, SEEK_CUR) : -1;
}

void input_read_ahead(struct input *in, chunk_study *study)
{
	const struct input *lowest = in;
	while (lowest->inner && lowest->source->next_chunk)
		lowest = lowest->inner;
	struct file_source *file = file_of(lowest);
	off_t position = position_in(file);
	if (position >= 0)
		file->ahead = read_ahead_new(file->fd, position, (off_t)file->size, study, &in->read_ahead);
}

static int report_no_copy(struct input *in, const char *directory)
{
	return diag_error(in->diag, "%s: cannot keep a temporary copy in %s: %s; set TMPDIR, or name a plain file",
	                  in->name, directory, strerror(errno));
}

static int copy_rest(struct input *in, struct file_source *copy, const char *directory)
{
	for (;;) {
		if (input_fill(in, 1) < 0)
			return -1;
		struct slice window = input_window(in);
		if (!window.len)
			return 0;
		ssize_t count = pwrite(copy->fd, window.ptr, window.len, (off_t)copy->size);
		if (count < 0)
			return report_no_copy(in, directory);
		input_consume(in, (size_t)count, 0);
		copy->size += (uint64_t)count;
	}
}

/* Returns the new source, or NULL after reporting. */
static struct file_source *read_from_copy(struct input *in)
{
	const char *directory = getenv("TMPDIR");
	if (!directory || !directory[0])
		directory = "/tmp";
	CLEANUP(buffer_release) struct buffer path = { 0 };
	buffer_printf(&path, "%s/fg-input-XXXXXX", directory);
	buffer_add_byte(&path, '\0');
	int fd = mkostemp(path.data, O_CLOEXEC);
	if (fd < 0) {
		report_no_copy(in, directory);
		return NULL;
	}
	unlink(path.data);

	uint64_t offset = in->offset;
	struct file_source *copy = file_new(fd, true);
	if (copy_rest(in, copy, directory) < 0) {
		file_free(&copy->source);
		return NULL;
	}
	if (in->source)
		in->source->free(in->source);
	copy->origin = -(off_t)offset;
	in->source = &copy->source;
	in->offset = offset;
	in->at_end = false;
	return copy;
}

int input_make_seekable(struct input *in, uint64_t *size)
{
	struct file_source *file = file_of(in);
	off_t position = position_in(file);
	if (position >= 0)
		file->origin = position - (off_t)(in->offset + input_window(in).len);
	else
		file = read_from_copy(in);
	if (!file)
		return -1;
	*size = file->size - (uint64_t)file->origin;
	return 0;
}

int input_read_at(struct input *in, uint64_t offset, size_t size, struct buffer *bytes)
{
	const struct file_source *file = (struct file_source *)in->source;
	uint64_t end = file->size - (uint64_t)file->origin;
	size = offset < end ? (size_t)MIN_OF(size, end - offset) : 0;
	for (bytes->len = 0; bytes->len < size;) {
		size_t wanted = size - bytes->len;
		ssize_t count = pread(file->fd, buffer_reserve(bytes, wanted), wanted,
		                      file->origin + (off_t)(offset + bytes->len));
		if (count < 0)
			return diag_error(in->diag, "%s: %s", in->name, strerror(errno));
		if (count == 0)
			break;
		bytes->len += (size_t)count;
	}
	return 0;
}
