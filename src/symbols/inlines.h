/* The inlined calls and the source line at an address, from DWARF. A compilation unit is indexed when an address first
 * falls in it. */
#ifndef FG_SYMBOLS_INLINES_H
#define FG_SYMBOLS_INLINES_H

#include "symbols/dwarf-file.h"

struct inlines;

/* The texts last as long as the DWARF. */
struct source_line {
	const char *file;   /* NULL: unknown */
	const char *folder; /* where it was compiled, or NULL */
	uint32_t line;
};

/* `file` must outlive the result. `with_functions`, a function that is not inlined counts as the outermost call. */
struct inlines *inlines_new(struct dwarf_file *file, bool with_functions);
void inlines_free(struct inlines *inlines);

/* Calls are numbered from 1. These give the innermost at an address, and the one around another; 0 if there is none. */
uint32_t inlines_find(struct inlines *inlines, uint64_t address);
uint32_t inlines_outer(const struct inlines *inlines, uint32_t call);

/* The called function's linkage name, else its plain name, else NULL. It lasts as long as the DWARF. */
const char *inlines_name(struct inlines *inlines, uint32_t call);

/* Whether an address has fallen in a unit whose entries are in a .dwo file that could not be read. */
bool inlines_lack_split_unit(const struct inlines *inlines);

bool inlines_is_function(const struct inlines *inlines, uint32_t call);

/* That of the instruction, and the one on which an inlined call stands in its caller. */
struct source_line inlines_line_at(struct inlines *inlines, uint64_t address);
struct source_line inlines_line_of_call(struct inlines *inlines, uint64_t address, uint32_t call);

#endif
