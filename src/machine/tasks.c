#include "machine/tasks.h"

static size_t bucket_of(pid_t id)
{
	return (uint32_t)id % TASK_BUCKETS;
}

struct thread *tasks_find_thread(const struct tasks *tasks, pid_t tid)
{
	struct thread *thread = tasks->threads[bucket_of(tid)];
	while (thread && thread->tid != tid)
		thread = thread->next;
	return thread;
}

struct process *tasks_find_process(const struct tasks *tasks, pid_t pid)
{
	struct process *process = tasks->processes[bucket_of(pid)];
	while (process && process->pid != pid)
		process = process->next;
	return process;
}

void process_forget_program(struct process *process)
{
	space_release(&process->space);
	process->space = (struct space){ 0 };
	jit_code_unref(process->jit);
	process->jit = NULL;
	instances_free(&process->runtimes);
}

static void remove_process(struct tasks *tasks, struct process *process)
{
	struct process **link = &tasks->processes[bucket_of(process->pid)];
	while (*link != process)
		link = &(*link)->next;
	*link = process->next;
	process_forget_program(process);
	mem_free(process);
}

static void remove_thread(struct tasks *tasks, struct thread *thread)
{
	struct thread **link = &tasks->threads[bucket_of(thread->tid)];
	while (*link != thread)
		link = &(*link)->next;
	*link = thread->next;
	if (--thread->process->thread_count == 0)
		remove_process(tasks, thread->process);
	located_sample_free(thread->blocked);
	mem_free(thread);
}

void tasks_release(struct tasks *tasks)
{
	for (size_t bucket = 0; bucket < TASK_BUCKETS; bucket++) {
		for (struct thread *thread = tasks->threads[bucket], *next; thread; thread = next) {
			next = thread->next;
			remove_thread(tasks, thread);
		}
	}
}

static struct process *join_process(struct tasks *tasks, pid_t pid)
{
	struct process *process = tasks_find_process(tasks, pid);
	if (!process) {
		process = mem_alloc(1, sizeof(*process));
		*process = (struct process){ .pid = pid, .next = tasks->processes[bucket_of(pid)] };
		tasks->processes[bucket_of(pid)] = process;
	}
	process->thread_count++;
	return process;
}

struct thread *tasks_start_thread(struct tasks *tasks, pid_t pid, pid_t tid)
{
	struct process *process = join_process(tasks, pid);
	struct thread *earlier = tasks_find_thread(tasks, tid);
	if (earlier)
		remove_thread(tasks, earlier);

	struct thread *thread = mem_alloc(1, sizeof(*thread));
	*thread = (struct thread){ .tid = tid, .process = process, .next = tasks->threads[bucket_of(tid)] };
	tasks->threads[bucket_of(tid)] = thread;
	thread_set_name(thread, slice_from(tid == 0 ? "swapper" : ""));
	return thread;
}

struct thread *tasks_thread(struct tasks *tasks, pid_t pid, pid_t tid)
{
	struct thread *thread = tasks_find_thread(tasks, tid);
	return thread && thread->process->pid == pid ? thread : tasks_start_thread(tasks, pid, tid);
}

void tasks_end_thread(struct tasks *tasks, pid_t tid)
{
	struct thread *thread = tasks_find_thread(tasks, tid);
	if (!thread || thread->has_ended)
		return;
	thread->has_ended = true;
	located_sample_free(thread->blocked);
	thread->blocked = NULL;

	pid_t *slot = &tasks->ended[tasks->ended_count++ % TASK_ENDED_KEPT];
	struct thread *oldest = tasks_find_thread(tasks, *slot);
	if (oldest && oldest->has_ended && oldest != thread)
		remove_thread(tasks, oldest);
	*slot = tid;
}

void thread_set_name(struct thread *thread, struct slice name)
{
	name = slice_trim(slice_take(name, MIN_OF(name.len, TASK_NAME_SIZE - 1)));
	memset(thread->name, 0, sizeof(thread->name));
	if (!name.len)
		snprintf(thread->name, sizeof(thread->name), ":%d", (int)thread->tid);
	for (size_t i = 0; i < name.len; i++) {
		/* "# x" would start a comment. Folding turns the blank into '_' in any case. */
		bool is_unsafe = (unsigned char)name.ptr[i] < ' ' || (i == 1 && slice_starts_with(name, "# "));
		thread->name[i] = name.ptr[i];
		if (is_unsafe)
			thread->name[i] = '_';
	}
}
