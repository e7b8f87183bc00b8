/* Go's own table of functions: names, lines, inlined calls and frame sizes. No byte outside the file is read, whatever
 * the table claims. */
#ifndef FG_SYMBOLS_GO_TABLE_H
#define FG_SYMBOLS_GO_TABLE_H

#include "base/mem.h"
#include "symbols/go-module.h"
#include "symbols/symbol.h"

struct go_table {
	Elf *elf;
	struct go_module module;
	struct slice names, units, files, values, functions;
	uint64_t count;
	unsigned instruction_size;
};

/* What a function is doing with its stack at one address. */
struct go_frame {
	struct slice function;
	uint32_t size;       /* below the return address */
	bool switches_stack; /* at some point, after which `size` says nothing */
};

typedef VECTOR(struct symbol) symbol_list;

/* The layout of its module is GO_NONE or GO_UNKNOWN if it knows no address. The file must outlive it. */
struct go_table go_table_open(Elf *elf);

bool go_table_frame(const struct go_table *table, uint64_t address, struct go_frame *frame);
/* Append the functions at the address, innermost first, each with its line. False if it has none. */
bool go_table_symbols(const struct go_table *table, uint64_t address, symbol_list *symbols);

#endif
