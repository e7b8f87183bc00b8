/* The profiled machine: its threads and their mappings, kept up to date from events in time order. It turns raw samples
 * into named stacks for a consumer, whichever sampler or file they came from. */
#ifndef FG_MACHINE_MACHINE_H
#define FG_MACHINE_MACHINE_H

#include "machine/places.h"
#include "model/idle.h"
#include "symbols/carried.h"
#include "unwind/unwind.h"

struct machine_opts {
	bool is_live; /* the processes run here and now, so /proc may be read */
	struct binary_opts naming;
	bool reads_runtimes; /* of a live machine */
	/* Is told of each process that runs node; may be NULL. */
	void (*note_node)(void *context, pid_t pid);
	void *context;
	bool tallies_idle;
};

/* Addresses, innermost first, each within the instruction to be named. */
struct address_list {
	const uint64_t *items;
	size_t count;
};

/* What a thread does for a sample's period: it has a core, is blocked, or is ready to run but has none. */
enum sample_state { SAMPLE_RUNNING, SAMPLE_WAITING, SAMPLE_RUNNABLE };

struct raw_sample {
	struct sample_head head; /* with both ids and a period */
	struct address_list kernel;

	/* The user stack: to be unwound if `registers` is set, else as the sampler found it. */
	enum arch arch;
	const struct unwind_registers *registers;
	struct slice stack;
	struct stack_bytes outer_stack;
	struct slice snapshot; /* of a runtime's frames; may be empty */
	struct address_list user;
	bool user_is_truncated;

	enum sample_state state; /* unless it is running, the period is in nanoseconds */
};

struct machine_counts {
	uint64_t samples;
	uint64_t weights[STACK_END_COUNT]; /* the sums of their periods, by how the stack ended */
	uint64_t heaviest;                 /* of those periods */
	uint64_t births;                   /* of threads and processes */
	struct idle_tally idle;
};

double machine_total_weight(const struct machine_counts *counts);

struct machine;

struct machine *machine_new(const struct machine_opts *opts, struct stack_consumer *consumer, struct diag *diag);
void machine_free(struct machine *machine);

/* A new thread if `pid` is `parent_pid`, else a new process with a copy of the parent's mappings. */
void machine_fork(struct machine *machine, pid_t pid, pid_t tid, pid_t parent_pid, pid_t parent_tid);
void machine_exit(struct machine *machine, pid_t tid);
void machine_name_thread(struct machine *machine, pid_t pid, pid_t tid, struct slice name);
/* Forget the process's mappings. */
void machine_exec(struct machine *machine, pid_t pid);
/* An executable mapping, from `file->start` to `file->end`. `file->pid` is ignored; "//anon" and the like are a JIT's.
 */
void machine_map(struct machine *machine, pid_t pid, const struct binary_key *file);
/* The executable ones among lines of /proc/PID/maps. */
void machine_map_lines(struct machine *machine, pid_t pid, struct slice maps);

/* For a live machine: learn the mappings and the threads' names from /proc. Returns false if they cannot be read. */
bool machine_scan_process(struct machine *machine, pid_t pid);
/* The same for every known process, after events were lost. */
void machine_rescan(struct machine *machine);

/* For a recording: what it says of its kernel. If the running one differs, its names are not used, with a warning. */
void machine_expect_kernel_build(struct machine *machine, struct build_id build_id);
void machine_expect_kernel_symbol(struct machine *machine, const char *name, uint64_t address);

/* For one that carries its own names, before any mapping: where to put those. Nothing of this machine's is then used,
 * unless it has the same build id. */
struct carried_names *machine_carried_names(struct machine *machine);

/* These return -1 when the consumer has failed and reported. */
int machine_sample(struct machine *machine, const struct raw_sample *sample);

/* The same in two steps, for a caller that learns the weight later. The first one's result lasts until the machine is
 * next used; in a wait, its first location is the mark. */
struct located_sample machine_locate(struct machine *machine, const struct raw_sample *sample);
int machine_add(struct machine *machine, const struct located_sample *sample);
/* Add a wait as up to two samples: blocked for so long, and then runnable. It changes the mark, time and period. */
int machine_add_wait(struct machine *machine, struct located_sample *wait, uint64_t blocked_ns, uint64_t runnable_ns);

/* Unwind a sample in which a thread blocks, and keep its stack. It returns how the stack ended, and replaces a wait
 * that is kept already. machine_unblock then adds it as waiting and as runnable for so long; that does nothing for a
 * thread that is not blocked. Exit unblocks nothing. */
enum stack_end machine_block(struct machine *machine, const struct raw_sample *sample);
int machine_unblock(struct machine *machine, pid_t tid, uint64_t blocked_ns, uint64_t runnable_ns);

/* For samples that each last until the thread's next: pass on the one before, and keep this. When the thread runs
 * again, the rest of a sample that was waiting counts as not. */
int machine_replace_sample(struct machine *machine, const struct raw_sample *sample);
int machine_resume(struct machine *machine, pid_t tid, uint64_t time_ns);

/* Samples in a live JIT's code are held for up to a second, until its map has been read again, and those in a file
 * whose debug information is being downloaded until that is over. Call this several times a second to pass them on and
 * flush the consumer. */
int machine_tick(struct machine *machine);
/* Pass on all that is held, and say if much of the code had no names or no lines. */
int machine_finish(struct machine *machine);

/* What the runtimes that have been seen so far need of a sampler: snapshots, or samples with little delay. */
bool machine_needs_snapshots(const struct machine *machine);
bool machine_needs_haste(const struct machine *machine);

const struct machine_counts *machine_counts(const struct machine *machine);

#endif
