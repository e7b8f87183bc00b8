#ifndef FG_SYMBOLS_SYMBOL_H
#define FG_SYMBOLS_SYMBOL_H

#include "base/slice.h"

/* One function at an address. */
struct symbol {
	struct slice name; /* demangled, without arguments, as perf prints it */
	uint64_t offset;   /* of the address in the enclosing ELF symbol */
	bool is_inlined;
	struct slice file; /* empty unless lines are asked for and known */
	uint32_t line;     /* a caller's is that of its call */
};

#endif
