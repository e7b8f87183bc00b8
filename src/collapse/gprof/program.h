/* What gmon.out leaves to the executable: its word size, byte order and functions. As in gprof, a function reaches to
 * the next one, whatever size its symbol states. */
#ifndef FG_COLLAPSE_GPROF_PROGRAM_H
#define FG_COLLAPSE_GPROF_PROGRAM_H

#include <gelf.h>

#include "base/diag.h"
#include "base/mem.h"

struct program_symbol {
	uint64_t start;
	const char *name;
	bool is_global, is_function;
};

struct program {
	Elf *elf;
	size_t pointer_size;
	bool is_big_endian, is_relocatable;
	bool is_profiled; /* it has a symbol that -pg brings in */
	bool uses_glibc_profiler;
	uint64_t etext; /* where the linker says that the code ends; 0: unknown */
	/* Sorted. The first, at 0, and the last, at the end of the code, are "[unknown]". */
	VECTOR(struct program_symbol) symbols;
};

/* `program` starts zeroed, and is released even after a failure. Returns -1 after reporting. */
int program_load(struct program *program, const char *path, struct diag *diag);
void program_release(struct program *program);

/* The position of the last symbol at or below the address. */
size_t program_find(const struct program *program, uint64_t address);

#endif
