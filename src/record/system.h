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
void system_descriptors(struct id_list *fds); /* our own */
/* The processes, and after them their descendants, parents first. Ours and its own are left out of those. */
void system_family(const struct id_list *roots, struct id_list *family);

bool id_list_has(const struct id_list *list, int id);

/* Of the processes and the children that they have waited for. Leaves `times` alone if one is gone. */
void system_cpu_times(const struct id_list *pids, struct cpu_times *times);
/* Of the children that we have waited for, and theirs. */
struct cpu_times system_children_times(void);

/* As far as the hard limit allows. */
void system_raise_descriptor_limit(void);

#endif
