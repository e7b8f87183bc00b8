/* Reading a thread's Python frames from its process. */
#ifndef FG_MACHINE_RUNTIMES_PYTHON_SNAPSHOT_H
#define FG_MACHINE_RUNTIMES_PYTHON_SNAPSHOT_H

#include "base/intmap.h"
#include "machine/runtimes/python/layout.h"

/* A snapshot is one of these for each frame, innermost first, each followed by its name and its file. */
struct python_frame {
	uint64_t anchor;  /* an address in the native frame that runs it; 0 in 3.9 */
	uint32_t same_as; /* if set, it has the name and line of the frame of this number, from 1, as in a recursion */
	uint32_t line;
	uint16_t name_len, file_len;
};

typedef VECTOR(struct raw_frame) raw_frame_list;

/* It starts zeroed. */
struct python_reader {
	struct python_layout layout;
	uint64_t code_type;
	VECTOR(struct python_thread) threads;
	struct intmap by_tid; /* to the index, plus one */
	raw_frame_list frames, again;
	struct remote_trail chain_trail, code_trail;
	struct buffer table;
};

void python_reader_release(struct python_reader *reader);

/* Appends nothing unless the thread has frames, and they stood still while they were read. */
void python_snap(struct python_reader *reader, struct runtime_instance *instance, const struct runtime_moment *moment,
                 struct buffer *snapshot);

#endif
