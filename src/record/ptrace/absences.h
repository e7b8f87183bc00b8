/* Weighs waits so that they add up to the time that a thread was off its CPU. The scheduler knows how long it ran and
 * how long it was ready to; the rest of its life it was blocked. The sweep only finds the stacks to put that time on.
 * All of these do nothing without --off-cpu. */
#ifndef FG_RECORD_PTRACE_ABSENCES_H
#define FG_RECORD_PTRACE_ABSENCES_H

#include "record/ptrace/state.h"

/* As the thread or its program starts. Others are opened when they are first looked at. */
void absences_open(const struct tracer *tracer, struct traced_thread *thread);
/* So much of its CPU time is to count as blocked. */
void absences_lengthen(struct traced_thread *thread, uint64_t by_ns);

/* After the sweep has looked at it. If it `is_hectic`, its waits since the look before were too short to be seen, and
 * their time is set aside. Returns whether so much is that the thread should be stopped to catch one. */
bool absences_look(const struct tracer *tracer, struct traced_thread *thread, bool is_hectic);
/* The captured stack is of such a wait. */
void absences_charge_hectic(struct tracer *tracer, struct traced_thread *thread);

/* It has been seen to run since the recorder was given the stack that it waits in, if any. */
void absences_end_wait(struct tracer *tracer, struct traced_thread *thread);
/* The captured stack is of its work, and gets the time without a core that no wait has had. */
void absences_charge_work(struct tracer *tracer, struct traced_thread *thread);
/* Since the thread, its program or the recording is ending. */
void absences_close(struct tracer *tracer, struct traced_thread *thread);

#endif
