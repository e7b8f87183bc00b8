/* Looks at the threads from outside, for waits and for those that no timer samples. */
#ifndef FG_RECORD_PTRACE_SWEEP_H
#define FG_RECORD_PTRACE_SWEEP_H

#include "record/ptrace/state.h"

/* Look at a few threads, and set when to go on. */
void sweep_step(struct tracer *tracer);
/* For a thread that has answered an interrupt, and `state` before any repair. Returns whether a stack was copied that
 * sweep_post should be called for, once it has been resumed. */
bool sweep_capture(struct tracer *tracer, struct traced_thread *thread, const struct tracee_state *state);
void sweep_post(struct tracer *tracer, struct traced_thread *thread);
void sweep_want_registers(struct traced_thread *thread);

#endif
