/* The state of the ptrace sampler, shared by its files: ptrace-sampler.c runs the loop and answers stops,
 * tracer-threads.c follows threads as they come and go, tracer-sampling.c decides whom to sample and with what weight,
 * and tracer-stacks.c takes the stacks. */
#ifndef FG_RECORD_TRACER_H
#define FG_RECORD_TRACER_H

#include "base/clock.h"
#include "perf/machine.h"
#include "record/remote-unwind.h"
#include "record/task.h"

#define NS_PER_SECOND (1000 * NS_PER_MS)

struct traced_process {
	pid_t pid;
	size_t thread_count;
	bool is_held; /* the command before its exec, which is still our own code */
	uint64_t started_ns;
	uint64_t code_fingerprint, next_code_check_ns;
	uint64_t samples_in_this_code;
	struct remote_unwinder *unwinder; /* NULL until needed */
	uint64_t walks, walks_ns;         /* libunwind's, of running threads */
};

enum stop_purpose { STOP_NOT_ASKED, STOP_FOR_CPU, STOP_FOR_WAIT };

struct traced_thread {
	struct task task;
	struct traced_process *process;
	char name[TASK_NAME_SIZE];
	bool is_exiting;
	enum stop_purpose purpose; /* of the interrupt that it has yet to answer */

	struct task_times times; /* as last read */
	uint64_t charged_ns;     /* how much of its CPU time is in samples, or from before the recording */
	bool was_idle;           /* when last seen it was asleep or stopped, and `times` is from then */
	uint64_t sleeps;         /* as last read, plus the stops since */
	bool has_slept;          /* between the last two looks at it */
	unsigned wakings;        /* how often it was found just waking since its last CPU sample */
	struct snapshot latest;  /* its last CPU sample; the pc is 0 if there is none */

	bool is_blocked;     /* the machine holds the stack that it waits in */
	bool is_going_back;  /* we woke it for that stack, and have not yet seen it asleep again */
	uint64_t blocked_sp; /* the stack pointer of that wait */
};

struct tracer {
	struct machine *machine;
	uint64_t period_ns;
	bool off_cpu;
	bool may_pause;  /* a command may be kept waiting for a moment; an attached process may not */
	bool has_times;  /* the kernel tells each thread's CPU time */
	bool has_failed; /* the machine's consumer has, and has reported */
	VECTOR(struct traced_thread *) threads; /* sorted by id */
	struct snapshot scratch;
	uint64_t unsampled_ns; /* CPU time of ended threads that were never sampled */
};

/* tracer-threads.c */

/* Seize every thread of the process. Returns -1 after reporting. */
int tracer_attach(struct tracer *tracer, pid_t pid, bool is_command, struct diag *diag);
void tracer_release(struct tracer *tracer);
struct traced_thread *tracer_find(const struct tracer *tracer, pid_t tid);
/* A thread that has just been born. NULL if it is gone already. */
struct traced_thread *tracer_add_newborn(struct tracer *tracer, pid_t tid);
void tracer_remove(struct tracer *tracer, struct traced_thread *thread);
void tracer_note_exec(struct tracer *tracer, struct traced_thread *leader, pid_t former_tid);
/* Read the thread's status, and tell the machine if it has a new name. */
bool tracer_read_status(struct tracer *tracer, struct traced_thread *thread, struct task_status *status);

/* tracer-sampling.c */

/* Look at a thread at a tick, and interrupt it if it is to be sampled. */
void tracer_visit(struct tracer *tracer, struct traced_thread *thread);
/* Take the sample for which the thread has stopped, and resume it. */
void tracer_sample_stopped(struct tracer *tracer, struct traced_thread *thread, enum stop_purpose purpose);
/* Add the time that is in no sample yet, since the thread, its program or the recording is ending. */
void tracer_settle(struct tracer *tracer, struct traced_thread *thread);

/* tracer-stacks.c */

/* Copy the stack that the snapshot's registers point to, while the thread stands still. */
void tracer_copy_stack(struct tracer *tracer, struct traced_thread *thread, struct snapshot *snapshot);
/* Walk the copy with libunwind. If that fails, the machine's unwinder will be given the copy instead. */
bool tracer_walk(struct tracer *tracer, struct traced_thread *thread, struct snapshot *snapshot);
/* The same, unless libunwind has proved too slow for this process. */
void tracer_walk_if_cheap(struct tracer *tracer, struct traced_thread *thread, struct snapshot *snapshot);
/* A snapshot whose pc is 0 gives a sample with no frames. */
void tracer_add_cpu_time(struct tracer *tracer, struct traced_thread *thread, const struct snapshot *snapshot,
                         uint64_t cpu_ns);
void tracer_begin_wait(struct tracer *tracer, struct traced_thread *thread, const struct snapshot *snapshot);
void tracer_end_wait(struct tracer *tracer, struct traced_thread *thread);

#endif
