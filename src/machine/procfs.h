/* What the system tells of its running processes. */
#ifndef FG_MACHINE_PROCFS_H
#define FG_MACHINE_PROCFS_H

#include <sys/types.h>

#include "base/buffer.h"
#include "symbols/binary.h"

/* A line of /proc/PID/maps. */
struct procfs_mapping {
	uint64_t start, end, file_offset, inode;
	bool is_writable, is_code;
	struct slice path;
};

/* Replace `text` with a file of /proc/PID/task/TID. Returns false if it cannot be read. */
bool procfs_read(pid_t pid, pid_t tid, const char *name, struct buffer *text);
bool procfs_parse_mapping(struct slice line, struct procfs_mapping *mapping);
/* Its path is kept in `room`. */
struct binary_key procfs_file_of(const struct procfs_mapping *mapping, struct buffer *room);

#endif
