/* The inlined calls at an address, from DWARF. A compilation unit is indexed when an address first falls in it. */
#ifndef FG_SYMBOLS_INLINES_H
#define FG_SYMBOLS_INLINES_H

#include <elfutils/libdw.h>

struct inlines;

/* `dwarf` must outlive the result. */
struct inlines *inlines_new(Dwarf *dwarf);
void inlines_free(struct inlines *inlines);

/* Calls are numbered from 1. These give the innermost at an address, and the one around another; 0 if there is none. */
uint32_t inlines_find(struct inlines *inlines, uint64_t address);
uint32_t inlines_outer(const struct inlines *inlines, uint32_t call);

/* The called function's linkage name, else its plain name, else NULL. It lasts as long as the DWARF. */
const char *inlines_name(struct inlines *inlines, uint32_t call);

#endif
