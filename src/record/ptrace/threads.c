#include "record/ptrace/threads.h"
#include "record/ptrace/absences.h"
#include "record/ptrace/accounts.h"
#include "record/ptrace/roster.h"
#include "record/ptrace/timers.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static struct traced_process *process_for(const struct tracer *tracer, pid_t pid)
{
	for (size_t i = 0; i < tracer->threads.count; i++)
		if (tracer->threads.items[i]->process->pid == pid)
			return tracer->threads.items[i]->process;
	struct traced_process *process = mem_alloc(1, sizeof(*process));
	process->pid = pid;
	return process;
}

static struct traced_thread *add_thread(struct tracer *tracer, pid_t pid, pid_t tid)
{
	struct traced_thread *thread = mem_alloc(1, sizeof(*thread));
	task_init(&thread->task, tid);
	thread->timer = NO_TIMER;
	thread->process = process_for(tracer, pid);
	thread->process->thread_count++;

	size_t at = roster_position(tracer, tid);
	VECTOR_PUSH(tracer->threads, thread);
	for (size_t i = tracer->threads.count - 1; i > at; i--)
		tracer->threads.items[i] = tracer->threads.items[i - 1];
	tracer->threads.items[at] = thread;
	return thread;
}

static void forget_program(struct traced_process *process)
{
	layout_release(&process->layout);
	mem_free(process->errands.items);
	*process = (struct traced_process){ .pid = process->pid, .thread_count = process->thread_count };
}

static void forget_run(struct tracer *tracer, struct traced_thread *thread)
{
	absences_end_wait(tracer, thread);
	tracer->polled_count -= thread->is_polled;
	mem_free(thread->hosting);
	buffer_release(&thread->account.bursts.stack);
	task_release(&thread->task);
	*thread = (struct traced_thread){ .task = thread->task, .process = thread->process, .timer = NO_TIMER };
}

void threads_remove(struct tracer *tracer, struct traced_thread *thread)
{
	timers_take_back(thread);
	forget_run(tracer, thread);
	roster_post(tracer, thread, (struct note){ .kind = NOTE_EXIT }, slice_from(""));
	for (size_t i = roster_position(tracer, thread->task.tid) + 1; i < tracer->threads.count; i++)
		tracer->threads.items[i - 1] = tracer->threads.items[i];
	tracer->threads.count--;
	if (--thread->process->thread_count == 0) {
		forget_program(thread->process);
		mem_free(thread->process);
	}
	mem_free(thread);
}

/* A child's first stop may come before or after its parent's report of the birth, so only the former is used. */
struct traced_thread *threads_add_newborn(struct tracer *tracer, pid_t tid)
{
	struct task_status status;
	if (!task_peek_status(tid, &status))
		return NULL;
	struct traced_thread *thread = add_thread(tracer, status.pid, tid);
	pid_t parent = status.pid == tid ? status.parent_pid : status.pid;
	roster_post(tracer, thread, (struct note){ .kind = NOTE_FORK, .value = (uint64_t)parent }, slice_from(""));
	roster_note_status(tracer, thread, &status);
	absences_open(tracer, thread);
	timers_give(tracer, thread);
	return thread;
}

static bool has_lost_privileges(pid_t pid)
{
	char path[32];
	snprintf(path, sizeof(path), "/proc/%d/exe", pid);
	struct stat program;
	return geteuid() && stat(path, &program) == 0 &&
	       ((program.st_mode & S_ISUID && program.st_uid != geteuid()) ||
	        (program.st_mode & S_ISGID && program.st_gid != getegid()));
}

/* The exec has ended all other threads and deleted the timers. */
void threads_note_exec(struct tracer *tracer, struct traced_thread *leader)
{
	struct traced_thread *former = roster_find(tracer, tracee_former_tid(leader->task.tid));
	if (former && former != leader) { /* it has taken over the leader's id */
		task_release(&leader->task);
		struct account ended = leader->account;
		leader->account = former->account;
		former->account = ended;
		leader->is_exiting = false;
		threads_remove(tracer, former);
	}
	accounts_close(tracer, leader);
	forget_run(tracer, leader);
	forget_program(leader->process);
	roster_post(tracer, leader, (struct note){ .kind = NOTE_EXEC }, slice_from(""));
	struct task_status status;
	roster_read_status(tracer, leader, &status);
	if (has_lost_privileges(leader->task.tid))
		memcpy(tracer->totals.unprivileged, leader->name, sizeof(leader->name));
	accounts_open(leader);
	absences_open(tracer, leader);
	timers_give(tracer, leader);
	if (leader->process->errands.count) /* at this stop it is still within the call */
		roster_interrupt(leader);
}

/* A thread cannot be seized if it is ending, or if one that we trace has started it and so it is ours already. */
static bool is_harmless_refusal(pid_t tid)
{
	struct task_status status;
	return !task_peek_status(tid, &status) || status.state == 'Z' || status.state == 'X' ||
	       status.tracer == getpid();
}

/* Returns 0, or the errno for the thread `*refused`. */
static int seize_threads(struct tracer *tracer, pid_t pid, pid_t *refused)
{
	struct id_list tids = { 0 };
	int error = 0;
	system_threads(pid, &tids);
	for (size_t i = 0; i < tids.count && !error; i++) {
		*refused = tids.items[i];
		if (roster_find(tracer, *refused))
			continue;
		error = tracee_seize(*refused);
		if (!error)
			add_thread(tracer, pid, *refused);
		else if (is_harmless_refusal(*refused))
			error = 0;
	}
	mem_free(tids.items);
	return error;
}

/* `left_out` starts with the recorder, and gains the descendants that refuse. Returns -1 after reporting. */
static int seize_family(struct tracer *tracer, struct id_list *left_out, struct diag *diag)
{
	const struct id_list *roots = tracer->opts.pids;
	struct id_list family = { 0 };
	int status = 0;
	system_family(roots, &family);
	for (size_t i = 0; i < family.count && status == 0; i++) {
		pid_t pid = family.items[i], refused = pid;
		int error = id_list_has(left_out, pid) ? 0 : seize_threads(tracer, pid, &refused);
		if (error && i < roots->count) {
			status = tracee_report_refusal(refused, error, tracer->opts.is_command, diag);
		} else if (error) {
			diag_warn(diag, "process %d, a descendant, cannot be traced and is left out: %s", pid,
			          strerror(error));
			VECTOR_PUSH(*left_out, pid);
		}
	}
	mem_free(family.items);
	return status;
}

static void begin_attached(struct tracer *tracer, struct traced_thread *thread)
{
	accounts_open(thread);
	thread->times.turns = UINT64_MAX; /* so that the sweep takes a first look */
	if (!tracer->opts.is_command)
		timers_give(tracer, thread);
}

int threads_attach(struct tracer *tracer, struct diag *diag)
{
	struct id_list left_out = { 0 };
	VECTOR_PUSH(left_out, getppid());
	int status;
	size_t count_before;
	do { /* a thread that was not yet seized may have started another */
		count_before = tracer->threads.count;
		status = seize_family(tracer, &left_out, diag);
	} while (status == 0 && tracer->threads.count > count_before);
	mem_free(left_out.items);
	if (status < 0)
		return -1;
	pid_t first = tracer->opts.pids->items[0];
	struct task_status found;
	if (!tracer->threads.count && !task_peek_status(first, &found) && kill(first, 0) == 0)
		return diag_error(diag, "cannot trace process %d: /proc does not list its threads", first);
	if (!tracer->threads.count)
		return tracee_report_refusal(first, ESRCH, tracer->opts.is_command, diag);

	for (size_t i = 0; i < tracer->threads.count; i++) {
		struct traced_thread *thread = tracer->threads.items[i];
		thread->process->is_held = tracer->opts.is_command;
		thread->process->errands_are_urgent = true;
		roster_read_status(tracer, thread, &found);
		thread->has_ever_run = found.state == 'R';
	}
	/* The last errand comes first, so running threads do not wait for the timers of thousands of sleepers. */
	for (int is_running = 0; is_running < 2; is_running++)
		for (size_t i = 0; i < tracer->threads.count; i++)
			if (tracer->threads.items[i]->has_ever_run == is_running)
				begin_attached(tracer, tracer->threads.items[i]);
	return 0;
}
