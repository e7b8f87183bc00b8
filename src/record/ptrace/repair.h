/* Finishes the calls that an interrupt or an ignored signal cuts short. Neither would wake an untraced
 * thread. */
#ifndef FG_RECORD_PTRACE_REPAIR_H
#define FG_RECORD_PTRACE_REPAIR_H

#include "record/ptrace/state.h"

/* At a stop that the thread would not have made alone. */
void repair_begin(struct tracer *tracer, struct traced_thread *thread, struct tracee_state *state);
void repair_answer_timer(struct tracer *tracer, struct traced_thread *thread, struct tracee_state *state);
void repair_answer_signal(struct tracer *tracer, struct traced_thread *thread, int signal);
void repair_answer_call_stop(struct tracer *tracer, struct traced_thread *thread);
/* At a job-control stop, which cuts calls short in any program. */
void repair_answer_suspension(struct traced_thread *thread);
/* Interrupt the calls whose time is up. */
void repair_enforce_deadlines(struct tracer *tracer, uint64_t now_ns);

#endif
