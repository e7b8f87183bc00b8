#include "symbols/dwarf-file.h"

#include <dwarf.h>

#include "symbols/elf-file.h"
#include "symbols/inflated.h"
#include "symbols/range-index.h"

#define UNIT_HEADER_MAX 64
#define LENGTH_SIZE_MAX 12

struct dwarf_file {
	Elf *elf;
	bool is_big_endian;
	Dwarf *dwarf;
	struct inflated *inflated;
	struct inflated_section *entries, *abbreviations, *lines; /* NULL: libdw sees all of it */
	Dwarf_Off units_end;                                      /* of those that libdw can read */
	Dwarf_Off tables_end;                                     /* the same for their abbreviations */

	bool has_read_listing;
	struct range_index listing; /* from .debug_aranges, to positions in `listed` */
	VECTOR(Dwarf_Off) listed;
};

static bool is_read(const char *section_name)
{
	static const char *const unused[] = { ".debug_loc",      ".debug_loclists",     ".debug_macro",
		                              ".debug_macinfo",  ".debug_names",        ".debug_pubnames",
		                              ".debug_pubtypes", ".debug_gnu_pubnames", ".debug_gnu_pubtypes" };
	for (size_t i = 0; i < ARRAY_LEN(unused); i++)
		if (!strcmp(section_name, unused[i]))
			return false;
	return true;
}

/* libdw inflates every compressed section as it starts, so none is left for it to find. */
static void take_sections(struct dwarf_file *file)
{
	VECTOR(struct inflated_section *) whole = { 0 };
	GElf_Shdr header;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
		const char *name = elf_file_section_name(file->elf, section, &header);
		if (!(header.sh_flags & SHF_COMPRESSED) || !slice_starts_with(slice_from(name), ".debug_"))
			continue;
		struct inflated_section *added = is_read(name) ? inflated_add(file->inflated, section) : NULL;
		if (!added) {
			header.sh_type = SHT_NOBITS;
			gelf_update_shdr(section, &header);
		} else if (!strcmp(name, ".debug_info")) {
			file->entries = added;
		} else if (!strcmp(name, ".debug_abbrev")) {
			file->abbreviations = added;
		} else if (!strcmp(name, ".debug_line")) {
			file->lines = added;
		} else {
			VECTOR_PUSH(whole, added);
		}
	}
	for (size_t i = 0; i < whole.count; i++)
		inflated_reach(whole.items[i], UINT64_MAX);
	mem_free(whole.items);
}

struct dwarf_file *dwarf_file_new(Elf *elf, bool may_cache)
{
	struct dwarf_file *file = mem_alloc(1, sizeof(*file));
	const char *identity = elf_getident(elf, NULL);
	file->elf = elf;
	file->is_big_endian = identity && identity[EI_DATA] == ELFDATA2MSB;
	file->inflated = inflated_new(elf, may_cache);
	take_sections(file);
	file->dwarf = dwarf_file_problem(file) ? NULL : dwarf_begin_elf(elf, DWARF_C_READ, NULL);
	return file;
}

void dwarf_file_free(struct dwarf_file *file)
{
	if (!file)
		return;
	dwarf_end(file->dwarf);
	inflated_free(file->inflated);
	range_index_release(&file->listing);
	mem_free(file->listed.items);
	mem_free(file);
}

Dwarf *dwarf_file_dwarf(const struct dwarf_file *file)
{
	return file->dwarf;
}

const char *dwarf_file_problem(const struct dwarf_file *file)
{
	return inflated_problem(file->inflated);
}

static struct slice take_bytes(struct slice *rest, uint64_t count)
{
	struct slice taken = slice_take(*rest, MIN_OF(count, rest->len));
	*rest = slice_skip(*rest, taken.len);
	return taken;
}

/* Zero at the end of the bytes. */
static uint64_t take_number(const struct dwarf_file *file, struct slice *rest, size_t size)
{
	struct slice bytes = take_bytes(rest, size);
	uint64_t number = 0;
	for (size_t i = 0; i < bytes.len; i++)
		number = number << 8 | (uint8_t)bytes.ptr[file->is_big_endian ? i : bytes.len - 1 - i];
	return number;
}

/* The length that a table starts with, whose form also gives the size of its offsets. */
static uint64_t take_length(const struct dwarf_file *file, struct slice *rest, size_t *offset_size)
{
	uint64_t length = take_number(file, rest, sizeof(uint32_t));
	*offset_size = length == UINT32_MAX ? sizeof(uint64_t) : sizeof(uint32_t);
	return length == UINT32_MAX ? take_number(file, rest, sizeof(uint64_t)) : length;
}

/* Zero at the end of the section. */
static uint64_t take_leb128(struct inflated_section *section, uint64_t *offset)
{
	uint64_t number = 0;
	for (unsigned shift = 0;; shift += 7) {
		struct slice ready = inflated_reach(section, *offset + 1);
		if (*offset >= ready.len)
			return 0;
		uint8_t byte = (uint8_t)ready.ptr[(*offset)++];
		number |= shift < 64 ? (uint64_t)(byte & 0x7f) << shift : 0;
		if (byte < 0x80)
			return number;
	}
}

/* A table of abbreviations states no length. Returns its end. */
static uint64_t reach_through_table(struct inflated_section *section, uint64_t offset)
{
	while (take_leb128(section, &offset)) { /* the code */
		take_leb128(section, &offset);  /* the tag */
		take_leb128(section, &offset);  /* whether it has children */
		for (uint64_t name = 1, form = 0; name || form;) {
			name = take_leb128(section, &offset);
			form = take_leb128(section, &offset);
			if (form == DW_FORM_implicit_const)
				take_leb128(section, &offset);
		}
	}
	return offset;
}

/* To find a unit, libdw reads the start of each one before it. */
static void need_units_through(struct dwarf_file *file, Dwarf_Off offset)
{
	if (offset < file->units_end || (!file->entries && !file->abbreviations))
		return;
	if (file->entries)
		inflated_reach(file->entries, offset);
	Dwarf_Off last_table = 0, table, next;
	for (; file->units_end <= offset; file->units_end = next) {
		if (file->entries)
			inflated_reach(file->entries, file->units_end + UNIT_HEADER_MAX);
		if (dwarf_next_unit(file->dwarf, file->units_end, &next, NULL, NULL, &table, NULL, NULL, NULL, NULL) ||
		    next <= file->units_end)
			break;
		last_table = MAX_OF(last_table, table);
	}
	if (file->entries)
		inflated_reach(file->entries, file->units_end);
	if (file->abbreviations && last_table >= file->tables_end)
		file->tables_end = reach_through_table(file->abbreviations, last_table);
}

void dwarf_file_need_units(struct dwarf_file *file)
{
	if (file->entries)
		inflated_reach(file->entries, UINT64_MAX);
	if (file->abbreviations)
		inflated_reach(file->abbreviations, UINT64_MAX);
	file->units_end = UINT64_MAX;
}

/* The other forms stay in their unit, or lead to dwz's file. */
void dwarf_file_need_target(struct dwarf_file *file, Dwarf_Attribute *reference)
{
	Dwarf_Half version;
	uint8_t address_size, offset_size;
	if (reference->form == DW_FORM_ref_sig8)
		dwarf_file_need_units(file);
	if (reference->form != DW_FORM_ref_addr || !file->entries || dwarf_cu_getdwarf(reference->cu) != file->dwarf ||
	    dwarf_cu_info(reference->cu, &version, NULL, NULL, NULL, NULL, &address_size, &offset_size) != 0)
		return;
	struct slice ready = inflated_reach(file->entries, 0);
	size_t place = (uintptr_t)reference->valp - (uintptr_t)ready.ptr;
	take_bytes(&ready, place);
	need_units_through(file, take_number(file, &ready, version == 2 ? address_size : offset_size));
}

void dwarf_file_need_lines(struct dwarf_file *file, Dwarf_Die *unit)
{
	Dwarf_Attribute attribute;
	Dwarf_Word offset;
	if (!file->lines || dwarf_formudata(dwarf_attr(unit, DW_AT_stmt_list, &attribute), &offset) != 0)
		return;
	struct slice rest = inflated_reach(file->lines, offset + LENGTH_SIZE_MAX);
	take_bytes(&rest, offset);
	inflated_reach(file->lines, offset + LENGTH_SIZE_MAX + take_length(file, &rest, &(size_t){ 0 }));
}

/* One unit's part of .debug_aranges: a header, and then pairs of an address and a length, aligned to their size. */
static void take_listed_ranges(struct dwarf_file *file, struct slice *section)
{
	const char *start = section->ptr;
	size_t offset_size;
	uint64_t length = take_length(file, section, &offset_size);
	struct slice rest = take_bytes(section, length);
	uint64_t version = take_number(file, &rest, sizeof(uint16_t)), unit = take_number(file, &rest, offset_size);
	size_t size = take_number(file, &rest, 1), segment_size = take_number(file, &rest, 1);
	if (version != 2 || (size != sizeof(uint32_t) && size != sizeof(uint64_t)) || segment_size)
		return;
	take_bytes(&rest, (size_t)(start - rest.ptr) % (2 * size));
	while (rest.len >= 2 * size) {
		uint64_t address = take_number(file, &rest, size), len = take_number(file, &rest, size);
		if (!dwarf_file_is_dropped(address))
			range_index_add(&file->listing, address, address + len, (uint32_t)file->listed.count);
	}
	VECTOR_PUSH(file->listed, unit);
}

/* libdw's own reader of this section visits every unit. */
static void read_listing(struct dwarf_file *file)
{
	GElf_Shdr header;
	const Elf_Data *data = elf_rawdata(elf_file_section_named(file->elf, ".debug_aranges", &header), NULL);
	file->has_read_listing = true;
	if (!data || !data->d_buf || header.sh_type == SHT_NOBITS)
		return;
	for (struct slice rest = { data->d_buf, data->d_size }; rest.len;)
		take_listed_ranges(file, &rest);
	range_index_sort(&file->listing);
}

bool dwarf_file_listed_unit(struct dwarf_file *file, uint64_t address, Dwarf_Die *unit)
{
	if (!file->has_read_listing)
		read_listing(file);
	const struct range *range = range_index_find(&file->listing, address);
	if (!range)
		return false;
	Dwarf_Off offset = file->listed.items[range->value], next;
	size_t header_size;
	need_units_through(file, offset);
	return dwarf_next_unit(file->dwarf, offset, &next, &header_size, NULL, NULL, NULL, NULL, NULL, NULL) == 0 &&
	       dwarf_offdie(file->dwarf, offset + header_size, unit);
}
