/* Where a release of CPython keeps what a stack is read from. */
#ifndef FG_MACHINE_RUNTIMES_PYTHON_LAYOUT_H
#define FG_MACHINE_RUNTIMES_PYTHON_LAYOUT_H

#include "machine/runtimes/runtime.h"

/* Each is an offset in the struct that its first word names. A C frame is what the interpreter keeps on the thread's
 * stack each time that it is entered. */
enum python_field {
	RUNTIME_INTERPRETERS,
	INTERPRETER_NEXT,
	INTERPRETER_THREADS,
	THREAD_NEXT,
	THREAD_POSIX_ID,
	THREAD_NATIVE_ID, /* from 3.11 */
	THREAD_FRAME,     /* but in 3.11 and 3.12 */
	THREAD_C_FRAME,   /* from 3.10 to 3.12 */
	C_FRAME_PREVIOUS,
	C_FRAME_FRAME,
	FRAME_PREVIOUS,
	FRAME_CODE,
	FRAME_INSTRUCTION,
	FRAME_ENTRY, /* in 3.11 whether it is the first of its C frame; later its owner */
	FRAME_COPY,  /* without the global lock: which copy of the bytecode it runs */
	CODE_NAME,
	CODE_FILE,
	CODE_FIRST_LINE,
	CODE_LINES,
	CODE_BYTECODE,
	CODE_COPIES,
	OBJECT_TYPE,
	TYPE_NAME,
	BYTES_SIZE,
	BYTES_DATA,
	TEXT_LENGTH,
	TEXT_STATE,
	TEXT_ASCII_DATA,
	PYTHON_FIELDS,
};

struct python_layout {
	unsigned minor; /* 0 until it is known */
	bool is_free_threaded;
	uint64_t runtime;
	uint32_t at[PYTHON_FIELDS];
};

/* False if the interpreter has yet to start, or if the instance now has a problem. */
bool python_layout_find(struct python_layout *layout, struct runtime_instance *instance);

#endif
