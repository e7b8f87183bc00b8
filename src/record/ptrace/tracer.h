/* The tracer: a process of its own that does nothing but answer the program's stops and copy its stacks. The recorder
 * may then be slow, suspended or killed, and the program does not notice.
 *
 * Each thread is given a timer on its own CPU time. The kernel raises such a timer's signal only on the way back to
 * user code, so it cuts no system call short, and a thread that sleeps costs nothing. A thread that cannot have a timer
 * is polled: the sweep interrupts it whenever it is found running. */
#ifndef FG_RECORD_PTRACE_TRACER_H
#define FG_RECORD_PTRACE_TRACER_H

#include "base/clock.h"
#include "base/diag.h"
#include "record/ptrace/calls.h"
#include "record/ptrace/channel.h"
#include "record/ptrace/layout.h"
#include "record/ptrace/tracee.h"
#include "record/system.h"

/* The C library keeps this signal for itself, so programs neither use nor block it. It is never delivered while we
 * trace, and would be ignored afterwards. */
#define TIMER_SIGNAL 33
#define NO_TIMER (-1)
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
	bool has_host;                 /* only within timers_call_hosts */
	bool is_signal_safe;           /* TIMER_SIGNAL would not kill it */
	uint64_t call_instruction;     /* 0 until needed */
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
	struct bursts bursts;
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

	enum { WANT_NOTHING, WANT_CPU_STACK, WANT_WAIT_STACK } want; /* of its interrupt */
	bool has_slept;                                              /* between the last two looks */
	unsigned wakings;     /* how often it was polled just waking, since its last sample */
	bool needs_registers; /* for its waits */
	bool is_blocked;      /* the recorder holds the stack that it waits in */
	bool is_going_back;   /* we woke it for that stack, and have not yet seen it asleep again */
};

struct tracer_opts {
	const struct id_list *pids;
	bool is_command, off_cpu;
	uint64_t period_ns, tick_ns; /* of sampling, and of the kernel */
	bool timers_cut_calls;       /* an old kernel raises their signals at once */
};

struct tracer {
	struct tracer_opts opts;
	struct channel channel;
	uint64_t flush_ns; /* when to send the notes */
	struct tracer_totals totals;
	bool has_times, has_timers; /* the kernel tells each thread's CPU time, and can time it */
	uint64_t own_filters;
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

/* tracer.c */

/* The whole life of the process. Its first note is NOTE_ATTACHED, with whether threads get timers, unless it has
 * reported a failure. It lets go of the program when the recorder shuts the socket or dies. */
_Noreturn void tracer_run(const struct tracer_opts *opts, int socket, struct diag *diag);
/* Fills in the thread's ids, and the time unless it is given. */
void tracer_post(struct tracer *tracer, const struct traced_thread *thread, struct note note, struct slice body);

/* threads.c: follows threads as they come and go. */

/* Seize the processes and their descendants. Returns -1 after reporting. */
int threads_attach(struct tracer *tracer, struct diag *diag);
struct traced_thread *threads_find(const struct tracer *tracer, pid_t tid);
/* NULL if it is gone already. */
struct traced_thread *threads_add_newborn(struct tracer *tracer, pid_t tid);
void threads_remove(struct tracer *tracer, struct traced_thread *thread);
void threads_note_exec(struct tracer *tracer, struct traced_thread *leader);
/* Also tells the recorder if the thread has a new name. */
bool threads_read_status(struct tracer *tracer, struct traced_thread *thread, struct task_status *status);
void threads_interrupt(struct traced_thread *thread);

/* stops.c */

/* Deal with what waitpid says of a thread, and let it go on. */
void stops_answer(struct tracer *tracer, pid_t tid, int wait_status);

/* timers.c: decides which errands there are, and who runs them. */

enum host_kind { HOST_SOUND_SLEEPER, HOST_RUNNING, HOST_LATELY_RUN, HOST_ANY };

bool timers_are_possible(void);
void timers_give(struct tracer *tracer, struct traced_thread *thread);
void timers_take_back(struct traced_thread *thread);
/* So that no sleeper is woken for a timer that it will never need. */
void timers_cancel_giving(struct traced_process *process);
void timers_poll_instead(struct tracer *tracer, struct traced_thread *thread);
/* Interrupt a thread of that kind in each process whose errands are urgent and have nobody to run them. */
void timers_call_hosts(struct tracer *tracer, enum host_kind kind);
/* Whether the signal is from one of our timers, even of an earlier recording. */
bool timers_sent(const siginfo_t *info);
/* The call for an errand, which may point to `words` at `address`. Returns false if it is no longer needed. */
#define ERRAND_WORDS 4
bool timers_prepare(struct tracer *tracer, const struct errand *errand, uint64_t address, uint64_t words[ERRAND_WORDS],
                    struct task_call *call);
/* `words` are as the call left them, or NULL if it failed or cannot be made. */
void timers_conclude(struct tracer *tracer, struct traced_process *process, const struct errand *errand,
                     const uint64_t *words);

/* hosting.c: has a stopped thread run its process's errands, and then puts it back as it was. */

void hosting_begin(struct tracer *tracer, struct traced_thread *thread, bool must_stop_again);
void hosting_answer_call_stop(struct tracer *tracer, struct traced_thread *thread);
/* At any other stop. Returns the signal that it was for, or 0 if the errand caused that. */
int hosting_break_off(struct tracer *tracer, struct traced_thread *thread, int signal);

/* repair.c: finishes the calls that an interrupt or an ignored signal cuts short. Neither would wake an untraced
 * thread. */

/* At a stop that the thread would not have made alone. */
void repair_begin(struct tracer *tracer, struct traced_thread *thread, struct tracee_state *state);
void repair_answer_timer(struct tracer *tracer, struct traced_thread *thread, struct tracee_state *state);
void repair_answer_signal(struct tracer *tracer, struct traced_thread *thread, int signal);
void repair_answer_call_stop(struct tracer *tracer, struct traced_thread *thread);
/* At a job-control stop, which cuts calls short in any program. */
void repair_answer_suspension(struct traced_thread *thread);
/* Interrupt the calls whose time is up. */
void repair_enforce_deadlines(struct tracer *tracer, uint64_t now_ns);

/* sweep.c: looks at the threads from outside, for waits and for those that no timer samples. */

/* Look at a few threads, and set when to go on. */
void sweep_step(struct tracer *tracer);
/* For a thread that has answered an interrupt, and `state` before any repair. Returns whether a stack was copied that
 * sweep_post should be called for, once it has been resumed. */
bool sweep_capture(struct tracer *tracer, struct traced_thread *thread, const struct tracee_state *state);
void sweep_post(struct tracer *tracer, struct traced_thread *thread);
void sweep_want_registers(struct traced_thread *thread);
void sweep_end_wait(struct tracer *tracer, struct traced_thread *thread);

/* capture.c: copies stacks to `tracer->stack`, and keeps the recorder up to date with the code that they refer to. */

/* The thread must stand still. */
void capture_stack(struct tracer *tracer, struct traced_thread *thread, const struct unwind_registers *registers,
                   const struct task_status *status);
bool capture_stopped(struct tracer *tracer, struct traced_thread *thread, const struct tracee_state *state);
/* For time whose stack nobody saw. */
void capture_nothing(struct tracer *tracer);
void capture_post(struct tracer *tracer, struct traced_thread *thread, struct note note);

/* accounts.c: weighs samples so that they add up to the CPU time that was used. These post the captured stack. */

void accounts_open(struct traced_thread *thread);
void accounts_charge_timer(struct tracer *tracer, struct traced_thread *thread, uint64_t periods);
void accounts_charge_poll(struct tracer *tracer, struct traced_thread *thread);
/* Whether its timer is far from telling the CPU time that the sweep saw. */
bool accounts_are_out_of_step(const struct tracer *tracer, const struct traced_thread *thread);
/* Since the thread, its program or the recording is ending. */
void accounts_close(struct tracer *tracer, struct traced_thread *thread);

#endif
