/* Finding the table of functions that every Go program has for its own tracebacks, stripped or not. */
#ifndef FG_SYMBOLS_GO_MODULE_H
#define FG_SYMBOLS_GO_MODULE_H

#include <gelf.h>

#include "base/slice.h"

/* The first release of Go that has each layout. */
enum go_layout { GO_NONE, GO_UNKNOWN, GO_1_16, GO_1_18, GO_1_20 };

struct go_module {
	enum go_layout layout;
	struct slice table;
	uint64_t text;          /* the address that the table's functions count from */
	uint64_t function_data; /* and that their inlining trees do; 0 if it was not found */
};

/* Only 64-bit little-endian programs are read. */
struct go_module go_module_find(Elf *elf);

/* The file's bytes from an address to the end of its segment; empty if there are none. */
struct slice go_module_bytes_at(Elf *elf, uint64_t address);

#endif
