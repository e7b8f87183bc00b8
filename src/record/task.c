#include "record/task.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/slice.h"

/* Half of the usual limit: the rest is for the program's binaries. */
#define KEPT_FD_LIMIT 512

void task_init(struct task *task, pid_t tid)
{
	*task = (struct task){ .tid = tid, .times_fd = -1, .status_fd = -1 };
}

void task_release(struct task *task)
{
	if (task->times_fd >= 0)
		close(task->times_fd);
	if (task->status_fd >= 0)
		close(task->status_fd);
	task_init(task, task->tid);
}

static int open_file(pid_t tid, const char *name)
{
	char path[64];
	snprintf(path, sizeof(path), "/proc/%d/task/%d/%s", tid, tid, name);
	return open(path, O_RDONLY | O_CLOEXEC);
}

/* Empty on failure. `kept_fd` may be NULL. */
static struct slice read_file(pid_t tid, const char *name, int *kept_fd, char *text, size_t size)
{
	int fd = kept_fd && *kept_fd >= 0 ? *kept_fd : open_file(tid, name);
	if (fd < 0)
		return slice_from("");
	ssize_t len = pread(fd, text, size, 0);
	if (kept_fd && fd < KEPT_FD_LIMIT)
		*kept_fd = fd;
	else
		close(fd);
	return len > 0 ? (struct slice){ text, (size_t)len } : slice_from("");
}

bool task_read_times(struct task *task, struct task_times *times)
{
	char text[96];
	struct slice rest = read_file(task->tid, "schedstat", &task->times_fd, text, sizeof(text));
	slice_chop(&rest, "\n");
	struct task_times found;
	if (!slice_to_u64(slice_next_word(&rest), &found.cpu_ns) || !slice_to_u64(slice_last_word(&rest), &found.turns))
		return false;
	*times = found;
	return true;
}

static uint64_t number_in(struct slice field)
{
	uint64_t value;
	return slice_to_u64(slice_trim(field), &value) ? value : 0;
}

/* The kernel escapes newlines and backslashes. */
static void copy_name(char name[TASK_NAME_SIZE], struct slice escaped)
{
	for (size_t len = 0; escaped.len && len < TASK_NAME_SIZE - 1; len++) {
		if (slice_eat(&escaped, "\\n")) {
			name[len] = '\n';
		} else if (slice_eat(&escaped, "\\\\")) {
			name[len] = '\\';
		} else {
			name[len] = escaped.ptr[0];
			escaped = slice_skip(escaped, 1);
		}
	}
}

bool task_read_status(struct task *task, struct task_status *status)
{
	char text[16384];
	struct slice rest = read_file(task->tid, "status", &task->status_fd, text, sizeof(text));
	*status = (struct task_status){ 0 };
	while (rest.len) {
		struct slice line = slice_next_field(&rest, '\n');
		if (slice_eat(&line, "Name:\t"))
			copy_name(status->name, line);
		else if (slice_eat(&line, "State:\t") && line.len)
			status->state = line.ptr[0];
		else if (slice_eat(&line, "Tgid:"))
			status->pid = (pid_t)number_in(line);
		else if (slice_eat(&line, "PPid:"))
			status->parent_pid = (pid_t)number_in(line);
		else if (slice_eat(&line, "TracerPid:"))
			status->tracer = (pid_t)number_in(line);
		else if (slice_eat(&line, "voluntary_ctxt_switches:"))
			status->sleeps = number_in(line);
	}
	return status->pid != 0;
}

bool task_peek_status(pid_t tid, struct task_status *status)
{
	struct task task;
	task_init(&task, tid);
	bool found = task_read_status(&task, status);
	task_release(&task);
	return found;
}

static bool take_last_address(struct slice *rest, uint64_t *address)
{
	struct slice word = slice_last_word(rest);
	return slice_eat(&word, "0x") && slice_hex_to_u64(word, address);
}

bool task_read_position(pid_t tid, uint64_t *stack_pointer, uint64_t *pc)
{
	char text[256];
	struct slice rest = read_file(tid, "syscall", NULL, text, sizeof(text));
	slice_chop(&rest, "\n");
	return take_last_address(&rest, pc) && take_last_address(&rest, stack_pointer) && *pc;
}

size_t task_read_memory(pid_t tid, uint64_t address, void *bytes, size_t size)
{
	struct iovec local = { bytes, size };
	struct iovec remote = { (void *)(uintptr_t)address, size }; /* NOLINT(performance-no-int-to-ptr) */
	ssize_t len = process_vm_readv(tid, &local, 1, &remote, 1, 0);
	return len < 0 ? 0 : (size_t)len;
}

uint64_t task_code_fingerprint(const struct task *task)
{
	char path[64];
	snprintf(path, sizeof(path), "/proc/%d/maps", task->tid);
	FILE *maps = fopen(path, "re");
	if (!maps)
		return 0;
	uint64_t fingerprint = 0;
	char *line = NULL;
	size_t capacity = 0;
	while (getline(&line, &capacity, maps) > 0) {
		struct slice rest = slice_from(line);
		slice_next_word(&rest);
		if (slice_find_byte(slice_next_word(&rest), 'x'))
			fingerprint = hash_bytes_seeded(slice_from(line), fingerprint);
	}
	free(line);
	fclose(maps);
	return fingerprint;
}
