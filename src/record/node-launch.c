#include "record/node-launch.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "io/file.h"

#define VARIABLE "NODE_OPTIONS"
#define MAP_FLAG "--perf-basic-prof"
#define FLAGS MAP_FLAG " --interpreted-frames-native-stack"
#define FIRST_LINE_MAX 256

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

/* The first file of that name that execvp would try, or -1. */
static int open_command(const char *name)
{
	struct stat status;
	if (strchr(name, '/'))
		return regular_file_open(AT_FDCWD, name, &status);
	CLEANUP(buffer_release) struct buffer path = { 0 };
	for (struct slice folders = slice_from(value_of("PATH")); folders.len; path.len = 0) {
		struct slice folder = slice_next_field(&folders, ':');
		buffer_printf(&path, "%.*s%s%s", (int)folder.len, folder.ptr, folder.len ? "/" : "", name);
		int fd = access(buffer_string(&path), X_OK) == 0 ? regular_file_open(AT_FDCWD, path.data, &status) : -1;
		if (fd >= 0)
			return fd;
	}
	return -1;
}

static bool is_node_script(const char *name)
{
	char start[FIRST_LINE_MAX];
	int fd = open_command(name);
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
	launch->start = time(NULL);
	CLEANUP(buffer_release) struct buffer options = { 0 };
	buffer_printf(&options, FLAGS "%s%s", *own ? " " : "", own);
	setenv(VARIABLE, buffer_string(&options), true);
	strtab_intern(&launch->folders, slice_from("."));
	diag_note(diag, "adding " FLAGS " to " VARIABLE ", so that JavaScript has names; --no-runtimes does not");
}

void node_launch_note(struct node_launch *launch, pid_t pid)
{
	if (!launch->leaves_files)
		return;
	*intmap_put(&launch->pids, (uint32_t)pid) = 1;
	char link[sizeof("/proc/-2147483648/cwd")], folder[PATH_MAX];
	snprintf(link, sizeof(link), "/proc/%d/cwd", pid);
	ssize_t len = readlink(link, folder, sizeof(folder));
	if (len > 0)
		strtab_intern(&launch->folders, (struct slice){ folder, (size_t)len });
}

/* Those called PREFIX, then anything up to a '-', one of the ids, and SUFFIX. */
static void remove_files(const struct node_launch *launch, const char *folder, const char *prefix, const char *suffix)
{
	DIR *entries = opendir(folder);
	for (const struct dirent *entry; entries && (entry = readdir(entries));) {
		struct slice name = slice_from(entry->d_name);
		const char *dash = slice_starts_with(name, prefix) && slice_chop(&name, suffix)
		                           ? slice_find_last_byte(name, '-')
		                           : NULL;
		uint64_t pid;
		struct stat status;
		if (dash && slice_to_u64(slice_between(dash + 1, slice_end(name)), &pid) &&
		    intmap_get(&launch->pids, pid) &&
		    fstatat(dirfd(entries), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
		    S_ISREG(status.st_mode) && status.st_mtime >= launch->start - 1)
			unlinkat(dirfd(entries), entry->d_name, 0);
	}
	if (entries)
		closedir(entries);
}

void node_launch_finish(struct node_launch *launch)
{
	if (launch->pids.count)
		remove_files(launch, "/tmp", "perf-", ".map");
	for (uint32_t i = 0; launch->pids.count && i < launch->folders.count; i++)
		remove_files(launch, strtab_get(&launch->folders, i).ptr, "isolate-0x", "-v8.log");
	intmap_release(&launch->pids);
	strtab_release(&launch->folders);
}
