#include "base/demangle.h"
#include "symbols/binary-private.h"
#include "symbols/plt.h"

void binary_names_release(struct binary_names *names)
{
	symtab_release(&names->symbols);
	inlines_free(names->inlines);
	intmap_release(&names->demangled);
}

static void load_symbols(struct binary *binary)
{
	struct symtab *symbols = &binary->names.symbols;
	/* A file that `strip -x` has been over still has a table, but without its static functions. */
	Elf *separate = debug_file_separate(&binary->debug);
	if (!separate || !symtab_add(symbols, separate, SHT_SYMTAB)) {
		symtab_add(symbols, binary->elf, SHT_SYMTAB);
		symtab_add(symbols, binary->elf, SHT_DYNSYM);
	}
	symtab_sort(symbols);
}

static void load_inlines(struct binary *binary)
{
	Dwarf *dwarf = debug_file_dwarf(&binary->debug);
	if (binary->debug.lacks_shared)
		diag_warn(binary->set->diag,
		          "%s: the file that dwz split from its debug information is missing; its inlined functions "
		          "are not shown",
		          binary->key.path);
	else if (dwarf)
		binary->names.inlines = inlines_new(dwarf);
}

static struct slice printed_name(struct binary *binary, const char *name, const char *suffix)
{
	struct binary_set *set = binary->set;
	uint32_t *number = intmap_put(&binary->names.demangled, (uint64_t)(uintptr_t)name << 1 | (suffix[0] != '\0'));
	if (!*number) {
		set->scratch.len = 0;
		demangle(&set->scratch, name);
		buffer_add_string(&set->scratch, suffix);
		*number = 1 + strtab_intern(&set->names, buffer_slice(&set->scratch));
	}
	return strtab_get(&set->names, *number - 1);
}

static void add_inlined(struct binary *binary, uint64_t address, uint64_t offset)
{
	struct inlines *inlines = binary->names.inlines;
	for (uint32_t call = inlines_find(inlines, address); call; call = inlines_outer(inlines, call)) {
		const char *name = inlines_name(inlines, call);
		if (name && name[0])
			VECTOR_PUSH(binary->set->answer,
			            (struct symbol){ printed_name(binary, name, ""), offset, true });
	}
}

size_t binary_symbols(struct binary *binary, uint64_t address, const struct symbol **symbols)
{
	struct binary_set *set = binary->set;
	struct binary_names *names = &binary->names;
	*symbols = NULL;
	if (!binary_elf(binary))
		return 0;
	if (!names->is_loaded) {
		names->is_loaded = true;
		load_symbols(binary);
		if (set->inlined_frames)
			load_inlines(binary);
	}

	uint64_t start;
	const char *name = symtab_find(&names->symbols, address, &start), *suffix = "";
	if (!name) {
		name = plt_find(binary->elf, &names->symbols, address, &start);
		suffix = "@plt";
	}
	if (!name)
		return 0;
	set->answer.count = 0;
	if (names->inlines)
		add_inlined(binary, address, address - start);
	VECTOR_PUSH(set->answer, (struct symbol){ printed_name(binary, name, suffix), address - start, false });
	*symbols = set->answer.items;
	return set->answer.count;
}
