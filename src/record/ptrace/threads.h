/* Follows threads as they come and go. */
#ifndef FG_RECORD_PTRACE_THREADS_H
#define FG_RECORD_PTRACE_THREADS_H

#include "record/ptrace/state.h"

/* Seize the processes and their descendants. Returns -1 after reporting. */
int threads_attach(struct tracer *tracer, struct diag *diag);
/* NULL if it is gone already. */
struct traced_thread *threads_add_newborn(struct tracer *tracer, pid_t tid);
void threads_remove(struct tracer *tracer, struct traced_thread *thread);
void threads_note_exec(struct tracer *tracer, struct traced_thread *leader);

#endif
