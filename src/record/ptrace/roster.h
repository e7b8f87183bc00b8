/* Finding the traced threads, and telling the recorder about them. */
#ifndef FG_RECORD_PTRACE_ROSTER_H
#define FG_RECORD_PTRACE_ROSTER_H

#include "record/ptrace/state.h"

/* Fills in the thread's ids, and the time unless it is given. */
void roster_post(struct tracer *tracer, const struct traced_thread *thread, struct note note, struct slice body);

/* Where the thread is in `tracer->threads`, or belongs. */
size_t roster_position(const struct tracer *tracer, pid_t tid);
struct traced_thread *roster_find(const struct tracer *tracer, pid_t tid);
void roster_interrupt(struct traced_thread *thread);

/* These also tell the recorder if the thread has a new name. */
bool roster_read_status(struct tracer *tracer, struct traced_thread *thread, struct task_status *status);
void roster_note_status(struct tracer *tracer, struct traced_thread *thread, const struct task_status *status);

#endif
