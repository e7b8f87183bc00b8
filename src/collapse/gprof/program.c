#include "collapse/gprof/program.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

#include "io/file.h"
#include "symbols/elf-file.h"

void program_release(struct program *program)
{
	elf_end(program->elf);
	mem_free(program->symbols.items);
}

/* Of the names for one address, the one that gprof prefers comes first. */
static int compare_symbols(const void *left, const void *right)
{
	const struct program_symbol *a = left, *b = right;
	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	if (a->is_global != b->is_global)
		return a->is_global ? -1 : 1;
	if (a->is_function != b->is_function)
		return a->is_function ? -1 : 1;
	size_t a_underscores = strspn(a->name, "_"), b_underscores = strspn(b->name, "_");
	if (a_underscores != b_underscores)
		return a_underscores < b_underscores ? -1 : 1;
	return strcmp(a->name, b->name);
}

/* Where the symbol's section ends, or 0 unless the symbol names code. */
static uint64_t end_of_code(Elf *elf, const GElf_Sym *symbol, const char *name)
{
	int type = GELF_ST_TYPE(symbol->st_info);
	GElf_Shdr section;
	if ((type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE) || !name[0] || name[0] == '$' ||
	    strncmp(name, ".L", 2) == 0 || !gelf_getshdr(elf_getscn(elf, symbol->st_shndx), &section) ||
	    !(section.sh_flags & SHF_EXECINSTR))
		return 0;
	uint64_t end = section.sh_addr + section.sh_size;
	return symbol->st_value >= section.sh_addr && symbol->st_value < end ? end : 0;
}

/* Returns where the code ends, or 0 if no function has a name. */
static uint64_t add_symbols(struct program *program, bool has_thumb_bit)
{
	Elf_Scn *table = elf_file_section_of_type(program->elf, SHT_SYMTAB);
	Elf_Data *data = table ? elf_getdata(table, NULL) : NULL;
	GElf_Shdr header;
	if (!data || !gelf_getshdr(table, &header))
		return 0;

	uint64_t last_end = 0;
	GElf_Sym symbol;
	for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
		const char *name = elf_strptr(program->elf, header.sh_link, symbol.st_name);
		if (!name)
			continue;
		if (strcmp(name, "etext") == 0)
			program->etext = symbol.st_value;
		program->is_profiled |= strstr(name, "mcount") || strstr(name, "monstartup");
		program->uses_glibc_profiler |= slice_starts_with(slice_from(name), "__monstartup");
		uint64_t end = end_of_code(program->elf, &symbol, name);
		if (!end)
			continue;
		last_end = MAX_OF(last_end, end);
		struct program_symbol found = {
			.start = symbol.st_value & ~(uint64_t)has_thumb_bit,
			.name = name,
			.is_global = GELF_ST_BIND(symbol.st_info) != STB_LOCAL,
			.is_function = GELF_ST_TYPE(symbol.st_info) != STT_NOTYPE,
		};
		VECTOR_PUSH(program->symbols, found);
	}
	return last_end;
}

static void sort_symbols(struct program *program)
{
	struct program_symbol *symbols = program->symbols.items;
	qsort(symbols + 1, program->symbols.count - 1, sizeof(*symbols), compare_symbols);
	size_t kept = 2;
	for (size_t i = 2; i < program->symbols.count; i++)
		if (symbols[i].start != symbols[kept - 1].start)
			symbols[kept++] = symbols[i];
	program->symbols.count = kept;
}

int program_load(struct program *program, const char *path, struct diag *diag)
{
	struct stat status;
	int fd = regular_file_open(AT_FDCWD, path, &status);
	if (fd < 0)
		return diag_error(diag, "--exe %s: %s", path, errno == EINVAL ? "not a regular file" : strerror(errno));
	GElf_Ehdr header;
	program->elf = elf_file_adopt(fd);
	if (!program->elf || !gelf_getehdr(program->elf, &header))
		return diag_error(diag, "--exe %s: not an ELF program; for other kinds, pipe in the output of gprof",
		                  path);
	program->pointer_size = header.e_ident[EI_CLASS] == ELFCLASS32 ? 4 : 8;
	program->is_big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
	program->is_relocatable = header.e_type == ET_DYN;

	VECTOR_PUSH(program->symbols, (struct program_symbol){ .name = "[unknown]" });
	uint64_t end = add_symbols(program, header.e_machine == EM_ARM);
	if (!end)
		return diag_error(diag, "--exe %s: it has no symbols; give the program as it was before strip", path);
	VECTOR_PUSH(program->symbols, (struct program_symbol){ .start = end, .name = "[unknown]" });
	sort_symbols(program);
	return 0;
}

size_t program_find(const struct program *program, uint64_t address)
{
	size_t low = 0, high = program->symbols.count;
	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;
		if (program->symbols.items[middle].start <= address)
			low = middle;
		else
			high = middle;
	}
	return low;
}
