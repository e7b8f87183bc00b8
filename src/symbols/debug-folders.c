#include "symbols/debug-folders.h"

#include <ftw.h>

#include "symbols/elf-file.h"

#define OPEN_FOLDERS_MAX 16

/* Numbers among `files`, plus one. */
struct kept_build {
	uint32_t with_code, with_dwarf, with_symbols;
};

static struct debug_folders *walked; /* nftw passes no context */

void debug_folders_release(struct debug_folders *folders)
{
	strtab_release(&folders->builds);
	strtab_release(&folders->files);
	mem_free(folders->by_build.items);
}

/* With the zeros that pad it, as build_id_equal compares. */
static struct slice key_of(const struct build_id *id)
{
	return (struct slice){ (const char *)id->bytes, BUILD_ID_MAX };
}

static bool has_code(Elf *elf)
{
	GElf_Shdr header;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, &header) && header.sh_flags & SHF_EXECINSTR)
			return header.sh_type != SHT_NOBITS;
	return !elf_nextscn(elf, NULL);
}

static int note_file(const char *path, const struct stat *status, int type, struct FTW *place)
{
	(void)status, (void)place;
	Elf *elf = type == FTW_F ? elf_file_open(path) : NULL;
	struct build_id id = elf ? elf_file_build_id(elf) : (struct build_id){ 0 };
	if (id.len) {
		uint32_t number = strtab_intern(&walked->builds, key_of(&id));
		if (number == walked->by_build.count)
			VECTOR_PUSH(walked->by_build, (struct kept_build){ 0 });
		struct kept_build *build = &walked->by_build.items[number];
		uint32_t file = 1 + strtab_intern(&walked->files, slice_from(path));
		if (!build->with_code && has_code(elf))
			build->with_code = file;
		if (!build->with_dwarf && elf_file_has_dwarf(elf))
			build->with_dwarf = file;
		if (!build->with_symbols && elf_file_section_of_type(elf, SHT_SYMTAB))
			build->with_symbols = file;
	}
	elf_end(elf);
	return 0;
}

static struct kept_build build_of(struct debug_folders *folders, struct build_id id)
{
	if (!id.len)
		return (struct kept_build){ 0 };
	walked = folders;
	for (size_t i = 0; !folders->are_walked && i < folders->paths.count; i++)
		nftw(folders->paths.items[i], note_file, OPEN_FOLDERS_MAX, 0);
	folders->are_walked = true;
	id = build_id_from(id.bytes, id.len);
	uint32_t number = strtab_find(&folders->builds, key_of(&id));
	return number < folders->by_build.count ? folders->by_build.items[number] : (struct kept_build){ 0 };
}

Elf *debug_folders_open_program(struct debug_folders *folders, struct build_id id)
{
	uint32_t file = build_of(folders, id).with_code;
	return file ? elf_file_open_build(strtab_get(&folders->files, file - 1).ptr, id) : NULL;
}

const char *debug_folders_find_names(struct debug_folders *folders, struct build_id id)
{
	struct kept_build build = build_of(folders, id);
	uint32_t file = build.with_dwarf ? build.with_dwarf : build.with_symbols;
	return file ? strtab_get(&folders->files, file - 1).ptr : NULL;
}
