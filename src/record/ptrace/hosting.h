/* Has a stopped thread run its process's errands, and then puts it back as it was. */
#ifndef FG_RECORD_PTRACE_HOSTING_H
#define FG_RECORD_PTRACE_HOSTING_H

#include "record/ptrace/state.h"

void hosting_begin(struct tracer *tracer, struct traced_thread *thread, bool must_stop_again);
void hosting_answer_call_stop(struct tracer *tracer, struct traced_thread *thread);
/* At any other stop. Returns the signal that it was for, or 0 if the errand caused that. */
int hosting_break_off(struct tracer *tracer, struct traced_thread *thread, int signal);

#endif
