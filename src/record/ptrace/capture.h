/* Copies stacks to `tracer->stack`, and keeps the recorder up to date with the code that they refer to. */
#ifndef FG_RECORD_PTRACE_CAPTURE_H
#define FG_RECORD_PTRACE_CAPTURE_H

#include "record/ptrace/state.h"

/* The thread must stand still. */
void capture_stack(struct tracer *tracer, struct traced_thread *thread, const struct unwind_registers *registers,
                   const struct task_status *status);
bool capture_stopped(struct tracer *tracer, struct traced_thread *thread, const struct tracee_state *state);
/* For time whose stack nobody saw. */
void capture_nothing(struct tracer *tracer);
void capture_post(struct tracer *tracer, struct traced_thread *thread, struct note note);

#endif
