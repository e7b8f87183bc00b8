#include <unistd.h>

#include "base/demangle.h"
#include "symbols/binary-private.h"
#include "symbols/mini-debug.h"
#include "symbols/plt.h"

#define BINARY_PAGE_SIZE 4096
#define ANY_PLACE BINARY_PAGE_SIZE
#define SEVERAL UINT32_MAX

void binary_names_release(struct binary_names *names)
{
	symtab_release(&names->symbols);
	inlines_free(names->inlines);
	elf_end(names->mini_debug);
	buffer_release(&names->mini_debug_image);
	intmap_release(&names->demangled);
	intmap_release(&names->files);
	intmap_release(&names->by_name);
}

static bool add_mini_debug(struct binary *binary)
{
	struct binary_names *names = &binary->names;
	const char *problem = NULL;
	if (!names->mini_debug_image.len)
		names->mini_debug = mini_debug_open(binary->elf, &names->mini_debug_image, &problem);
	if (problem)
		diag_warn(binary->set->diag, "%s: cannot read its MiniDebugInfo: %s", binary->key.path, problem);
	return symtab_add(&names->symbols, names->mini_debug, SHT_SYMTAB);
}

static void load_symbols(struct binary *binary)
{
	struct binary_names *names = &binary->names;
	symtab_release(&names->symbols);
	intmap_release(&names->by_name);
	/* A file that `strip -x` has been over still has a table, but without its static functions. */
	names->has_all_symbols =
		symtab_add(&names->symbols, debug_file_separate(binary_debug_file(binary, false)), SHT_SYMTAB);
	if (!names->has_all_symbols) {
		names->has_all_symbols = symtab_add(&names->symbols, binary->elf, SHT_SYMTAB) || add_mini_debug(binary);
		symtab_add(&names->symbols, binary->elf, SHT_DYNSYM);
	}
	symtab_sort(&names->symbols);
}

/* Warns, and goes without the DWARF from now on, if it cannot be used. */
static bool give_up_dwarf(struct binary *binary)
{
	const char *problem = debug_file_problem(binary_debug_file(binary, false));
	if (!problem)
		return false;
	diag_warn(binary->set->diag, "%s: %s; its inlined functions and lines are not shown", binary->key.path,
	          problem);
	inlines_free(binary->names.inlines);
	binary->names.inlines = NULL;
	return true;
}

static void load_inlines(struct binary *binary)
{
	struct dwarf_file *dwarf = debug_file_dwarf(binary_debug_file(binary, true));
	binary->names.has_sought_inlines = true;
	if (!give_up_dwarf(binary) && dwarf)
		binary->names.inlines = inlines_new(dwarf, binary->set->opts.full_names);
}

static COLD void report_split_units(struct binary *binary)
{
	CLEANUP(buffer_release) struct buffer package = { 0 };
	buffer_printf(&package, "%s.dwp", binary->key.path);
	binary->names.has_told_of_split_units = true;
	diag_warn(binary->set->diag, "%s: %s; inlined functions are not shown, and their lines count as their callers'",
	          binary->key.path,
	          access(buffer_string(&package), F_OK) == 0
	                  ? "libdw cannot read its .dwp file, so keep the .dwo files or build without -gsplit-dwarf"
	                  : "the .dwo files that hold its debug information are missing");
}

static struct slice printed_name(struct binary *binary, const char *name, const char *suffix)
{
	struct binary_set *set = binary->set;
	uint32_t *number = intmap_put(&binary->names.demangled, (uint64_t)(uintptr_t)name << 1 | (suffix[0] != '\0'));
	if (!*number) {
		set->scratch.len = 0;
		if (!set->opts.full_names || !demangle_with_parameters(&set->scratch, slice_from(name)))
			demangle(&set->scratch, name);
		buffer_add_string(&set->scratch, suffix);
		*number = 1 + strtab_intern(&set->names, buffer_slice(&set->scratch));
	}
	return strtab_get(&set->names, *number - 1);
}

/* A relative folder is one that the build has made up, and the file's path starts with it already. */
static void set_line(struct binary *binary, struct symbol *symbol, struct source_line source)
{
	struct binary_set *set = binary->set;
	if (!source.file)
		return;
	uint32_t *number = intmap_put(&binary->names.files, (uintptr_t)source.file);
	if (!*number) {
		set->scratch.len = 0;
		if (source.file[0] != '/' && source.folder && source.folder[0] == '/')
			buffer_printf(&set->scratch, "%s/", source.folder);
		struct slice file = slice_from(source.file);
		while (set->scratch.len && slice_eat(&file, "./"))
			continue;
		buffer_add(&set->scratch, file);
		*number = 1 + strtab_intern(&set->names, buffer_slice(&set->scratch));
	}
	symbol->file = strtab_get(&set->names, *number - 1);
	symbol->line = source.line;
}

/* Add the inlined functions to the answer, and complete the one that holds them. */
static void add_from_dwarf(struct binary *binary, uint64_t address, struct symbol *outermost, bool is_mangled)
{
	const struct binary_opts *opts = &binary->set->opts;
	struct inlines *inlines = binary->names.inlines;
	struct symbol plain = *outermost;
	struct source_line source = opts->lines ? inlines_line_at(inlines, address) : (struct source_line){ 0 };
	for (uint32_t call = inlines_find(inlines, address); call; call = inlines_outer(inlines, call)) {
		const char *name = inlines_name(inlines, call);
		bool has_name = name && name[0];
		if (inlines_is_function(inlines, call)) {
			if (has_name && (!is_mangled || slice_starts_with(slice_from(name), "_Z")))
				outermost->name = printed_name(binary, name, "");
			break;
		}
		if (has_name && opts->inlined_frames) {
			struct symbol inlined = { printed_name(binary, name, ""), outermost->offset,
				                  .is_inlined = true };
			set_line(binary, &inlined, source);
			VECTOR_PUSH(binary->set->answer, inlined);
		}
		if (opts->lines)
			source = inlines_line_of_call(inlines, address, call);
	}
	set_line(binary, outermost, source);
	if (unlikely(inlines_lack_split_unit(inlines)) && !binary->names.has_told_of_split_units)
		report_split_units(binary);
	if (give_up_dwarf(binary)) {
		binary->set->answer.count = 0;
		*outermost = plain;
	}
}

static bool load_names(struct binary *binary, bool waits)
{
	if (!binary_any_elf(binary))
		return false;
	binary_debug_file(binary, waits);
	if (!binary->names.has_symbols)
		load_symbols(binary);
	return binary->names.has_symbols = true;
}

struct slice binary_raw_name(struct binary *binary, uint64_t address)
{
	const char *name =
		load_names(binary, false) ? symtab_find(&binary->names.symbols, address, &(uint64_t){ 0 }) : NULL;
	return slice_from(name ? name : "");
}

/* Go's table outranks DWARF: it is there when that is not, and has the names that Go's own tools print. */
static size_t ask_go_table(struct binary *binary, uint64_t address)
{
	const struct binary_opts *opts = &binary->set->opts;
	symbol_list *answer = &binary->set->answer;
	answer->count = 0;
	if (!go_table_symbols(binary_go_table(binary), address, answer))
		return 0;
	if (!opts->inlined_frames) {
		answer->items[0] = answer->items[answer->count - 1];
		answer->count = 1;
	}
	for (size_t i = 0; i < answer->count && !opts->lines; i++) {
		answer->items[i].file = slice_from("");
		answer->items[i].line = 0;
	}
	return answer->count;
}

size_t binary_symbols(struct binary *binary, uint64_t address, const struct symbol **symbols)
{
	struct binary_set *set = binary->set;
	struct binary_names *names = &binary->names;
	*symbols = NULL;
	struct symbol carried;
	if (binary->carried && carried_find(binary->carried, address, &carried)) {
		set->answer.count = 0;
		VECTOR_PUSH(set->answer, carried);
		*symbols = set->answer.items;
		return 1;
	}
	if (ask_go_table(binary, address)) {
		*symbols = set->answer.items;
		return set->answer.count;
	}
	if (!load_names(binary, true))
		return 0;

	uint64_t start;
	const char *name = symtab_find(&names->symbols, address, &start), *suffix = "";
	if (!name) {
		name = plt_find(binary->elf, &names->symbols, address, &start);
		suffix = "@plt";
	}
	if (!name)
		return 0;
	struct symbol outermost = { .name = printed_name(binary, name, suffix), .offset = address - start };
	set->answer.count = 0;
	if (!names->has_sought_inlines && (set->opts.inlined_frames || set->opts.lines))
		load_inlines(binary);
	/* No unit holds a stub, and to learn that of an address takes reading them all. */
	if (names->inlines && !suffix[0])
		add_from_dwarf(binary, address, &outermost, slice_starts_with(slice_from(name), "_Z"));
	VECTOR_PUSH(set->answer, outermost);
	*symbols = set->answer.items;
	return set->answer.count;
}

static void index_name(struct binary *binary, struct slice name, size_t entry)
{
	uint64_t start;
	symtab_get(&binary->names.symbols, entry, &start);
	uint32_t number = strtab_intern(&binary->set->names, name);
	*intmap_put(&binary->names.by_name, intmap_pair(ANY_PLACE, number)) = 1;
	uint32_t *known = intmap_put(&binary->names.by_name, intmap_pair(start % BINARY_PAGE_SIZE, number));
	uint64_t other = start;
	if (*known && *known != SEVERAL)
		symtab_get(&binary->names.symbols, *known - 1, &other);
	*known = *known == SEVERAL || other != start ? SEVERAL : (uint32_t)entry + 1;
}

static void index_names(struct binary *binary)
{
	struct binary_set *set = binary->set;
	for (size_t i = symtab_count(&binary->names.symbols); i--;) {
		const char *name = symtab_get(&binary->names.symbols, i, &(uint64_t){ 0 });
		set->scratch.len = 0;
		demangle(&set->scratch, name);
		index_name(binary, slice_from(name), i);
		index_name(binary, buffer_slice(&set->scratch), i);
	}
}

enum function_match binary_find_function(struct binary *binary, struct slice name, uint64_t *address)
{
	if (!load_names(binary, true))
		return FUNCTION_UNKNOWN;
	if (!binary->names.by_name.count)
		index_names(binary);
	uint32_t number = strtab_find(&binary->set->names, name);
	uint32_t entry = intmap_get(&binary->names.by_name, intmap_pair(*address % BINARY_PAGE_SIZE, number));
	if (!entry)
		return intmap_get(&binary->names.by_name, intmap_pair(ANY_PLACE, number)) ? FUNCTION_MOVED
		                                                                          : FUNCTION_UNKNOWN;
	if (entry == SEVERAL)
		return FUNCTION_AMBIGUOUS;
	symtab_get(&binary->names.symbols, entry - 1, address);
	return FUNCTION_FOUND;
}

static bool is_in_word(char c)
{
	return is_digit(c) || c == '_' || ((c | ' ') >= 'a' && (c | ' ') <= 'z');
}

/* Demanglers differ in their punctuation, and in how much they print. */
static bool may_be_printed_as(struct buffer *text, const char *raw, struct slice printed)
{
	struct slice name = slice_from(raw);
	name = slice_next_field(&name, '@');
	printed = slice_next_field(&printed, '@');
	text->len = 0;
	if (!demangle_with_parameters(text, name)) /* perf's may get further than ours */
		return slice_equal(name, printed) ||
		       (slice_starts_with(name, "_Z") && !slice_starts_with(printed, "_Z"));
	buffer_add(text, name);
	for (size_t start = 0, end = 0; start < printed.len; start = ++end) {
		while (end < printed.len && is_in_word(printed.ptr[end]))
			end++;
		if (!memmem(text->data, text->len, printed.ptr + start, end - start))
			return false;
	}
	return true;
}

bool binary_has_function_at(struct binary *binary, uint64_t address, struct slice name)
{
	if (!load_names(binary, true))
		return false;
	const struct symtab *symbols = &binary->names.symbols;
	for (size_t i = symtab_first_from(symbols, address); i < symtab_count(symbols); i++) {
		uint64_t start;
		const char *raw = symtab_get(symbols, i, &start);
		if (start != address)
			break;
		if (may_be_printed_as(&binary->set->scratch, raw, name))
			return true;
	}
	return false;
}

bool binary_has_all_symbols(struct binary *binary)
{
	return load_names(binary, true) && binary->names.has_all_symbols;
}
