/* Requests to one traced thread, and all that depends on the processor. */
#ifndef FG_RECORD_TRACEE_H
#define FG_RECORD_TRACEE_H

#include "base/buffer.h"
#include "record/host.h"

/* Trace the thread and those that it goes on to start, without stopping it. Returns 0 or an errno. */
int tracee_seize(pid_t tid);
/* Report why tracee_seize gave `error`, and the remedy. Returns -1. */
int tracee_report_refusal(pid_t tid, int error, bool is_our_child, struct diag *diag);

bool tracee_interrupt(pid_t tid);

/* The rest is for a thread that has reported a stop. */

/* `signal` is delivered, unless it is 0. */
void tracee_resume(pid_t tid, int signal);
/* Leave it in its job-control stop until SIGCONT. */
void tracee_stay_stopped(pid_t tid);
/* At an exec: the id that the thread had before it became the leader. */
pid_t tracee_former_tid(pid_t tid);

/* Of a 32-bit thread only the pc is known. `in_system_call` says whether it is on its way out of one. */
bool tracee_read_registers(pid_t tid, struct unwind_registers *registers, bool *in_system_call);

/* The kernel restarts most calls that a stop cuts short, but epoll_wait, sigtimedwait and a few more fail with EINTR.
 * Have those restarted too, unless a signal handler is about to run. Does nothing on aarch64, where the call's first
 * argument is out of a tracer's reach by then. */
void tracee_hide_interruption(pid_t tid);

#endif
