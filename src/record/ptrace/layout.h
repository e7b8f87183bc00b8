/* What a traced process has mapped. Nothing tells a tracer of mmap, so each stack is checked against what was read. */
#ifndef FG_RECORD_PTRACE_LAYOUT_H
#define FG_RECORD_PTRACE_LAYOUT_H

#include <sys/types.h>

#include "base/buffer.h"

struct extent {
	uint64_t start, end;
};

struct loaded_file {
	struct extent code;
	uint64_t header;      /* where the first page of its file is mapped, or 0 */
	uint64_t header_hash; /* tells it from another file that takes its place */
};

/* A zeroed layout is empty. */
struct layout {
	VECTOR(struct extent) writable; /* both are sorted */
	VECTOR(struct loaded_file) modules;
	struct extent main_stack;
	uint64_t fingerprint; /* of the modules */
	bool is_settled;      /* two readings agreed, so that no change fell within the last */
	uint64_t due_ns;      /* when to read it again in any case */
};

void layout_release(struct layout *layout);

/* Read it through one of the process's threads. Returns whether the code has changed; `code_lines` then has its lines
 * from /proc/PID/maps. */
bool layout_read(struct layout *layout, pid_t tid, struct buffer *code_lines);

/* Empty if none is known there. */
struct extent layout_writable_at(const struct layout *layout, uint64_t address);

/* Whether the pc is in known code, and all code that it or a word of the stack points into is still the same. */
bool layout_is_current(const struct layout *layout, pid_t tid, uint64_t pc, struct slice stack);

static inline bool extent_holds(struct extent extent, uint64_t address)
{
	return address >= extent.start && address < extent.end;
}

#endif
