/* The stubs through which x86-64 and aarch64 code calls other files. Linkers lay them out in many ways, so a stub is
 * known by the slot that it jumps through, not by its position. */
#ifndef FG_SYMBOLS_PLT_H
#define FG_SYMBOLS_PLT_H

#include "symbols/symtab.h"

/* The name, as the file has it, of the function that the stub at the address leads to; or NULL. */
const char *plt_find(Elf *elf, const struct symtab *symbols, uint64_t address, uint64_t *start);

#endif
