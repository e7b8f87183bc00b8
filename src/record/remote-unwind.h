/* libunwind on another process, with its frame rules cached. It walks a copy of the stack, so the thread can run on. */
#ifndef FG_RECORD_REMOTE_UNWIND_H
#define FG_RECORD_REMOTE_UNWIND_H

#include "symbols/unwind.h"

/* A thread at one moment. */
struct snapshot {
	struct unwind_registers registers;
	VECTOR(char) stack;         /* from the stack pointer upwards */
	VECTOR(uint64_t) addresses; /* as in `struct unwound`; none unless libunwind reached the thread's start */
};

void snapshot_release(struct snapshot *snapshot);

/* For one process, while its executable mappings stay the same. */
struct remote_unwinder;

struct remote_unwinder *remote_unwinder_new(pid_t pid);
void remote_unwinder_free(struct remote_unwinder *unwinder);

/* Fill in `addresses`. Returns false where libunwind would have to guess or is slow: in code without frame rules, at a
 * signal frame, for want of a register, past the end of the copy, and in very deep stacks. */
bool remote_unwinder_walk(struct remote_unwinder *unwinder, pid_t tid, struct snapshot *snapshot);

#endif
