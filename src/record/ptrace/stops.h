/* What each kind of stop means. */
#ifndef FG_RECORD_PTRACE_STOPS_H
#define FG_RECORD_PTRACE_STOPS_H

#include "record/ptrace/state.h"

/* Deal with what waitpid says of a thread, and let it go on. */
void stops_answer(struct tracer *tracer, pid_t tid, int wait_status);

#endif
