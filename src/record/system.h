/* What /proc and /sys say about this system and its processes. */
#ifndef FG_RECORD_SYSTEM_H
#define FG_RECORD_SYSTEM_H

#include <sys/types.h>

#include "base/buffer.h"

/* Release with mem_free(list.items). */
struct id_list {
	int *items;
	size_t count, capacity;
};

struct cpu_times {
	uint64_t user_ns, kernel_ns;
};

/* The number in /proc/sys/kernel/NAME, or `fallback`. */
long system_setting(const char *name, long fallback);

/* These replace the list's contents. */
void system_online_cpus(struct id_list *cpus);
void system_processes(struct id_list *pids);
void system_threads(pid_t pid, struct id_list *tids);
/* The process and its descendants, parents first. */
void system_family(pid_t pid, struct id_list *family);

/* Of the process and the children that it has waited for. Leaves `times` alone if the process is gone. */
void system_cpu_times(pid_t pid, struct cpu_times *times);

#endif
