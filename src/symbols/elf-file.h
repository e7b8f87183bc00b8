/* Opening ELF files, and telling them apart. */
#ifndef FG_SYMBOLS_ELF_FILE_H
#define FG_SYMBOLS_ELF_FILE_H

#include <gelf.h>

#include "base/buffer.h"
#include "symbols/build-id.h"

/* These give NULL for anything but ELF. The result is mapped and holds no descriptor; release it with elf_end. */
Elf *elf_file_open(const char *path);
Elf *elf_file_adopt(int fd); /* closes `fd` */

/* This process's vdso, in `*image`, which the caller frees after elf_end. */
Elf *elf_file_own_vdso(void **image);

/* The first section of that type, or NULL. */
Elf_Scn *elf_file_section_of_type(Elf *elf, uint32_t type);
/* Fills `header`. The name is "" if the section is damaged. */
const char *elf_file_section_name(Elf *elf, Elf_Scn *section, GElf_Shdr *header);

/* Fills `header`. NULL if there is none. */
Elf_Scn *elf_file_section_named(Elf *elf, const char *name, GElf_Shdr *header);

/* The address of a function or variable that the file exports, or that a static program has a symbol for; else 0. */
uint64_t elf_file_export(Elf *elf, const char *name);

/* False for NULL. */
bool elf_file_has_dwarf(Elf *elf);

struct build_id elf_file_build_id(Elf *elf);
/* That of the file to which dwz has moved part of its debug information. */
struct build_id elf_file_shared_id(Elf *elf);

/* The file `name` that perf has kept for that id in ~/.debug, or NULL. */
Elf *elf_file_from_perf_cache(struct build_id id, const char *name);
/* NULL unless the file has that id. */
Elf *elf_file_open_build(const char *path, struct build_id id);

#endif
