#include "record/node-launch.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <time.h>
#include <unistd.h>

#include "base/buffer.h"
#include "record/command-file.h"
#include "record/task.h"

#define VARIABLE "NODE_OPTIONS"
#define MAP_FLAG "--perf-basic-prof"
#define FLAGS MAP_FLAG " --interpreted-frames-native-stack"
#define FIRST_LINE_MAX 256
#define LOG_PREFIX "isolate-0x"
#define LOG_SUFFIX "-v8.log"
#define STRAY_LOG "with " MAP_FLAG ", V8 prints its log among the program's output if it cannot write to its folder"

static bool names_node(struct slice path)
{
	struct slice name = slice_basename(path);
	return slice_is(name, "node") || slice_is(name, "nodejs") || slice_is(name, "npm") || slice_is(name, "npx");
}

static const char *value_of(const char *variable)
{
	const char *value = getenv(variable);
	return value ? value : "";
}

static bool is_node_script(const char *name)
{
	char start[FIRST_LINE_MAX];
	struct stat status;
	int fd = command_file_open(name, &status);
	if (fd < 0)
		return false;
	ssize_t len = read(fd, start, sizeof(start));
	close(fd);
	struct slice text = { start, len > 0 ? (size_t)len : 0 }, line = slice_trim(slice_next_field(&text, '\n'));
	for (bool is_script = slice_eat(&line, "#!"); is_script && line.len;)
		if (names_node(slice_next_word(&line)))
			return true;
	return false;
}

/* The process in a name made of PREFIX, anything up to a '-', its id, and SUFFIX; or 0. */
static pid_t owner_of(struct slice name, const char *prefix, const char *suffix)
{
	const char *dash =
		slice_starts_with(name, prefix) && slice_chop(&name, suffix) ? slice_find_last_byte(name, '-') : NULL;
	uint64_t pid;
	return dash && slice_to_u64(slice_between(dash + 1, slice_end(name)), &pid) && pid <= INT_MAX ? (pid_t)pid : 0;
}

static bool is_descendant(pid_t pid)
{
	for (struct task_status status; pid > 1 && task_peek_status(pid, &status); pid = status.parent_pid)
		if (status.parent_pid == getpid())
			return true;
	return false;
}

/* The log goes as soon as it is made, or `npm pack` would pack it. V8 writes on to the file that has no name. */
static void *remove_new_logs(void *context)
{
	const struct node_launch *launch = context;
	_Alignas(struct inotify_event) char events[4096];
	struct pollfd news[] = { { launch->news_fd, POLLIN, 0 }, { launch->end_fd, POLLIN, 0 } };
	while (poll(news, ARRAY_LEN(news), -1) <= 0 || !news[1].revents) {
		ssize_t len = read(launch->news_fd, events, sizeof(events));
		for (const struct inotify_event *event = (void *)events; (char *)event - events < len;
		     event = (const void *)(event->name + event->len)) {
			pid_t pid = event->len ? owner_of(slice_from(event->name), LOG_PREFIX, LOG_SUFFIX) : 0;
			char path[sizeof("/proc/2147483647/cwd/") + NAME_MAX];
			if (is_descendant(pid) && snprintf(path, sizeof(path), "/proc/%d/cwd/%s", pid, event->name) > 0)
				unlink(path);
		}
	}
	return NULL;
}

static void start_watching(struct node_launch *launch)
{
	launch->news_fd = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
	launch->end_fd = eventfd(0, EFD_CLOEXEC);
	sigset_t all, before;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	launch->is_watching =
		launch->end_fd >= 0 && pthread_create(&launch->watcher, NULL, remove_new_logs, launch) == 0;
	pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/* Returns whether it is new. */
static bool add_folder(struct node_launch *launch, const char *folder)
{
	uint32_t count = launch->folders.count;
	if (strtab_intern(&launch->folders, slice_from(folder)) < count)
		return false;
	inotify_add_watch(launch->news_fd, folder, IN_CREATE);
	return true;
}

void node_launch_prepare(struct node_launch *launch, const char *const *command, struct diag *diag)
{
	if (slice_is(slice_basename(slice_from(*command)), "env"))
		for (command++; *command && strchr(*command, '=');)
			command++;
	if (!*command || !(names_node(slice_from(*command)) || is_node_script(*command)))
		return;
	const char *own = value_of(VARIABLE);
	/* Files that the user has asked for are theirs. */
	launch->leaves_files = !strstr(own, MAP_FLAG);
	for (; *command; command++)
		launch->leaves_files &= !slice_starts_with(slice_from(*command), MAP_FLAG);
	if (launch->leaves_files && access(".", W_OK) < 0) {
		launch->leaves_files = false;
		diag_warn(diag,
		          "JavaScript will have no names, since " STRAY_LOG "; record in a folder that you may write "
		          "to, or give node " FLAGS " --no-logfile-per-isolate --logfile=/dev/null");
		return;
	}
	launch->diag = diag;
	launch->start = time(NULL);
	CLEANUP(buffer_release) struct buffer options = { 0 };
	buffer_printf(&options, FLAGS "%s%s", *own ? " " : "", own);
	setenv(VARIABLE, buffer_string(&options), true);
	if (launch->leaves_files) {
		start_watching(launch);
		add_folder(launch, ".");
	}
	diag_note(diag, "adding " FLAGS " to " VARIABLE ", so that JavaScript has names; --no-runtimes does not");
}

static void remove_files(const struct node_launch *launch, const char *folder, const char *prefix, const char *suffix)
{
	DIR *entries = opendir(folder);
	for (const struct dirent *entry; entries && (entry = readdir(entries));) {
		struct stat status;
		if (intmap_get(&launch->pids, (uint32_t)owner_of(slice_from(entry->d_name), prefix, suffix)) &&
		    fstatat(dirfd(entries), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
		    S_ISREG(status.st_mode) && status.st_mtime >= launch->start - 1)
			unlinkat(dirfd(entries), entry->d_name, 0);
	}
	if (entries)
		closedir(entries);
}

void node_launch_note(struct node_launch *launch, pid_t pid)
{
	if (!launch->leaves_files)
		return;
	*intmap_put(&launch->pids, (uint32_t)pid) = 1;
	char link[sizeof("/proc/-2147483648/cwd")], folder[PATH_MAX] = "";
	snprintf(link, sizeof(link), "/proc/%d/cwd", pid);
	if (readlink(link, folder, sizeof(folder) - 1) <= 0 || !add_folder(launch, folder))
		return;
	remove_files(launch, folder, LOG_PREFIX, LOG_SUFFIX);
	if (access(folder, W_OK) < 0)
		diag_warn(launch->diag, "node runs in %s, and " STRAY_LOG "; --no-runtimes avoids that",
		          DIAG_EXCERPT(slice_from(folder)));
}

void node_launch_finish(struct node_launch *launch)
{
	if (launch->is_watching) {
		eventfd_write(launch->end_fd, 1);
		pthread_join(launch->watcher, NULL);
	}
	if (launch->leaves_files) {
		close(launch->news_fd);
		close(launch->end_fd);
	}
	if (launch->pids.count)
		remove_files(launch, "/tmp", "perf-", ".map");
	for (uint32_t i = 0; launch->pids.count && i < launch->folders.count; i++)
		remove_files(launch, strtab_get(&launch->folders, i).ptr, LOG_PREFIX, LOG_SUFFIX);
	intmap_release(&launch->pids);
	strtab_release(&launch->folders);
}
