/* What a stop does to each system call, and how to make up for it. */
#ifndef FG_RECORD_PTRACE_CALLS_H
#define FG_RECORD_PTRACE_CALLS_H

#include "record/task.h"

struct call_limit {
	uint64_t timeout_ns; /* 0: there is none, or it cannot be learnt */
	int64_t result;      /* what the call returns when that has passed */
};

/* Whether a thread that sleeps in the call goes back to sleep after a stop just as it was, with no help. */
bool call_resumes_exactly(const struct task_call *call);
/* Whether it has done nothing when it fails with EINTR. The kernel restarts most such calls, but not these. */
bool call_is_repeatable(const struct task_call *call);
/* Whether it moves bytes, and so may work for long, or return a part of them if it is cut short. */
bool call_is_transfer(const struct task_call *call);

struct call_limit call_limit_of(pid_t pid, pid_t tid, const struct task_call *call);

/* For a transfer that has moved `done` bytes and would have gone on if left alone: a call that moves the next of them.
 * Returns how many that asks for, or 0. */
uint64_t call_for_rest(pid_t pid, pid_t tid, const struct task_call *call, uint64_t done, struct task_call *rest);

#endif
