#include "symbols/inlines.h"

#include <dwarf.h>
#include <sys/stat.h>

#include "base/buffer.h"
#include "base/intmap.h"
#include "symbols/range-index.h"

/* As many as libdw follows from an entry to those that complete it. */
#define REFERENCES_MAX 17

struct unit {
	Dwarf_Die die;
	bool is_indexed, has_lines;
	struct range_index calls;
};

struct call {
	void *die; /* Dwarf_Die.addr */
	Dwarf_CU *unit;
	const char *name; /* NULL until it is asked for */
	uint32_t outer;
	bool is_function;
};

struct inlines {
	struct dwarf_file *file;
	bool with_functions, lacks_split_unit;
	VECTOR(struct unit) units;  /* those that were needed */
	struct intmap unit_numbers; /* from the address of a unit's entry to 1 + its position */
	bool has_unit_index;
	struct range_index unit_index;
	VECTOR(struct call) calls;
};

/* An entry that is yet to be visited, with its later siblings. */
struct visit {
	Dwarf_Die die;
	uint32_t call; /* the innermost around it */
};

static void add_ranges(struct range_index *index, Dwarf_Die *die, size_t value)
{
	Dwarf_Addr base, start, end;
	for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;)
		if (!dwarf_file_is_dropped(start))
			range_index_add(index, start, end, (uint32_t)value);
}

struct inlines *inlines_new(struct dwarf_file *file, bool with_functions)
{
	struct inlines *inlines = mem_alloc(1, sizeof(*inlines));
	inlines->file = file;
	inlines->with_functions = with_functions;
	return inlines;
}

static uint32_t position_of(struct inlines *inlines, Dwarf_Die die)
{
	uint32_t *number = intmap_put(&inlines->unit_numbers, (uintptr_t)die.addr);
	if (!*number) {
		VECTOR_PUSH(inlines->units, (struct unit){ .die = die });
		*number = (uint32_t)inlines->units.count;
	}
	return *number - 1;
}

static void index_units(struct inlines *inlines)
{
	inlines->has_unit_index = true;
	Dwarf_Die die;
	uint8_t type;
	dwarf_file_need_units(inlines->file);
	Dwarf *dwarf = dwarf_file_dwarf(inlines->file);
	for (Dwarf_CU *unit = NULL; dwarf_get_units(dwarf, unit, &unit, NULL, &type, &die, NULL) == 0;)
		if (type == DW_UT_compile || type == DW_UT_skeleton)
			add_ranges(&inlines->unit_index, &die, position_of(inlines, die));
	range_index_sort(&inlines->unit_index);
}

/* .debug_aranges saves reading the ranges of every unit, but clang writes none. */
static struct unit *unit_at(struct inlines *inlines, uint64_t address)
{
	if (!inlines->has_unit_index) {
		Dwarf_Die die;
		if (dwarf_file_listed_unit(inlines->file, address, &die)) {
			uint32_t position = position_of(inlines, die);
			return &inlines->units.items[position];
		}
		index_units(inlines);
	}
	const struct range *range = range_index_find(&inlines->unit_index, address);
	return range ? &inlines->units.items[range->value] : NULL;
}

void inlines_free(struct inlines *inlines)
{
	if (!inlines)
		return;
	for (size_t i = 0; i < inlines->units.count; i++)
		range_index_release(&inlines->units.items[i].calls);
	range_index_release(&inlines->unit_index);
	intmap_release(&inlines->unit_numbers);
	mem_free(inlines->units.items);
	mem_free(inlines->calls.items);
	mem_free(inlines);
}

/* An attribute of the entry or of one that completes it, which may be in another unit. */
static const char *string_of(struct inlines *inlines, Dwarf_Die die, unsigned name)
{
	Dwarf_Attribute attribute;
	for (int i = 0; i < REFERENCES_MAX; i++) {
		if (dwarf_attr(&die, name, &attribute))
			return dwarf_formstring(&attribute);
		if (!dwarf_attr(&die, DW_AT_abstract_origin, &attribute) &&
		    !dwarf_attr(&die, DW_AT_specification, &attribute))
			break;
		dwarf_file_need_target(inlines->file, &attribute);
		if (!dwarf_formref_die(&attribute, &die))
			break;
	}
	return NULL;
}

/* With -gsplit-dwarf the entries are in a .dwo file. libdw opens that itself, and would wait on a FIFO. */
static Dwarf_Die root_of(struct inlines *inlines, Dwarf_Die *unit)
{
	uint8_t type;
	if (dwarf_cu_info(unit->cu, NULL, &type, NULL, NULL, NULL, NULL, NULL) != 0 || type != DW_UT_skeleton)
		return *unit;
	Dwarf_Attribute attribute;
	const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
	const char *name = dwarf_formstring(dwarf_attr(unit, DW_AT_dwo_name, &attribute));
	if (!name)
		name = dwarf_formstring(dwarf_attr(unit, DW_AT_GNU_dwo_name, &attribute));
	if (!name)
		return *unit;
	CLEANUP(buffer_release) struct buffer path = { 0 };
	buffer_printf(&path, "%s/%s", folder && name[0] != '/' ? folder : "", name);
	struct stat status;
	Dwarf_Die split;
	if (stat(buffer_string(&path), &status) < 0 || !S_ISREG(status.st_mode) ||
	    dwarf_cu_info(unit->cu, NULL, NULL, NULL, &split, NULL, NULL, NULL) != 0 || !split.addr) {
		inlines->lacks_split_unit = true;
		return *unit;
	}
	return split;
}

bool inlines_lack_split_unit(const struct inlines *inlines)
{
	return inlines->lacks_split_unit;
}

static uint32_t add_call(struct inlines *inlines, struct unit *unit, Dwarf_Die *die, uint32_t outer, bool is_function)
{
	VECTOR_PUSH(inlines->calls, (struct call){ die->addr, die->cu, NULL, outer, is_function });
	add_ranges(&unit->calls, die, inlines->calls.count);
	return (uint32_t)inlines->calls.count;
}

/* Note the entry if it is an inlined call, set the call around its children, and say whether they may hold code. */
static bool enter(struct inlines *inlines, struct unit *unit, Dwarf_Die *die, uint32_t *call)
{
	Dwarf_Addr start;
	switch (dwarf_tag(die)) {
	case DW_TAG_inlined_subroutine:
		*call = add_call(inlines, unit, die, *call, false);
		return true;
	case DW_TAG_subprogram:
		*call = inlines->with_functions ? add_call(inlines, unit, die, 0, true) : 0;
		return dwarf_lowpc(die, &start) != 0 || !dwarf_file_is_dropped(start);
	case DW_TAG_compile_unit:
	case DW_TAG_namespace:
	case DW_TAG_module:
	case DW_TAG_lexical_block:
	case DW_TAG_try_block:
	case DW_TAG_catch_block:
	case DW_TAG_structure_type: /* lambdas, local classes and Rust's methods */
	case DW_TAG_class_type:
	case DW_TAG_union_type:
		return true;
	default:
		return false;
	}
}

static void index_unit(struct inlines *inlines, struct unit *unit)
{
	unit->is_indexed = true;
	VECTOR(struct visit) stack = { 0 };
	Dwarf_Die root = root_of(inlines, &unit->die), next;
	if (dwarf_child(&root, &next) == 0)
		VECTOR_PUSH(stack, (struct visit){ next, 0 });
	while (stack.count) {
		struct visit visit = stack.items[--stack.count];
		if (dwarf_siblingof(&visit.die, &next) == 0)
			VECTOR_PUSH(stack, (struct visit){ next, visit.call });
		if (enter(inlines, unit, &visit.die, &visit.call) && dwarf_child(&visit.die, &next) == 0)
			VECTOR_PUSH(stack, (struct visit){ next, visit.call });
	}
	mem_free(stack.items);
	range_index_sort(&unit->calls);
}

uint32_t inlines_find(struct inlines *inlines, uint64_t address)
{
	struct unit *unit = unit_at(inlines, address);
	if (!unit)
		return 0;
	if (!unit->is_indexed)
		index_unit(inlines, unit);
	const struct range *range = range_index_find(&unit->calls, address);
	return range ? range->value : 0;
}

uint32_t inlines_outer(const struct inlines *inlines, uint32_t call)
{
	return inlines->calls.items[call - 1].outer;
}

const char *inlines_name(struct inlines *inlines, uint32_t call)
{
	static const unsigned attributes[] = { DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name };
	struct call *entry = &inlines->calls.items[call - 1];
	Dwarf_Die die = { .addr = entry->die, .cu = entry->unit };
	for (size_t i = 0; i < ARRAY_LEN(attributes) && !entry->name; i++)
		entry->name = string_of(inlines, die, attributes[i]);
	return entry->name;
}

bool inlines_is_function(const struct inlines *inlines, uint32_t call)
{
	return inlines->calls.items[call - 1].is_function;
}

static struct unit *unit_with_lines_at(struct inlines *inlines, uint64_t address)
{
	struct unit *unit = unit_at(inlines, address);
	if (unit && !unit->has_lines) {
		dwarf_file_need_lines(inlines->file, &unit->die);
		unit->has_lines = true;
	}
	return unit;
}

struct source_line inlines_line_at(struct inlines *inlines, uint64_t address)
{
	struct unit *unit = unit_with_lines_at(inlines, address);
	Dwarf_Line *row = unit ? dwarf_getsrc_die(&unit->die, address) : NULL;
	int line;
	if (!row || dwarf_lineno(row, &line) != 0)
		return (struct source_line){ 0 };
	return (struct source_line){ dwarf_linesrc(row, NULL, NULL), string_of(inlines, unit->die, DW_AT_comp_dir),
		                     (uint32_t)MAX_OF(line, 0) };
}

struct source_line inlines_line_of_call(struct inlines *inlines, uint64_t address, uint32_t call)
{
	const struct call *entry = &inlines->calls.items[call - 1];
	Dwarf_Die die = { .addr = entry->die, .cu = entry->unit }, root;
	Dwarf_Attribute attribute;
	Dwarf_Word file, line;
	Dwarf_Files *files;
	struct unit *unit = unit_with_lines_at(inlines, address);
	if (!unit || dwarf_formudata(dwarf_attr(&die, DW_AT_call_file, &attribute), &file) != 0 ||
	    dwarf_formudata(dwarf_attr(&die, DW_AT_call_line, &attribute), &line) != 0 ||
	    !dwarf_diecu(&die, &root, NULL, NULL) ||
	    /* A .dwo file of clang's counts the files of the unit that stayed in the program. */
	    (dwarf_getsrcfiles(&root, &files, NULL) != 0 && dwarf_getsrcfiles(&unit->die, &files, NULL) != 0))
		return (struct source_line){ 0 };
	return (struct source_line){ dwarf_filesrc(files, file, NULL, NULL),
		                     string_of(inlines, unit->die, DW_AT_comp_dir), (uint32_t)line };
}
