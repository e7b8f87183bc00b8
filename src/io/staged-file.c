#include "io/staged-file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buffer.h"

#define NAME_ATTEMPTS 1000
#define COPY_SIZE 16384

struct staged_file {
	const char *path;
	struct buffer temporary; /* NUL-terminated */
	pid_t creator;           /* a forked child must not remove its parent's file */
	bool renamed;
	struct staged_file *next;
};

static const int fatal_signals[] = { SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE, SIGALRM, SIGUSR1,
	                             SIGUSR2, SIGXCPU, SIGABRT, SIGBUS,  SIGSEGV, SIGFPE,  SIGILL };

/* Changes only while signals are blocked. */
static struct staged_file *pending;

static void remove_pending(void)
{
	for (const struct staged_file *file = pending; file; file = file->next)
		if (!file->renamed && file->creator == getpid())
			unlink(file->temporary.data);
}

static void remove_and_die(int signal_number)
{
	remove_pending();
	signal(signal_number, SIG_DFL);
	raise(signal_number);
}

static void replace_handlers(void (*from)(int), void (*to)(int))
{
	for (size_t i = 0; i < ARRAY_LEN(fatal_signals); i++) {
		struct sigaction old;
		if (sigaction(fatal_signals[i], NULL, &old) == 0 && old.sa_handler == from)
			sigaction(fatal_signals[i], &(struct sigaction){ .sa_handler = to }, NULL);
	}
}

static sigset_t block_signals(void)
{
	sigset_t all, old;
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &old);
	return old;
}

static void restore_signals(const sigset_t *old)
{
	sigprocmask(SIG_SETMASK, old, NULL);
}

#define BLOCK_SIGNALS_IN_SCOPE                                                                                         \
	CLEANUP(restore_signals) __attribute__((unused)) const sigset_t old_signal_mask = block_signals()

/* Not mkstemp, which would keep the umask and the folder's default permissions from applying. */
static int create_temporary(struct staged_file *file, mode_t mode)
{
	struct slice path = slice_from(file->path);
	const char *slash = slice_find_last_byte(path, '/');
	int folder_len = slash ? (int)(slash + 1 - path.ptr) : 0;
	for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
		file->temporary.len = 0;
		buffer_printf(&file->temporary, "%.*s.fg-%ld-%d.tmp", folder_len, path.ptr, (long)file->creator,
		              attempt);
		int fd = open(buffer_string(&file->temporary), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
		if (fd >= 0 || errno != EEXIST)
			return fd;
	}
	return -1;
}

/* As far as we may: only root can give a file away, and some file systems have no permissions. */
static void copy_ownership(int fd, const struct stat *old)
{
	bool keeps_group = fchown(fd, old->st_uid, old->st_gid) == 0 || fchown(fd, (uid_t)-1, old->st_gid) == 0;
	mode_t mode = old->st_mode & 0777;
	if (!keeps_group) /* our group gets no more than everyone has */
		mode &= ~(mode_t)S_IRWXG | (mode & S_IRWXO) << 3;
	fchmod(fd, mode);
}

struct staged_file *staged_file_new(const char *path, int *fd)
{
	static bool removes_at_exit;
	if (!removes_at_exit)
		removes_at_exit = atexit(remove_pending) == 0;

	BLOCK_SIGNALS_IN_SCOPE;
	struct stat old;
	bool replaces = stat(path, &old) == 0;
	struct staged_file *file = mem_alloc(1, sizeof(*file));
	*file = (struct staged_file){ .path = path, .creator = getpid(), .next = pending };
	*fd = create_temporary(file, replaces ? 0600 : 0666);
	if (*fd < 0) {
		int error = errno;
		buffer_release(&file->temporary);
		mem_free(file);
		errno = error;
		return NULL;
	}
	if (replaces)
		copy_ownership(*fd, &old);
	pending = file;
	replace_handlers(SIG_DFL, remove_and_die);
	return file;
}

static int copy_stream(FILE *from, const char *path)
{
	FILE *to = fopen(path, "we");
	if (!to)
		return -1;
	char bytes[COPY_SIZE];
	while (!feof(from) && !ferror(from) && !ferror(to))
		fwrite(bytes, 1, fread(bytes, 1, sizeof(bytes), from), to);
	bool failed = ferror(from) || ferror(to);
	return fclose(to) != 0 || failed ? -1 : 0;
}

int staged_file_commit(struct staged_file *file)
{
	BLOCK_SIGNALS_IN_SCOPE;
	file->renamed = rename(file->temporary.data, file->path) == 0;
	if (file->renamed)
		return 0;

	/* A file that is mounted into a container, or is another user's in a sticky folder, can only be overwritten. */
	FILE *from = errno == EBUSY || errno == EPERM ? fopen(file->temporary.data, "re") : NULL;
	if (!from)
		return -1;
	int result = copy_stream(from, file->path);
	int error = errno;
	fclose(from);
	errno = error;
	return result;
}

void staged_file_free(struct staged_file *file)
{
	if (!file)
		return;
	BLOCK_SIGNALS_IN_SCOPE;
	if (!file->renamed)
		unlink(file->temporary.data);
	struct staged_file **link = &pending;
	while (*link != file)
		link = &(*link)->next;
	*link = file->next;
	if (!pending)
		replace_handlers(remove_and_die, SIG_DFL);
	buffer_release(&file->temporary);
	mem_free(file);
}
