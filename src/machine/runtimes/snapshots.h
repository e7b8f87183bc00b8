/* The sampler's side of the runtimes: what must be read of a process at the very moment of a sample. It knows nothing
 * of the machine, so it can serve in another thread or process. */
#ifndef FG_MACHINE_RUNTIMES_SNAPSHOTS_H
#define FG_MACHINE_RUNTIMES_SNAPSHOTS_H

#include "machine/runtimes/runtime.h"

/* A snapshot is this, the bits of runtime_sample's `changes`, and parts. */
struct snapshot_head {
	uint32_t changes_size;
	bool may_be_later;
};

struct snapshot_part {
	uint32_t size; /* of the bytes that follow */
	uint8_t runtime;
	bool is_problem;
};

/* What is known of a thread since its sample. */
enum snapshot_timing {
	SNAPSHOT_STOPPED, /* it has not run */
	SNAPSHOT_EXACT,   /* it may have, and the sample is of that one moment */
	SNAPSHOT_OF_WORK, /* it may have, and any moment of its CPU time would do */
};

struct snapshots;

struct snapshots *snapshots_new(void);
void snapshots_free(struct snapshots *snapshots);

/* The process has ended, or runs another program. */
void snapshots_forget(struct snapshots *snapshots, pid_t pid);
/* It has mapped more code, which is looked at when it is next sampled. */
void snapshots_note_change(struct snapshots *snapshots, pid_t pid);
/* The same, for a caller that has the lines of /proc/PID/maps. */
void snapshots_map_lines(struct snapshots *snapshots, pid_t pid, struct slice maps);

/* Append a snapshot, if the process has a runtime that needs one. */
void snapshots_take(struct snapshots *snapshots, const struct runtime_moment *moment, enum snapshot_timing timing,
                    struct buffer *snapshot);

#endif
