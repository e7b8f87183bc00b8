/* The waits of one thread. Every wait's length is known, but at a high rate only some have a stack. Waits of about one
 * length at one place on the stack are a kind, and the stacks of a kind share the time of all its waits; so the total
 * is exact, and a rare long wait is never charged to a frequent short one's callers. A zeroed ledger is empty. */
#ifndef FG_RECORD_PERF_LEDGER_H
#define FG_RECORD_PERF_LEDGER_H

#include "machine/machine.h"

struct wait {
	uint64_t start_ns, duration_ns;
	uint64_t pc, stack_pointer;   /* in user code; 0 if not known */
	bool was_preempted;           /* so all of it was spent ready to run */
	struct located_sample *stack; /* a copy, or NULL */
};

struct ledger {
	struct intmap by_kind; /* to the index, plus one */
	VECTOR(struct wait_kind) kinds;
	uint64_t blocked_count, blocked_ns; /* since it was last settled */
	/* The scheduler's count of time without a core, as far as that has been written. */
	uint64_t delay_ns;
};

void ledger_release(struct ledger *ledger);

/* It takes over the stack. */
void ledger_add(struct ledger *ledger, struct wait wait);

/* These write to the machine, and return -1 when its consumer has failed. */

/* Write the kinds that have had a stack. `delay_ns` is the scheduler's count by now, or 0: what preemption does not
 * explain of it was spent waiting for a core after waking. */
int ledger_settle(struct ledger *ledger, uint64_t delay_ns, struct machine *machine);
/* Write the others too, as truncated. `head` is the thread's. */
int ledger_close(struct ledger *ledger, struct sample_head head, struct machine *machine);

#endif
