/* Requests to one traced thread. */
#ifndef FG_RECORD_PTRACE_TRACEE_H
#define FG_RECORD_PTRACE_TRACEE_H

#include <signal.h>
#include <sys/user.h>

#include "base/buffer.h"
#include "record/host.h"
#include "record/task.h"

/* The signal that a stop at the start or the end of a system call reports. */
#define TRACEE_CALL_STOP (SIGTRAP | 0x80)

struct tracee_state {
	struct user_regs_struct raw;
	bool is_native; /* else it is a 32-bit thread, of which only the pc is understood */
};

/* Trace the thread and those that it goes on to start, without stopping it. Returns 0 or an errno. */
int tracee_seize(pid_t tid);
/* Report why tracee_seize gave `error`, and the remedy. Returns -1. */
int tracee_report_refusal(pid_t tid, int error, bool is_our_child, struct diag *diag);

bool tracee_interrupt(pid_t tid);

/* The rest is for a thread that has reported a stop. It fails only if the thread has just been killed, which waitpid
 * goes on to report. */

/* `signal` is delivered, unless it is 0. */
void tracee_resume(pid_t tid, int signal, bool stop_at_calls);
/* Leave it in its job-control stop until SIGCONT. */
void tracee_stay_stopped(pid_t tid);
/* At an exec: the id that the thread had before it became the leader. */
pid_t tracee_former_tid(pid_t tid);
bool tracee_read_signal(pid_t tid, siginfo_t *info);

bool tracee_read_state(pid_t tid, struct tracee_state *state);
void tracee_write_state(pid_t tid, const struct tracee_state *state);
/* Returns the mask of blocked signals that it replaces. */
uint64_t tracee_swap_mask(pid_t tid, uint64_t mask);
bool tracee_write_words(pid_t tid, uint64_t address, const uint64_t *words, size_t count);

void tracee_unwind_registers(const struct tracee_state *state, struct unwind_registers *registers);
/* Whether it is on its way out of a system call. */
bool tracee_is_in_call(pid_t tid, const struct tracee_state *state);
/* Whether it is in a sequence that the kernel must abort if the thread loses its CPU: see rseq(2). */
bool tracee_is_in_sequence(pid_t tid, uint64_t pc);
/* The C library's block for the thread, which lies just above the stack of all but the first; or 0. */
uint64_t tracee_thread_block(pid_t tid, const struct tracee_state *state);

/* On x86-64 a thread can be made to repeat a system call or make another. On aarch64 a call's first argument is lost
 * by the time that the thread stops, so there tracee_last_call finds none and tracee_find_instruction nothing. */

/* Where the process has an instruction that makes a system call, or 0. */
uint64_t tracee_find_instruction(pid_t tid);
/* The call that the thread is returning from. */
bool tracee_last_call(const struct tracee_state *state, struct task_call *call);
int64_t tracee_result(const struct tracee_state *state);
void tracee_set_result(struct tracee_state *state, int64_t result);
/* Later stops see no call, and the kernel restarts none. */
void tracee_forget_call(struct tracee_state *state);
/* Have it make the call next, by `instruction`, or if that is 0 by the one that it is returning from. */
void tracee_aim_call(struct tracee_state *state, uint64_t instruction, const struct task_call *call);

#endif
