#include "record/perf/tracepoints.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/buffer.h"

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
	CLEANUP(buffer_release) struct buffer path = { 0 };
	buffer_printf(&path, "%s/id", name);
	path.data[strcspn(name, ":")] = '/';
	int events = open_events(), fd = events < 0 ? -1 : openat(events, buffer_string(&path), O_RDONLY | O_CLOEXEC);
	int error = errno;
	char text[32];
	ssize_t len = fd < 0 ? 0 : read(fd, text, sizeof(text));
	if (fd >= 0)
		close(fd);
	if (events >= 0)
		close(events);
	if (len > 0 && slice_to_u64(slice_trim((struct slice){ text, (size_t)len - 1 }), id))
		return 0;
	if (events >= 0 && error == ENOENT)
		return diag_error(
			diag, "this kernel has no tracepoint %s; 'perf list tracepoint' names those that it has", name);
	return diag_error(diag, "cannot sample %s: tracepoints are for those who may read " TRACEFS ": %s%s", name,
	                  strerror(error), geteuid() ? "; try sudo" : "");
}
