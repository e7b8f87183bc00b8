#include "record/perf/tracepoints.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "io/file.h"

#define TRACEFS "/sys/kernel/tracing"

static bool is_in_word(char c)
{
	return isalnum((unsigned char)c) || c == '_' || c == '-';
}

bool tracepoint_is_name(struct slice name)
{
	struct slice system = slice_next_field(&name, ':');
	bool is_modifier = name.len <= strlen("upp");
	return system.len && !is_modifier && slice_all(system, is_in_word) && slice_all(name, is_in_word);
}

/* Where it is not mounted, as in most containers, root gets a mount that nobody else sees. */
static int open_events(void)
{
	int fd = open(TRACEFS "/events", O_PATH | O_CLOEXEC);
	if (fd >= 0 || errno != ENOENT)
		return fd;
	int context = (int)syscall(SYS_fsopen, "tracefs", FSOPEN_CLOEXEC);
	if (context < 0)
		return -1;
	syscall(SYS_fsconfig, context, FSCONFIG_CMD_CREATE, NULL, NULL, 0);
	int root = (int)syscall(SYS_fsmount, context, FSMOUNT_CLOEXEC, MOUNT_ATTR_RDONLY);
	fd = root < 0 ? -1 : openat(root, "events", O_PATH | O_CLOEXEC);
	if (root >= 0)
		close(root);
	close(context);
	return fd;
}

int tracepoint_find(const char *name, uint64_t *id, struct diag *diag)
{
	CLEANUP(buffer_release) struct buffer path = { 0 }, text = { 0 };
	int events = open_events(), error = errno;
	if (events >= 0) {
		struct slice event = slice_from(name), system = slice_next_field(&event, ':');
		buffer_printf(&path, "/proc/self/fd/%d/%.*s/%s/id", events, (int)system.len, system.ptr, event.ptr);
		error = regular_file_read(buffer_string(&path), &text);
		close(events);
	}
	struct slice lines = buffer_slice(&text);
	if (slice_to_u64(slice_next_field(&lines, '\n'), id))
		return 0;
	if (events >= 0 && error == ENOENT)
		return diag_error(
			diag, "this kernel has no tracepoint %s; 'perf list tracepoint' names those that it has", name);
	return diag_error(diag, "cannot sample %s: tracepoints are for those who may read " TRACEFS ": %s%s", name,
	                  strerror(error), geteuid() ? "; try sudo" : "");
}
