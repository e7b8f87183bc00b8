/* Decides which errands there are, and who runs them. */
#ifndef FG_RECORD_PTRACE_TIMERS_H
#define FG_RECORD_PTRACE_TIMERS_H

#include "record/ptrace/state.h"

enum host_kind { HOST_SOUND_SLEEPER, HOST_RUNNING, HOST_LATELY_RUN, HOST_ANY };

bool timers_are_possible(void);
void timers_give(struct tracer *tracer, struct traced_thread *thread);
void timers_take_back(struct traced_thread *thread);
/* So that no sleeper is woken for a timer that it will never need. */
void timers_cancel_giving(struct traced_process *process);
void timers_poll_instead(struct tracer *tracer, struct traced_thread *thread);
/* Interrupt a thread of that kind in each process whose errands are urgent and have nobody to run them. */
void timers_call_hosts(struct tracer *tracer, enum host_kind kind);
/* Whether the signal is from one of our timers, even of an earlier recording. */
bool timers_sent(const siginfo_t *info);
/* The call for an errand, which may point to `words` at `address`. Returns false if it is no longer needed. */
#define ERRAND_WORDS 4
bool timers_prepare(struct tracer *tracer, const struct errand *errand, uint64_t address, uint64_t words[ERRAND_WORDS],
                    struct task_call *call);
/* `words` are as the call left them, or NULL if it failed or cannot be made. */
void timers_conclude(struct tracer *tracer, struct traced_process *process, const struct errand *errand,
                     const uint64_t *words);

#endif
