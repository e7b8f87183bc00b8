/* What to tell a user whom the kernel allows less than was asked for. */
#ifndef FG_RECORD_PERF_ADVICE_H
#define FG_RECORD_PERF_ADVICE_H

#include "base/diag.h"
#include "record/system.h"

enum perf_need { PERF_NEED_ANY, PERF_NEED_KERNEL, PERF_NEED_WAITS, PERF_NEED_SYSTEM };

/* Whether perf_event_open's errno means "not for you", as opposed to a fault in what was asked. */
bool perf_error_is_refusal(int error);

/* Append why `need` was refused with `error`, and what would allow it. */
void perf_advise(struct buffer *refusal, enum perf_need need, int error);
void perf_advise_on_process(struct buffer *refusal, pid_t pid);

/* Say how much CPU time a recording of user code alone has left out, if that is notable. */
void perf_advise_on_kernel_time(struct cpu_times spent, struct diag *diag);

#endif
