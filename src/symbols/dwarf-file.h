/* The DWARF of one ELF file, for libdw, without what tells where variables are. Of the large sections, if they are
 * compressed, libdw sees only what has been asked for here: ask before calling it. */
#ifndef FG_SYMBOLS_DWARF_FILE_H
#define FG_SYMBOLS_DWARF_FILE_H

#include <elfutils/libdw.h>
#include <stdbool.h>

struct dwarf_file;

/* `elf` must outlive the result, and its debug sections serve nothing else. Never NULL. */
struct dwarf_file *dwarf_file_new(Elf *elf, bool may_cache);
void dwarf_file_free(struct dwarf_file *file);

/* NULL if there is none, or it cannot be read. */
Dwarf *dwarf_file_dwarf(const struct dwarf_file *file);
/* Why its sections cannot be inflated, or NULL. Asking for more of them may set it. */
const char *dwarf_file_problem(const struct dwarf_file *file);

/* The first entry of the unit that .debug_aranges gives for an address, if any. This asks for the unit's entries. */
bool dwarf_file_listed_unit(struct dwarf_file *file, uint64_t address, Dwarf_Die *unit);

/* Ask for the entries of all units; for the one that an attribute refers to; and for a unit's lines and files. */
void dwarf_file_need_units(struct dwarf_file *file);
void dwarf_file_need_target(struct dwarf_file *file, Dwarf_Attribute *reference);
void dwarf_file_need_lines(struct dwarf_file *file, Dwarf_Die *unit);

/* Linkers put the code that they drop at address 0 or 1, or at the very top. */
static inline bool dwarf_file_is_dropped(Dwarf_Addr start)
{
	return start <= 1 || start >= UINT64_MAX - 1;
}

#endif
