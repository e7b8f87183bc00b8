/* What the system tells of its running processes. */
#ifndef FG_MACHINE_PROCFS_H
#define FG_MACHINE_PROCFS_H

#include "machine/machine.h"

/* A line of /proc/PID/maps. */
struct procfs_mapping {
	uint64_t start, end, file_offset, inode;
	bool is_writable, is_code;
	struct slice path;
};

/* Replace `text` with a file of /proc/PID/task/TID. Returns false if it cannot be read. */
bool procfs_read(pid_t pid, pid_t tid, const char *name, struct buffer *text);
bool procfs_parse_mapping(struct slice line, struct procfs_mapping *mapping);

/* Tell the machine the executable mappings among the lines of `maps`. */
void procfs_describe_code(struct machine *machine, pid_t pid, struct slice maps);
/* Tell it the process's threads and executable mappings. Returns false if the mappings cannot be read. */
bool procfs_describe(struct machine *machine, pid_t pid);

#endif
