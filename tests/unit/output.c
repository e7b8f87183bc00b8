#include "io/output.h"

#include <dirent.h>
#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base-fixtures.h"
#include "unit.h"

#define NOBODY 65534
#define KILLED_BY(signal_number) (128 + (signal_number))
#define LARGE_SIZE ((size_t)3 << 20)

/* A scenario runs in a process of its own, in a folder that holds only "file", and returns its exit status. */
struct scenario {
	const char *name;
	int (*run)(const struct scenario *scenario, struct diag *diag);
	const char *path;
	int signal_number;
	int status;
	const char *content; /* of "file" afterwards; before, it is "old" */
	int added_files;
	const char *message;
};

static void require(bool condition)
{
	if (!condition)
		err(99, "setting up a scenario");
}

static struct output *start_writing(const char *path, struct diag *diag)
{
	struct output *out = output_open(path, diag);
	if (out) {
		output_string(out, "new");
		output_flush(out);
	}
	return out;
}

static int commit(const struct scenario *scenario, struct diag *diag)
{
	CLEANUP(output_freep) struct output *out = start_writing(scenario->path, diag);
	return !out || output_commit(out) < 0;
}

static int commit_nothing(const struct scenario *scenario, struct diag *diag)
{
	CLEANUP(output_freep) struct output *out = output_open(scenario->path, diag);
	return output_commit(out) < 0;
}

static int abandon(const struct scenario *scenario, struct diag *diag)
{
	output_free(start_writing(scenario->path, diag));
	return 0;
}

static int exit_midway(const struct scenario *scenario, struct diag *diag)
{
	static struct output *volatile reachable; /* not a leak */
	reachable = start_writing(scenario->path, diag);
	exit(reachable ? 3 : 1);
}

static int signal_midway(const struct scenario *scenario, struct diag *diag)
{
	signal(scenario->signal_number, SIG_DFL);
	CLEANUP(output_freep) struct output *out = start_writing(scenario->path, diag);
	raise(scenario->signal_number);
	return output_commit(out) < 0;
}

static volatile sig_atomic_t handled;

static void count_signal(int signal_number)
{
	(void)signal_number;
	handled++;
}

static int handle_signal_midway(const struct scenario *scenario, struct diag *diag)
{
	signal(scenario->signal_number, count_signal);
	CLEANUP(output_freep) struct output *out = start_writing(scenario->path, diag);
	raise(scenario->signal_number);
	int result = output_commit(out);
	raise(scenario->signal_number);
	return result < 0 || handled != 2;
}

static int exceed_size_limit(const struct scenario *scenario, struct diag *diag)
{
	require(setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 2, 2 }) == 0);
	return commit(scenario, diag);
}

static int keep_permissions(const struct scenario *scenario, struct diag *diag)
{
	struct stat status;
	require(chmod("file", 0751) == 0);
	return commit(scenario, diag) || stat("file", &status) < 0 || (status.st_mode & 0777) != 0751;
}

static int obey_umask(const struct scenario *scenario, struct diag *diag)
{
	struct stat status;
	umask(027);
	return commit(scenario, diag) || stat(scenario->path, &status) < 0 || (status.st_mode & 0777) != 0640;
}

static int through_links(const struct scenario *scenario, struct diag *diag)
{
	require(symlink("file", "second") == 0 && symlink("./second", "first") == 0 && symlink("loop", "loop") == 0);
	return commit(scenario, diag);
}

static int through_dangling_link(const struct scenario *scenario, struct diag *diag)
{
	require(unlink("file") == 0);
	return through_links(scenario, diag);
}

static int append_to_stdout(const struct scenario *scenario, struct diag *diag)
{
	int fd = open("file", O_WRONLY | O_APPEND);
	require(fd >= 0 && dup2(fd, STDOUT_FILENO) >= 0);
	return commit(scenario, diag);
}

static int into_closed_pipe(const struct scenario *scenario, struct diag *diag)
{
	int ends[2];
	signal(SIGPIPE, SIG_DFL);
	require(pipe(ends) == 0 && dup2(ends[1], STDOUT_FILENO) >= 0 && close(ends[0]) == 0);
	return commit(scenario, diag);
}

/* Permissions do not bind root. */
static void restrict_access(mode_t folder_mode, mode_t file_mode)
{
	require(chmod("file", file_mode) == 0 && chmod(".", folder_mode) == 0);
	require(geteuid() != 0 || setuid(NOBODY) == 0);
}

static int in_locked_folder(const struct scenario *scenario, struct diag *diag)
{
	restrict_access(0555, 0666);
	return commit(scenario, diag);
}

static int in_sticky_folder(const struct scenario *scenario, struct diag *diag)
{
	restrict_access(01777, 0666);
	return commit(scenario, diag);
}

static int over_read_only_file(const struct scenario *scenario, struct diag *diag)
{
	restrict_access(0777, 0444);
	return commit(scenario, diag);
}

static int wait_for(pid_t pid)
{
	int status = 0;
	require(pid > 0 && waitpid(pid, &status, 0) == pid);
	return WIFSIGNALED(status) ? KILLED_BY(WTERMSIG(status)) : WEXITSTATUS(status);
}

static _Noreturn void run_in_child(const struct scenario *scenario, const char *folder)
{
	struct messages messages;
	messages_init(&messages);
	require(chdir(folder) == 0);
	int fd = open("file", O_WRONLY | O_CREAT, 0644);
	require(fd >= 0 && write(fd, "old", 3) == 3 && close(fd) == 0);
	int status = scenario->run(scenario, &messages.diag);
	bool said_right = scenario->message ? messages_contain(&messages, scenario->message) : messages.len == 0;
	_exit(said_right ? status : 98);
}

/* Empty and remove the folder. Returns how many files it held, and the content of "file". */
static int clear_folder(const char *path, char *content, size_t size)
{
	require(chmod(path, 0700) == 0);
	DIR *folder = opendir(path);
	require(folder != NULL);
	int folder_fd = dirfd(folder);
	require(folder_fd >= 0);
	int fd = openat(folder_fd, "file", O_RDONLY);
	require(fd >= 0 && read(fd, content, size - 1) >= 0 && close(fd) == 0);
	int count = 0;
	for (struct dirent *entry; (entry = readdir(folder));)
		count += unlinkat(folder_fd, entry->d_name, 0) == 0;
	require(closedir(folder) == 0 && rmdir(path) == 0);
	return count;
}

UNIT_TEST(output, files_are_whole_or_untouched)
{
	static const struct scenario rows[] = {
		{ "replaced", commit, "file", .content = "new" },
		{ "emptied", commit_nothing, "file", .content = "" },
		{ "abandoned", abandon, "file", .content = "old" },
		{ "new and abandoned", abandon, "other", .content = "old" },
		{ "exit", exit_midway, "file", .status = 3, .content = "old" },
		{ "SIGTERM", signal_midway, "file", SIGTERM, KILLED_BY(SIGTERM), .content = "old" },
		{ "SIGINT", signal_midway, "file", SIGINT, KILLED_BY(SIGINT), .content = "old" },
		{ "the program's own handler", handle_signal_midway, "file", SIGINT, .content = "new" },
		{ "size limit", exceed_size_limit, "file", .status = 1, "old", .message = "file: File too large" },
		{ "permissions", keep_permissions, "file", .content = "new" },
		{ "umask", obey_umask, "other", .content = "old", .added_files = 1 },
		{ "links", through_links, "first", .content = "new", .added_files = 3 },
		{ "dangling link", through_dangling_link, "first", .content = "new", .added_files = 3 },
		{ "link loop", through_links, "loop", .status = 1, "old", 3, "cannot write loop: " },
		{ "-", append_to_stdout, "-", .content = "oldnew" },
		{ "/dev/stdout", append_to_stdout, "/dev/stdout", .content = "oldnew" },
		{ "/dev/fd/1", append_to_stdout, "/dev/fd/1", .content = "oldnew" },
		{ "closed pipe", into_closed_pipe, "-", .status = KILLED_BY(SIGPIPE), .content = "old" },
		{ "full disk", commit, "/dev/full", .status = 1, "old", .message = "/dev/full: No space left" },
		{ "no such folder", commit, "a/b", .status = 1, "old", .message = "a/b: No such file" },
		{ "empty name", commit, "", .status = 1, "old", .message = "No such file" },
		{ "a folder", commit, ".", .status = 1, "old", .message = ".: Is a directory" },
		{ "locked folder", in_locked_folder, "file", .content = "new" },
		{ "new in a locked folder", in_locked_folder, "other", .status = 1, "old",
		  .message = "other: Permission" },
		{ "sticky folder", in_sticky_folder, "file", .content = "new" },
		{ "read-only file", over_read_only_file, "file", .status = 1, "old", .message = "file: Permission" },
	};
	for (size_t i = 0; i < ARRAY_LEN(rows); i++) {
		const char *folder = unit_temp_file("", 0);
		require(unlink(folder) == 0 && mkdir(folder, 0700) == 0);
		fflush(NULL);
		pid_t pid = fork();
		if (pid == 0)
			run_in_child(&rows[i], folder);
		int status = wait_for(pid);
		char content[16] = "";
		int file_count = clear_folder(folder, content, sizeof(content));
		UNIT_CHECK(status == rows[i].status, "%s: status %d", rows[i].name, status);
		UNIT_CHECK(strcmp(content, rows[i].content) == 0, "%s: the file holds '%s'", rows[i].name, content);
		UNIT_CHECK(file_count == 1 + rows[i].added_files, "%s: %d files", rows[i].name, file_count);
	}
}

/* Write the same mix of small and large pieces to both. */
static void write_mixture(struct output *out, struct buffer *expected)
{
	CLEANUP(buffer_release) struct buffer noise = { 0 };
	uint64_t random = 1;
	while (noise.len < 300000)
		buffer_add_byte(&noise, (char)unit_random(&random));
	while (expected->len < LARGE_SIZE) {
		size_t len = (unit_random(&random) % noise.len) >> (unit_random(&random) % 19);
		output_write(out, (struct slice){ noise.data, len });
		output_byte(out, ' ');
		output_u64(out, len);
		output_printf(out, "<%zx>", len);
		buffer_add(expected, (struct slice){ noise.data, len });
		buffer_printf(expected, " %zu<%zx>", len, len);
	}
}

UNIT_TEST(output, to_a_buffer_and_a_pipe_that_does_not_block)
{
	CLEANUP(buffer_release) struct buffer expected = { 0 };
	CLEANUP(buffer_release) struct buffer written = { 0 };
	CLEANUP(output_freep) struct output *out = output_to_buffer(&written);
	write_mixture(out, &expected);
	CU_ASSERT(output_commit(out) == 0);
	CU_ASSERT(slice_equal(buffer_slice(&written), buffer_slice(&expected)));

	int ends[2];
	require(pipe(ends) == 0 && fcntl(ends[1], F_SETFL, O_NONBLOCK) == 0);
	pid_t pid = fork();
	if (pid == 0) {
		require(dup2(ends[1], STDOUT_FILENO) >= 0);
		struct output *piped = output_open(NULL, &(struct diag){ .tool = "tool" });
		write_mixture(piped, &(struct buffer){ 0 });
		_exit(output_commit(piped) < 0);
	}
	close(ends[1]);
	written.len = 0;
	for (ssize_t count;
	     (count = read(ends[0], buffer_reserve(&written, 100), 100)) > 0;) /* slower than the writer */
		written.len += (size_t)count;
	close(ends[0]);
	CU_ASSERT(wait_for(pid) == 0);
	CU_ASSERT(slice_equal(buffer_slice(&written), buffer_slice(&expected)));
}
