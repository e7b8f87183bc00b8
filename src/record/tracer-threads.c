#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "record/system.h"
#include "record/tracee.h"
#include "record/tracer.h"

/* Where the thread is, or belongs. */
static size_t position_of(const struct tracer *tracer, pid_t tid)
{
	size_t low = 0, high = tracer->threads.count;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (tracer->threads.items[middle]->task.tid < tid)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct traced_thread *tracer_find(const struct tracer *tracer, pid_t tid)
{
	size_t at = position_of(tracer, tid);
	bool found = at < tracer->threads.count && tracer->threads.items[at]->task.tid == tid;
	return found ? tracer->threads.items[at] : NULL;
}

static struct traced_process *process_for(const struct tracer *tracer, pid_t pid)
{
	for (size_t i = 0; i < tracer->threads.count; i++)
		if (tracer->threads.items[i]->process->pid == pid)
			return tracer->threads.items[i]->process;
	struct traced_process *process = mem_alloc(1, sizeof(*process));
	process->pid = pid;
	process->started_ns = clock_now_ns();
	return process;
}

static struct traced_thread *add_thread(struct tracer *tracer, pid_t pid, pid_t tid)
{
	struct traced_thread *thread = mem_alloc(1, sizeof(*thread));
	task_init(&thread->task, tid);
	thread->process = process_for(tracer, pid);
	thread->process->thread_count++;

	size_t at = position_of(tracer, tid);
	VECTOR_PUSH(tracer->threads, thread);
	for (size_t i = tracer->threads.count - 1; i > at; i--)
		tracer->threads.items[i] = tracer->threads.items[i - 1];
	tracer->threads.items[at] = thread;
	return thread;
}

static void free_thread(struct traced_thread *thread)
{
	if (--thread->process->thread_count == 0) {
		remote_unwinder_free(thread->process->unwinder);
		mem_free(thread->process);
	}
	task_release(&thread->task);
	snapshot_release(&thread->latest);
	mem_free(thread);
}

void tracer_remove(struct tracer *tracer, struct traced_thread *thread)
{
	tracer_end_wait(tracer, thread);
	machine_exit(tracer->machine, thread->process->pid, thread->task.tid);
	for (size_t i = position_of(tracer, thread->task.tid) + 1; i < tracer->threads.count; i++)
		tracer->threads.items[i - 1] = tracer->threads.items[i];
	tracer->threads.count--;
	free_thread(thread);
}

void tracer_release(struct tracer *tracer)
{
	for (size_t i = 0; i < tracer->threads.count; i++)
		free_thread(tracer->threads.items[i]);
	mem_free(tracer->threads.items);
	snapshot_release(&tracer->scratch);
}

static void note_name(struct tracer *tracer, struct traced_thread *thread, const struct task_status *status)
{
	if (strcmp(thread->name, status->name) == 0)
		return;
	memcpy(thread->name, status->name, sizeof(thread->name));
	machine_name_thread(tracer->machine, thread->process->pid, thread->task.tid, slice_from(thread->name));
}

bool tracer_read_status(struct tracer *tracer, struct traced_thread *thread, struct task_status *status)
{
	if (!task_read_status(&thread->task, status))
		return false;
	note_name(tracer, thread, status);
	return true;
}

/* A child's first stop may come before or after its parent's report of the birth, so only the former is used. */
struct traced_thread *tracer_add_newborn(struct tracer *tracer, pid_t tid)
{
	struct task_status status;
	if (!task_peek_status(tid, &status))
		return NULL;
	pid_t parent = status.pid == tid ? status.parent_pid : status.pid;
	machine_fork(tracer->machine, status.pid, tid, parent, parent);
	struct traced_thread *thread = add_thread(tracer, status.pid, tid);
	note_name(tracer, thread, &status);
	return thread;
}

static void skip_time_so_far(struct traced_thread *thread)
{
	task_read_times(&thread->task, &thread->times);
	thread->charged_ns = thread->times.cpu_ns;
}

void tracer_note_exec(struct tracer *tracer, struct traced_thread *leader, pid_t former_tid)
{
	struct traced_process *process = leader->process;
	if (former_tid != leader->task.tid) { /* another thread has taken over the leader's id */
		struct traced_thread *former = tracer_find(tracer, former_tid);
		if (former)
			tracer_remove(tracer, former);
		task_release(&leader->task);
		skip_time_so_far(leader);
	}
	if (process->is_held)
		skip_time_so_far(leader);
	tracer_settle(tracer, leader);
	snapshot_release(&leader->latest);
	leader->is_exiting = leader->was_idle = false;

	remote_unwinder_free(process->unwinder);
	*process = (struct traced_process){ .pid = process->pid,
		                            .thread_count = process->thread_count,
		                            .started_ns = clock_now_ns() };
	machine_exec(tracer->machine, process->pid);
	struct task_status status;
	leader->name[0] = '\0';
	tracer_read_status(tracer, leader, &status);
}

/* A thread cannot be seized if it is ending, or if one that we trace has started it and so it is ours already. */
static bool is_harmless_refusal(pid_t tid)
{
	struct task_status status;
	return !task_peek_status(tid, &status) || status.state == 'Z' || status.state == 'X' ||
	       status.tracer == syscall(SYS_gettid);
}

/* Returns how many threads were new, or -1 after reporting. */
static int seize_listed(struct tracer *tracer, pid_t pid, const struct id_list *tids, bool is_command,
                        struct diag *diag)
{
	int added = 0;
	for (size_t i = 0; i < tids->count; i++) {
		pid_t tid = tids->items[i];
		if (tracer_find(tracer, tid))
			continue;
		int error = tracee_seize(tid);
		if (error && is_harmless_refusal(tid))
			continue;
		if (error)
			return tracee_report_refusal(tid, error, is_command, diag);
		struct traced_thread *thread = add_thread(tracer, pid, tid);
		thread->process->is_held = is_command;
		skip_time_so_far(thread);
		added++;
	}
	return added;
}

static bool kernel_tells_times(void)
{
	struct task self;
	struct task_times times;
	task_init(&self, getpid());
	bool tells = task_read_times(&self, &times) && times.turns;
	task_release(&self);
	return tells;
}

int tracer_attach(struct tracer *tracer, pid_t pid, bool is_command, struct diag *diag)
{
	tracer->has_times = kernel_tells_times();
	struct id_list tids = { 0 };
	int added;
	do { /* a thread that was not yet seized may have started another */
		system_threads(pid, &tids);
		added = seize_listed(tracer, pid, &tids, is_command, diag);
	} while (added > 0);
	mem_free(tids.items);
	if (added == 0 && tids.count == 0 && tracer->threads.count == 0)
		return diag_error(diag, "cannot trace process %d: /proc does not list its threads", pid);
	if (added == 0 && tracer->threads.count == 0)
		return tracee_report_refusal(pid, ESRCH, is_command, diag);
	return added;
}
