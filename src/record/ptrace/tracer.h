/* The tracer: a process of its own that does nothing but answer the program's stops and copy its stacks. The recorder
 * may then be slow, suspended or killed, and the program does not notice.
 *
 * Each thread is given a timer on its own CPU time. The kernel raises such a timer's signal only on the way back to
 * user code, so it cuts no system call short, and a thread that sleeps costs nothing. A thread that cannot have a timer
 * is polled: the sweep interrupts it whenever it is found running. */
#ifndef FG_RECORD_PTRACE_TRACER_H
#define FG_RECORD_PTRACE_TRACER_H

#include "record/ptrace/state.h"

/* The whole life of the process. Its first note is NOTE_ATTACHED, with whether threads get timers, unless it has
 * reported a failure. It lets go of the program when the recorder shuts the socket or dies. */
_Noreturn void tracer_run(const struct tracer_opts *opts, int socket, struct diag *diag);

#endif
