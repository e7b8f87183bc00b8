/* What the parts of the tracer know of the traced program. */
#ifndef FG_RECORD_PTRACE_STATE_H
#define FG_RECORD_PTRACE_STATE_H

#include "base/clock.h"
#include "base/diag.h"
#include "machine/runtimes/snapshots.h"
#include "record/ptrace/calls.h"
#include "record/ptrace/channel.h"
#include "record/ptrace/layout.h"
#include "record/ptrace/tracee.h"
#include "record/system.h"

/* The C library keeps this signal for itself, so programs neither use nor block it. It is never delivered while we
 * trace, and would be ignored afterwards. */
#define TIMER_SIGNAL 33
#define NO_TIMER (-1)
#define CALL_NUMBERS 512
/* While more than this waits for the recorder, stacks are left out. */
#define STACKS_BACKLOG_MAX ((size_t)64 << 20)

/* A system call that any thread of a process can make for us. */
struct errand {
	enum { ERRAND_IGNORE_SIGNAL, ERRAND_CREATE_TIMER, ERRAND_START_TIMER, ERRAND_DELETE_TIMER } kind;
	pid_t tid; /* whose timer */
	int timer;
};

struct traced_process {
	pid_t pid;
	size_t thread_count;
	bool is_held; /* the command before its exec, which is still our own code */
	struct layout layout;
	uint64_t library_kb;   /* when the layout was read */
	uint64_t code_changes; /* that the recorder was told of */

	VECTOR(struct errand) errands; /* the last comes first */
	bool errands_are_urgent;       /* a thread should be stopped for them */
	pid_t last_sleeping_host;
	bool has_host;             /* only within timers_call_hosts */
	bool is_signal_safe;       /* TIMER_SIGNAL would not kill it */
	uint64_t call_instruction; /* 0 until needed */
};

/* Of a thread that is running errands. */
struct hosting {
	struct errand errand;
	struct tracee_state state; /* what it gets back afterwards */
	uint64_t mask;
	unsigned done_count;
	bool has_entered, must_stop_again, was_asleep;
};

/* Of a system call that only tracing has cut short. */
struct repair {
	enum { REPAIR_NONE, REPAIR_ENTERING, REPAIR_INSIDE, REPAIR_RETURNED } stage;
	struct tracee_state state; /* as if the program's call ended now */
	uint64_t piece_size;       /* what the call that we put in its place is to move; 0 if it is the program's own */
	uint64_t deadline_ns;      /* 0 if it has none */
	int64_t timeout_result;
	bool is_timer_pending; /* since before the call began */
};

/* Of work that comes in bursts shorter than the time between samples. */
struct bursts {
	int64_t debt_ns; /* the part of the account's that arose among them */
	/* At the last sample. */
	uint64_t used_ns, own_sleeps, code_changes;
	struct buffer stack; /* empty unless bursts came before it */
};

/* The times are CPU time. */
struct account {
	uint64_t samples;
	uint64_t opened_ns;  /* the thread's when sampling began */
	uint64_t charged_ns; /* in samples since */
	uint64_t ticked_ns;  /* what its timer has reported */
	uint64_t lead_ns;    /* by how much the timer's first period was short */
	uint64_t polled_ns;  /* the thread's when it was last polled */
	uint64_t woken_ns;   /* the thread's when we woke it to run errands; 0 if it runs none */
	struct bursts bursts;
};

/* Of its time off a CPU. The first two are totals that have been charged, from an arbitrary start; 0 until it is
 * opened. */
struct absence {
	uint64_t blocked_ns, delay_ns;
	struct wait_end hectic; /* set aside */
	/* At its last sample of work. */
	uint64_t own_sleeps;
	int64_t sampled_owed_ns;
};

struct traced_thread {
	struct task task;
	struct traced_process *process;
	char name[TASK_NAME_SIZE];
	pid_t own_tid;
	bool is_exiting;
	bool is_interrupted; /* and has yet to answer */
	uint64_t block;      /* see tracee_thread_block */
	uint64_t stops;
	uint64_t own_sleeps; /* without the stops, when its stack was last copied at one */

	int timer;
	bool is_polled;
	struct account account;
	struct absence absence;
	struct hosting *hosting;
	struct repair repair;

	/* What the sweep last saw. */
	struct task_times times;
	bool has_run, is_asleep;
	bool has_ever_run;        /* else nobody knows when its wait began */
	unsigned rest, rest_left; /* in sweeps */
	uint64_t sleeps;          /* plus the stops since */
	struct task_position position;
	uint64_t asleep_since_ns;

	enum { WANT_NOTHING, WANT_CPU_STACK, WANT_WAIT_STACK, WANT_ANY_WAIT } want; /* of its interrupt */
	bool has_slept;                                                             /* between the last two looks */
	unsigned wakings; /* how often it was polled just waking, since its last sample */
	bool blocks_in[CALL_NUMBERS];
	bool needs_registers; /* for its waits */
	bool is_blocked;      /* the recorder holds the stack that it waits in */
	bool is_going_back;   /* we woke it for that stack, and have not yet seen it asleep again */
};

struct tracer_opts {
	const struct id_list *pids;
	bool is_command, off_cpu, reads_runtimes;
	uint64_t period_ns, tick_ns; /* of sampling, and of the kernel */
	bool timers_cut_calls;       /* an old kernel raises their signals at once */
};

struct tracer {
	struct tracer_opts opts;
	struct channel channel;
	uint64_t flush_ns; /* when to send the notes */
	bool is_hasty;
	struct snapshots *snapshots; /* NULL unless it reads runtimes */
	struct tracer_totals totals;
	bool has_times, has_timers; /* the kernel tells each thread's CPU time, and can time it */
	uint64_t own_seccomp_count;
	enum { TRACER_SAMPLING, TRACER_CLEARING, TRACER_LEAVING } phase;

	VECTOR(struct traced_thread *) threads; /* sorted by id */
	size_t polled_count;
	uint64_t timers_started;
	uint64_t repair_due_ns; /* no deadline of a repair comes before it */
	int64_t unsampled_ns;   /* what the samples of short threads have missed, on balance */
	struct buffer stack;    /* the body of a note */

	struct {
		size_t next; /* the thread to look at; 0 between rounds */
		uint64_t due_ns, cost_ns;
	} sweep;
};

#endif
