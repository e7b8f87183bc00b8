/* The functions in the symbol tables of an ELF file and its debug file. A zeroed table is empty. */
#ifndef FG_SYMBOLS_SYMTAB_H
#define FG_SYMBOLS_SYMTAB_H

#include <gelf.h>
#include <stdbool.h>

#include "symbols/range-index.h"

struct symtab {
	VECTOR(struct symtab_entry) entries;
	struct range_index index;
};

void symtab_release(struct symtab *table);

/* Add the file's SHT_SYMTAB or SHT_DYNSYM, and say whether it has one. The file must outlive the table. */
bool symtab_add(struct symtab *table, Elf *elf, uint32_t section_type);
/* Call this between adding and finding. It picks one name for each address. */
void symtab_sort(struct symtab *table);

/* The name as the file has it, or NULL. A symbol without a size reaches to the next or to the end of its section. */
const char *symtab_find(const struct symtab *table, uint64_t address, uint64_t *start);

/* Every entry, aliases included, by address. */
size_t symtab_count(const struct symtab *table);
size_t symtab_first_from(const struct symtab *table, uint64_t address);
const char *symtab_get(const struct symtab *table, size_t index, uint64_t *start);

#endif
