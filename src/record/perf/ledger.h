/* The time of one thread. Every stretch's length is known, but only some have a stack. Waits of about one length at
 * one place on the stack are a kind, and so is all running. The stacks of a kind share its time; so the total is exact,
 * and a rare long wait is never charged to a frequent short one's callers. A zeroed ledger is empty. */
#ifndef FG_RECORD_PERF_LEDGER_H
#define FG_RECORD_PERF_LEDGER_H

#include "machine/machine.h"

struct stretch {
	enum sample_state state; /* it is runnable if it was preempted */
	uint64_t start_ns, duration_ns;
	uint64_t pc, stack_pointer;   /* where it blocked, in user code; 0 if that is not known */
	struct located_sample *stack; /* a copy, or NULL; that of running has its own time */
	double chance;                /* that a wait like it gets a stack; one that does stands for so many more */
};

struct ledger {
	struct intmap by_kind; /* to the index, plus one */
	VECTOR(struct stretch_kind) kinds;
	uint64_t blocked_count, blocked_ns; /* since it was last settled */
	/* The scheduler's count of time without a core, as far as that has been written. */
	uint64_t delay_ns;
};

void ledger_release(struct ledger *ledger);

/* It takes over the stack. */
void ledger_add(struct ledger *ledger, struct stretch stretch);

/* These write to the machine, and return -1 when its consumer has failed. */

/* Write the kinds that have had a stack, and as truncated those that have come to much without one. `head` is the
 * thread's. `delay_ns` is the scheduler's count by now, or 0: what preemption does not
 * explain of it was spent waiting for a core after waking. */
int ledger_settle(struct ledger *ledger, uint64_t delay_ns, struct sample_head head, struct machine *machine);
/* Write all that is left, if need be as truncated. */
int ledger_close(struct ledger *ledger, struct sample_head head, struct machine *machine);

#endif
