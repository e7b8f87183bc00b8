/* CPython's three ways to pack a function's table of lines. */
#ifndef FG_MACHINE_RUNTIMES_PYTHON_LINES_H
#define FG_MACHINE_RUNTIMES_PYTHON_LINES_H

#include "base/slice.h"

struct python_lines {
	unsigned minor; /* of the release */
	struct slice table;
	uint32_t first_line;
};

/* The line of the instruction at this many bytes into the code, or 0 if it has none. */
uint32_t python_line_at(struct python_lines lines, uint64_t offset);

#endif
