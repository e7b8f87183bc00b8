/* The kernel's tracepoints, by perf's names for them: SYSTEM:EVENT. */
#ifndef FG_RECORD_PERF_TRACEPOINTS_H
#define FG_RECORD_PERF_TRACEPOINTS_H

#include "base/diag.h"
#include "base/slice.h"

/* Whether it has that form. */
bool tracepoint_is_name(struct slice name);
/* Returns -1 after reporting. */
int tracepoint_find(const char *name, uint64_t *id, struct diag *diag);

#endif
