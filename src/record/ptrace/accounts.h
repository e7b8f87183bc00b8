/* Weighs samples so that they add up to the CPU time that was used. These post the captured stack. */
#ifndef FG_RECORD_PTRACE_ACCOUNTS_H
#define FG_RECORD_PTRACE_ACCOUNTS_H

#include "record/ptrace/state.h"

void accounts_open(struct traced_thread *thread);
void accounts_charge_timer(struct tracer *tracer, struct traced_thread *thread, uint64_t periods);
void accounts_charge_poll(struct tracer *tracer, struct traced_thread *thread);
/* Between these a sleeper runs our errands. That is no work of the program's, and counts as part of its sleep. */
void accounts_pause(const struct tracer *tracer, struct traced_thread *thread);
void accounts_resume(const struct tracer *tracer, struct traced_thread *thread);
/* Whether its timer is far from telling the CPU time that the sweep saw. */
bool accounts_are_out_of_step(const struct tracer *tracer, const struct traced_thread *thread);
/* Since the thread, its program or the recording is ending. */
void accounts_close(struct tracer *tracer, struct traced_thread *thread);

#endif
