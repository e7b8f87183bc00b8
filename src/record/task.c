#include "record/task.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/slice.h"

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
	if (kept_fd && (fd == *kept_fd || fd < getdtablesize() / 2))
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
	if (!slice_to_u64(slice_next_word(&rest), &found.cpu_ns) ||
	    !slice_to_u64(slice_next_word(&rest), &found.delay_ns) ||
	    !slice_to_u64(slice_last_word(&rest), &found.turns))
		return false;
	*times = found;
	return true;
}

static uint64_t number_in(struct slice field)
{
	uint64_t value;
	return slice_to_u64(slice_next_word(&field), &value) ? value : 0;
}

static uint64_t signals_in(struct slice field)
{
	uint64_t set;
	return slice_hex_to_u64(slice_trim(field), &set) ? set : 0;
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
	*status = (struct task_status){ .own_tid = task->tid };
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
		else if (slice_eat(&line, "NSpid:"))
			status->own_tid = (pid_t)number_in(slice_last_word(&line));
		else if (slice_eat(&line, "VmLib:"))
			status->library_kb = number_in(line);
		else if (slice_eat(&line, "Seccomp:") || slice_eat(&line, "Seccomp_filters:"))
			status->seccomp_count += number_in(line);
		else if (slice_eat(&line, "SigPnd:"))
			status->pending = signals_in(line);
		else if (slice_eat(&line, "SigBlk:"))
			status->blocked = signals_in(line);
		else if (slice_eat(&line, "SigIgn:"))
			status->ignored = signals_in(line);
		else if (slice_eat(&line, "SigCgt:"))
			status->caught = signals_in(line);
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

static bool take_address(struct slice *rest, uint64_t *address)
{
	struct slice word = slice_next_word(rest);
	return slice_eat(&word, "0x") && slice_hex_to_u64(word, address);
}

/* NUMBER ARGUMENT... SP PC, or -1 SP PC, or "running" */
bool task_read_position(pid_t tid, struct task_position *position)
{
	char text[256];
	struct slice rest = read_file(tid, "syscall", NULL, text, sizeof(text));
	slice_chop(&rest, "\n");
	*position = (struct task_position){ 0 };
	if (slice_to_u64(slice_next_word(&rest), &position->call.number))
		for (size_t i = 0; i < ARRAY_LEN(position->call.arguments); i++)
			take_address(&rest, &position->call.arguments[i]);
	else
		position->call.number = TASK_NO_CALL;
	return take_address(&rest, &position->stack_pointer) && take_address(&rest, &position->pc) && position->pc;
}
