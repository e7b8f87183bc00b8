#include "symbols/go-module.h"

#include <endian.h>

#include "symbols/elf-file.h"

#define WORD sizeof(uint64_t)
#define HEADER_SIZE (9 * WORD)
#define HEADER_TEXT (3 * WORD)

/* Words of the runtime's moduledata, which starts with the address of the table and then that of its names. */
enum { MODULE_NAMES = 1, MODULE_TEXT = 22, MODULE_FUNCTION_DATA_1_18 = 38, MODULE_FUNCTION_DATA_1_20 = 40 };

static uint64_t word_of(struct slice bytes, size_t offset)
{
	uint64_t word = 0;
	if (bytes.len >= WORD && offset <= bytes.len - WORD)
		memcpy(&word, bytes.ptr + offset, WORD);
	return le64toh(word);
}

struct slice go_module_bytes_at(Elf *elf, uint64_t address)
{
	struct slice file = { 0 };
	file.ptr = elf_rawfile(elf, &file.len);
	GElf_Phdr segment;
	for (int i = 0; file.ptr && gelf_getphdr(elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz &&
		    segment.p_offset <= file.len && segment.p_filesz <= file.len - segment.p_offset)
			return slice_skip((struct slice){ file.ptr + segment.p_offset, segment.p_filesz },
			                  address - segment.p_vaddr);
	return slice_from("");
}

static struct slice bytes_of(Elf *elf, const GElf_Shdr *header)
{
	struct slice bytes = header->sh_type == SHT_NOBITS ? slice_from("") : go_module_bytes_at(elf, header->sh_addr);
	return slice_take(bytes, MIN_OF(bytes.len, header->sh_size));
}

static struct slice section_called(Elf *elf, const char *name, uint64_t *address)
{
	GElf_Shdr header;
	bool is_there = elf_file_section_named(elf, name, &header);
	*address = header.sh_addr;
	return is_there ? bytes_of(elf, &header) : slice_from("");
}

/* Some linkers leave the pointers of a position-independent program only in its relocations. */
static struct slice relocations_of(Elf *elf)
{
	struct slice relocations = section_called(elf, ".rela.dyn", &(uint64_t){ 0 });
	return relocations.len ? relocations : section_called(elf, ".rela", &(uint64_t){ 0 });
}

/* As it is in a program that was loaded where it was linked. */
static uint64_t pointer_at(Elf *elf, uint64_t address)
{
	uint64_t pointer = word_of(go_module_bytes_at(elf, address), 0);
	struct slice relocations = pointer ? slice_from("") : relocations_of(elf);
	for (size_t at = 0; at < relocations.len; at += sizeof(Elf64_Rela))
		if (word_of(relocations, at) == address)
			return word_of(relocations, at + offsetof(Elf64_Rela, r_addend));
	return pointer;
}

/* A magic number, two zeros, the size of an instruction and that of a pointer. */
static enum go_layout layout_of(struct slice table)
{
	uint64_t start = word_of(table, 0);
	if (table.len < HEADER_SIZE || (start & UINT64_C(0xfffaffffffffff00)) != UINT64_C(0x08000000ffffff00))
		return GO_UNKNOWN;
	switch (start & 0xff) {
	case 0xfa:
		return GO_1_16;
	case 0xf0:
		return GO_1_18;
	case 0xf1:
		return GO_1_20;
	default:
		return GO_UNKNOWN;
	}
}

/* A C linker merges the table of a position-independent program into another section. */
static struct slice find_table(Elf *elf, uint64_t *address)
{
	struct slice table = section_called(elf, ".gopclntab", address);
	if (!table.len)
		table = section_called(elf, ".data.rel.ro.gopclntab", address);
	if (table.len)
		return table;
	for (table = section_called(elf, ".data.rel.ro", address); table.len >= HEADER_SIZE;
	     table = slice_skip(table, WORD), *address += WORD)
		if (layout_of(table) != GO_UNKNOWN)
			break;
	return table;
}

static bool is_module(Elf *elf, uint64_t candidate, uint64_t names)
{
	return pointer_at(elf, candidate + MODULE_NAMES * WORD) == names;
}

static uint64_t find_module(Elf *elf, uint64_t table, uint64_t names)
{
	static const char *const sections[] = { ".go.module", ".noptrdata" };
	for (size_t i = 0; i < ARRAY_LEN(sections); i++) {
		uint64_t address;
		struct slice data = section_called(elf, sections[i], &address);
		for (size_t at = 0; at < data.len; at += WORD)
			if (word_of(data, at) == table && is_module(elf, address + at, names))
				return address + at;
	}
	struct slice relocations = relocations_of(elf);
	for (size_t at = 0; at < relocations.len; at += sizeof(Elf64_Rela))
		if (word_of(relocations, at + offsetof(Elf64_Rela, r_addend)) == table &&
		    is_module(elf, word_of(relocations, at), names))
			return word_of(relocations, at);
	return 0;
}

struct go_module go_module_find(Elf *elf)
{
	GElf_Shdr header;
	if (!elf_file_section_named(elf, ".go.buildinfo", &header) &&
	    !elf_file_section_named(elf, ".gopclntab", &header))
		return (struct go_module){ .layout = GO_NONE };
	uint64_t address;
	struct go_module module = { .table = find_table(elf, &address) };
	module.layout = layout_of(module.table);
	if (module.layout < GO_1_18)
		return module;
	uint64_t data = find_module(elf, address, address + word_of(module.table, HEADER_TEXT + WORD));
	size_t function_data = module.layout == GO_1_18 ? MODULE_FUNCTION_DATA_1_18 : MODULE_FUNCTION_DATA_1_20;
	module.text = data ? pointer_at(elf, data + MODULE_TEXT * WORD) : word_of(module.table, HEADER_TEXT);
	module.function_data = data ? pointer_at(elf, data + function_data * WORD) : 0;
	if (!module.text)
		module.layout = GO_UNKNOWN;
	return module;
}
