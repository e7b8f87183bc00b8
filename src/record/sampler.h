/* The ways to sample: perf events, ptrace for where those are refused, and a preloaded library for allocations. */
#ifndef FG_RECORD_SAMPLER_H
#define FG_RECORD_SAMPLER_H

#include "machine/machine.h"
#include "record/alloc/launch.h"
#include "record/target.h"

#define SAMPLER_DEFAULT_HZ 99
/* For events that come in bursts. The kernel guesses each period from the last, and is off by as many events as a burst
 * brings between two samples: at 99 Hz, by more than a compiler's whole run has page faults. */
#define SAMPLER_BURSTS_HZ 9999
/* How long a sample may wait while the machine needs haste. */
#define SAMPLER_HASTE_NS (10 * NS_PER_MS)
#define SAMPLER_CLOCK_EVENT "cpu-clock"

enum call_graph { CALL_GRAPH_AUTO, CALL_GRAPH_FP, CALL_GRAPH_DWARF };

struct sampler_opts {
	unsigned frequency_hz; /* 0, for a tracepoint: every hit */
	const char *event;     /* SAMPLER_CLOCK_EVENT, or another of perf's names */
	enum call_graph call_graph;
	bool off_cpu, no_runtimes;
	uint64_t alloc_bytes; /* the mean between samples; 0 unless allocations are sampled */
};

struct sampler {
	/* Release the target and feed the machine, ticking it, until the target says to stop. Then let go of every
	 * thread and give the closing warnings. Returns -1 after reporting. */
	int (*run)(struct sampler *sampler);
	void (*free)(struct sampler *sampler);
	bool rate_is_spent;  /* after `run`: a higher frequency would give no more samples */
	bool lacks_kernel;   /* after `run`: time in the kernel got no samples */
	uint64_t held_bytes; /* after `run`: of the allocations, what was never freed */
};

/* Returns NULL after reporting. If the kernel refuses perf events, or the part of them that `opts` needs, it instead
 * reports nothing and appends to `refusal` why, and the command that would enable them. */
struct sampler *perf_sampler_new(const struct sampler_opts *opts, struct target *target, struct machine *machine,
                                 struct buffer *refusal, struct diag *diag);

/* Only for SAMPLER_CLOCK_EVENT and processes with their descendants. It says that it is in use, and what it
 * cannot do here; `refusal` is why perf events are not, or empty. Returns NULL after reporting. */
struct sampler *ptrace_sampler_new(const struct sampler_opts *opts, struct target *target, struct machine *machine,
                                   const char *refusal, struct diag *diag);

/* For the command that the mailbox was prepared for. */
struct sampler *alloc_sampler_new(const struct sampler_opts *opts, struct mailbox *box, struct target *target,
                                  struct machine *machine, struct diag *diag);

#endif
