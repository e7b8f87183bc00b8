/* The threads and processes of a machine. Memory follows those that are alive. A zeroed table is empty. */
#ifndef FG_MACHINE_TASKS_H
#define FG_MACHINE_TASKS_H

#include "machine/runtimes/instances.h"

#define TASK_BUCKETS 4096
#define TASK_NAME_SIZE 64
/* The kernel samples a thread for a moment after it has reported its exit, so this many ended ones are kept. */
#define TASK_ENDED_KEPT 256

struct process {
	pid_t pid;
	size_t thread_count;
	struct space space;
	struct jit_code *jit; /* NULL until it is needed */
	struct runtime_instance *runtimes;
	struct process *next;
};

struct thread {
	pid_t tid;
	struct process *process;
	char name[TASK_NAME_SIZE];
	bool has_ended;
	struct located_sample *blocked; /* NULL while it runs */
	struct thread *next;
};

struct tasks {
	struct thread *threads[TASK_BUCKETS];
	struct process *processes[TASK_BUCKETS];
	pid_t ended[TASK_ENDED_KEPT];
	size_t ended_count; /* ever */
};

void tasks_release(struct tasks *tasks);

/* NULL if unknown. */
struct thread *tasks_find_thread(const struct tasks *tasks, pid_t tid);
struct process *tasks_find_process(const struct tasks *tasks, pid_t pid);

/* The thread, added with its process if it is new. */
struct thread *tasks_thread(struct tasks *tasks, pid_t pid, pid_t tid);
/* The same, in place of any earlier thread that had this id. */
struct thread *tasks_start_thread(struct tasks *tasks, pid_t pid, pid_t tid);
void tasks_end_thread(struct tasks *tasks, pid_t tid);

/* Blanks at the ends and control characters go, so that the name survives as text. */
void thread_set_name(struct thread *thread, struct slice name);

/* Forget all of the program that the process ran. */
void process_forget_program(struct process *process);

#endif
