#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/number.h"
#include "base/printable.h"
#include "io/gzip.h"
#include "io/staged-file.h"

#define FILE_BUFFER_SIZE ((size_t)128 << 10)
#define PIPE_SIZE (1 << 20)
#define LINKS_MAX 40

enum destination {
	TO_BUFFER,
	TO_DESCRIPTOR,
	TO_STAGED_FILE,
	TO_FILE_IN_PLACE, /* its folder allows no temporary file */
};

struct output_target {
	enum destination destination;
	char *start; /* of the output's buffer */
	struct buffer *buffer;
	struct diag *diag;
	char *name;
	struct buffer path; /* with links followed */
	struct staged_file *staged;
	int fd;            /* files are opened by the first write, so a run that fails before it touches nothing */
	int error;         /* the first errno */
	struct gzip *gzip; /* or NULL */
	bool guards_terminal;
	struct buffer unfinished_line; /* held back from a terminal, so that no character is split */
};

static struct output *output_new(size_t buffer_size)
{
	struct output *out = mem_alloc(1, sizeof(*out));
	out->target = mem_alloc(1, sizeof(*out->target));
	out->target->fd = -1;
	out->target->start = mem_resize(NULL, buffer_size, 1);
	out->next = out->target->start;
	out->end = out->next + buffer_size;
	return out;
}

struct output *output_to_buffer(struct buffer *buffer)
{
	struct output *out = output_new(OUTPUT_RESERVE_MAX);
	out->target->destination = TO_BUFFER;
	out->target->buffer = buffer;
	return out;
}

static void do_nothing(int signal_number)
{
	(void)signal_number;
}

/* Past `ulimit -f`, write then fails as on a full disk. Unlike SIG_IGN, a handler does not pass to our children. */
static void survive_size_limit(void)
{
	struct sigaction old;
	if (sigaction(SIGXFSZ, NULL, &old) == 0 && old.sa_handler == SIG_DFL)
		sigaction(SIGXFSZ, &(struct sigaction){ .sa_handler = do_nothing }, NULL);
}

/* The descriptor of ours that `path` names, or -1. Opening it anew would lose its position and its O_APPEND. */
static int named_descriptor(struct slice path)
{
	uint64_t number;
	if (slice_is(path, "/dev/stdout"))
		return STDOUT_FILENO;
	if (slice_is(path, "/dev/stderr"))
		return STDERR_FILENO;
	if ((slice_eat(&path, "/dev/fd/") || slice_eat(&path, "/proc/self/fd/")) && slice_to_u64(path, &number) &&
	    number <= INT_MAX)
		return (int)number;
	return -1;
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static void follow_links(struct buffer *path)
{
	char link[PATH_MAX];
	for (int count = 0; count < LINKS_MAX && named_descriptor(buffer_slice(path)) < 0; count++) {
		ssize_t len = readlink(buffer_string(path), link, sizeof(link));
		if (len <= 0)
			return;
		const char *slash = slice_find_last_byte(buffer_slice(path), '/');
		path->len = slash && link[0] != '/' ? (size_t)(slash + 1 - path->data) : 0;
		buffer_add(path, (struct slice){ link, (size_t)len });
	}
}

/* Here and below, -1 comes with errno set. */
static int use_descriptor(struct output_target *target, int fd)
{
	target->destination = TO_DESCRIPTOR;
	target->fd = fd;
	if (fd < 0)
		return -1;
	target->guards_terminal = isatty(fd);
#ifdef F_SETPIPE_SZ
	fcntl(fd, F_SETPIPE_SZ, PIPE_SIZE); /* fewer wake-ups; a refusal costs only speed */
#endif
	return 0;
}

/* Find out now, before a long run, whether the file can be written. */
static int try_file(struct output_target *target, bool exists)
{
	const char *path = buffer_string(&target->path);
	if (exists && access(path, W_OK) < 0)
		return -1;
	int fd;
	struct staged_file *trial = staged_file_new(path, &fd);
	if (!trial) {
		target->destination = TO_FILE_IN_PLACE;
		return exists && (errno == EACCES || errno == EPERM || errno == EROFS) ? 0 : -1;
	}
	target->destination = TO_STAGED_FILE;
	close(fd);
	staged_file_free(trial);
	return 0;
}

static int choose_destination(struct output_target *target, const char *path)
{
	buffer_add_string(&target->path, path);
	follow_links(&target->path);
	int fd = named_descriptor(buffer_slice(&target->path));
	if (fd >= 0)
		return use_descriptor(target, fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));

	struct stat status;
	if (stat(path, &status) < 0)
		return errno == ENOENT && path[0] ? try_file(target, false) : -1;
	if (S_ISREG(status.st_mode))
		return try_file(target, true);
	return use_descriptor(target, open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC));
}

static int report(const struct output_target *target, int error)
{
	return diag_error(target->diag, "cannot write %s: %s", target->name, strerror(error));
}

struct output *output_open(const char *path, struct diag *diag)
{
	bool is_stdout = !path || strcmp(path, "-") == 0;
	const char *name = is_stdout ? "standard output" : path;
	struct output *out = output_new(FILE_BUFFER_SIZE);
	out->target->diag = diag;
	out->target->name = mem_copy_string(name, strlen(name));
	survive_size_limit();
	if (choose_destination(out->target, is_stdout ? "/dev/stdout" : path) < 0) {
		report(out->target, errno);
		output_free(out);
		return NULL;
	}
	return out;
}

bool output_would_replace(const char *path)
{
	struct stat status;
	return path && strcmp(path, "-") != 0 && named_descriptor(slice_from(path)) < 0 && stat(path, &status) == 0 &&
	       S_ISREG(status.st_mode) && status.st_size > 0;
}

static int open_on_first_write(struct output_target *target)
{
	if (target->fd >= 0)
		return 0;
	if (target->destination == TO_STAGED_FILE)
		target->staged = staged_file_new(buffer_string(&target->path), &target->fd);
	else
		target->fd = open(buffer_string(&target->path), O_WRONLY | O_TRUNC | O_CLOEXEC);
	return target->fd < 0 ? -1 : 0;
}

static int write_all(int fd, struct slice bytes)
{
	while (bytes.len) {
		ssize_t count = write(fd, bytes.ptr, bytes.len);
		if (count >= 0)
			bytes = slice_skip(bytes, (size_t)count);
		else if (errno == EAGAIN)
			poll(&(struct pollfd){ .fd = fd, .events = POLLOUT }, 1, -1);
		else if (errno != EINTR)
			return -1;
	}
	return 0;
}

static void deliver_as_is(struct output_target *target, struct slice bytes)
{
	if (target->destination == TO_BUFFER)
		buffer_add(target->buffer, bytes);
	else if (!target->error && (open_on_first_write(target) < 0 || write_all(target->fd, bytes) < 0))
		target->error = errno;
}

static void show_unfinished_line(struct output_target *target)
{
	CLEANUP(buffer_release) struct buffer printable = { 0 };
	printable_add(&printable, buffer_slice(&target->unfinished_line), "\t\n");
	target->unfinished_line.len = 0;
	deliver_as_is(target, buffer_slice(&printable));
}

static void deliver(struct output_target *target, struct slice bytes)
{
	if (!target->guards_terminal) {
		deliver_as_is(target, bytes);
		return;
	}
	const char *newline = slice_find_last_byte(bytes, '\n');
	if (newline) {
		buffer_add(&target->unfinished_line, slice_between(bytes.ptr, newline + 1));
		show_unfinished_line(target);
		bytes = slice_between(newline + 1, slice_end(bytes));
	}
	buffer_add(&target->unfinished_line, bytes);
}

static void pass_on(struct output_target *target, struct slice bytes)
{
	deliver(target, target->gzip ? gzip_compress(target->gzip, bytes, false) : bytes);
}

void output_compress(struct output *out)
{
	if (!out->target->gzip)
		out->target->gzip = gzip_new();
}

void output_allow_styles(struct output *out)
{
	out->target->guards_terminal = false;
}

void output_flush(struct output *out)
{
	pass_on(out->target, slice_between(out->target->start, out->next));
	out->next = out->target->start;
}

void output_write_large(struct output *out, struct slice bytes)
{
	output_flush(out);
	if (bytes.len >= (size_t)(out->end - out->next)) {
		pass_on(out->target, bytes);
	} else if (bytes.len) {
		memcpy(out->next, bytes.ptr, bytes.len);
		out->next += bytes.len;
	}
}

void output_u64(struct output *out, uint64_t value)
{
	size_t len = number_format(output_reserve(out, NUMBER_TEXT_MAX), value);
	out->next += len;
}

void output_printf(struct output *out, const char *format, ...)
{
	CLEANUP(buffer_release) struct buffer text = { 0 };
	BUFFER_ADD_VARARGS(&text, format);
	output_write(out, buffer_slice(&text));
}

int output_commit(struct output *out)
{
	struct output_target *target = out->target;
	output_flush(out);
	if (target->gzip)
		deliver(target, gzip_compress(target->gzip, slice_from(""), true));
	if (target->unfinished_line.len)
		show_unfinished_line(target);
	/* A network file system may report a failed write only now. */
	if (target->fd >= 0 && close(target->fd) < 0 && errno != EINTR && !target->error)
		target->error = errno;
	target->fd = -1;
	if (target->staged && !target->error && staged_file_commit(target->staged) < 0)
		target->error = errno;
	staged_file_free(target->staged);
	target->staged = NULL;
	return target->error ? report(target, target->error) : 0;
}

void output_free(struct output *out)
{
	if (!out)
		return;
	struct output_target *target = out->target;
	if (target->fd >= 0)
		close(target->fd);
	staged_file_free(target->staged);
	gzip_free(target->gzip);
	buffer_release(&target->path);
	buffer_release(&target->unfinished_line);
	mem_free(target->name);
	mem_free(target->start);
	mem_free(target);
	mem_free(out);
}

void output_freep(struct output **out)
{
	output_free(*out);
}
