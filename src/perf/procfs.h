/* What the system tells of its running processes. */
#ifndef FG_PERF_PROCFS_H
#define FG_PERF_PROCFS_H

#include "perf/machine.h"

/* Tell the machine the process's threads and executable mappings. Returns false if the mappings cannot be read. */
bool procfs_describe(struct machine *machine, pid_t pid);

/* Returns how many bytes could be read. */
size_t procfs_read_memory(pid_t pid, uint64_t address, void *bytes, size_t size);

#endif
