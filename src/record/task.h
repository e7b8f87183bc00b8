/* What the kernel tells of one thread, mostly through /proc. None of this disturbs the thread. */
#ifndef FG_RECORD_TASK_H
#define FG_RECORD_TASK_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "io/process.h"

#define TASK_NAME_SIZE 64

/* The files that are read often stay open while descriptors are plentiful. */
struct task {
	pid_t tid;
	int times_fd, status_fd;
};

struct task_times {
	uint64_t cpu_ns;   /* exact once the thread is off its CPU; until then up to a kernel tick behind */
	uint64_t delay_ns; /* spent ready to run without one, but for a wait that is under way */
	uint64_t turns;    /* how often it has been given a CPU */
};

struct task_status {
	char name[TASK_NAME_SIZE];
	char state; /* 'R' runnable, 'S' asleep, 'D' asleep and deaf to signals, 'T' or 't' stopped, 'Z' ended */
	pid_t pid, parent_pid, tracer;
	pid_t own_tid;   /* its id in its own namespace */
	uint64_t sleeps; /* how often it gave up its CPU by itself; stops for a tracer count too */
	uint64_t library_kb;
	uint64_t seccomp_count;                     /* grows with each seccomp filter */
	uint64_t pending, blocked, ignored, caught; /* sets of TASK_SIGNAL_BIT */
};

#define TASK_SIGNAL_BIT(number) (UINT64_C(1) << ((number)-1))
#define TASK_NO_CALL UINT64_MAX

struct task_call {
	uint64_t number; /* or TASK_NO_CALL */
	uint64_t arguments[6];
};

/* Where a thread that is not running entered the kernel. */
struct task_position {
	struct task_call call;
	uint64_t stack_pointer, pc;
};

void task_init(struct task *task, pid_t tid);
void task_release(struct task *task);

/* These return false if the thread is gone or the kernel does not tell. */
bool task_read_times(struct task *task, struct task_times *times);
bool task_read_status(struct task *task, struct task_status *status);
/* The same for a thread that is looked at only once. */
bool task_peek_status(pid_t tid, struct task_status *status);
bool task_read_position(pid_t tid, struct task_position *position);

#endif
