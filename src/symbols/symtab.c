#include "symbols/symtab.h"

#include <stdlib.h>

#include "symbols/elf-file.h"

#define RADIX_BITS 9
#define RADIX (1U << RADIX_BITS)
#define VERSION_IS_OLD 0x8000
/* A dynamic table lists few functions, so far beyond one that has no size lies the code of others. */
#define DYNAMIC_UNSIZED_REACH 1024

struct symtab_entry {
	uint64_t start, end; /* without a size, it ends with its section */
	const char *name;
	uint8_t binding;
	bool is_sized, is_old_version;
};

void symtab_release(struct symtab *table)
{
	mem_free(table->entries.items);
	range_index_release(&table->index);
	*table = (struct symtab){ 0 };
}

static void add_symbol(struct symtab *table, Elf *elf, size_t names, const GElf_Sym *symbol, bool is_old_version)
{
	int type = GELF_ST_TYPE(symbol->st_info);
	if ((type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE) || symbol->st_shndx == SHN_UNDEF)
		return;
	struct symtab_entry entry = {
		.start = symbol->st_value,
		.end = symbol->st_value + symbol->st_size,
		.name = elf_strptr(elf, names, symbol->st_name),
		.binding = GELF_ST_BIND(symbol->st_info),
		.is_sized = symbol->st_size > 0,
		.is_old_version = is_old_version,
	};
	if (!entry.name || !entry.name[0])
		return;
	/* Assembly's labels count, but not the marks that tools leave, such as $x, .L1 and .annobin_main.c. */
	if (type == STT_NOTYPE && (entry.name[0] == '$' || entry.name[0] == '.'))
		return;
	if (type == STT_NOTYPE || !entry.is_sized) {
		GElf_Shdr section;
		if (!gelf_getshdr(elf_getscn(elf, symbol->st_shndx), &section) || !(section.sh_flags & SHF_EXECINSTR) ||
		    entry.start - section.sh_addr >= section.sh_size)
			return;
		if (!entry.is_sized)
			entry.end = section.sh_addr + section.sh_size;
	}
	VECTOR_PUSH(table->entries, entry);
}

bool symtab_add(struct symtab *table, Elf *elf, uint32_t section_type)
{
	Elf_Scn *section = elf_file_section_of_type(elf, section_type);
	Elf_Data *symbols = elf_getdata(section, NULL);
	GElf_Shdr header;
	if (!symbols || !gelf_getshdr(section, &header))
		return false;
	Elf_Data *versions = NULL;
	if (section_type == SHT_DYNSYM)
		versions = elf_getdata(elf_file_section_of_type(elf, SHT_GNU_versym), NULL);

	GElf_Sym symbol;
	for (int i = 0; gelf_getsym(symbols, i, &symbol); i++) {
		GElf_Versym version;
		bool is_old = versions && gelf_getversym(versions, i, &version) && version & VERSION_IS_OLD;
		size_t index = table->entries.count;
		add_symbol(table, elf, header.sh_link, &symbol, is_old);
		if (section_type == SHT_DYNSYM && !symbol.st_size && index < table->entries.count) {
			struct symtab_entry *entry = &table->entries.items[index];
			entry->end = MIN_OF(entry->end, entry->start + DYNAMIC_UNSIZED_REACH);
		}
	}
	return true;
}

/* Of the names for one address, the highest rank wins. This is perf's order, except that a name kept only for old
 * programs loses, so that free is not called cfree. */
static uint64_t rank(const struct symtab_entry *entry)
{
	size_t len = strcspn(entry->name, "@");
	bool is_old = entry->is_old_version || (entry->name[len] && entry->name[len + 1] != '@');
	uint64_t underscores = MIN_OF(strspn(entry->name, "_"), 255);
	return (uint64_t)entry->is_sized << 43 | (uint64_t)(entry->binding != STB_WEAK) << 42 |
	       (uint64_t)(entry->binding == STB_GLOBAL) << 41 | (uint64_t)!is_old << 40 | (255 - underscores) << 32 |
	       (uint32_t)len;
}

static int compare_aliases(const void *left, const void *right)
{
	const struct symtab_entry *a = left, *b = right;
	uint64_t a_rank = rank(a), b_rank = rank(b);
	return a_rank != b_rank ? COMPARE(b_rank, a_rank) : strcmp(a->name, b->name);
}

/* A radix sort over the bits in which the addresses differ. It is several times faster than qsort on a compiler's
 * tens of thousands of symbols. */
static void sort_by_start(struct symtab *table)
{
	size_t count = table->entries.count;
	struct symtab_entry *from = table->entries.items, *to = mem_resize(NULL, count, sizeof(*to));
	uint64_t differing = 0;
	for (size_t i = 0; i < count; i++)
		differing |= from[i].start ^ from[0].start;
	for (unsigned shift = 0; shift < 64 && differing >> shift; shift += RADIX_BITS) {
		size_t next[RADIX + 1] = { 0 };
		for (size_t i = 0; i < count; i++)
			next[(from[i].start >> shift) % RADIX + 1]++;
		for (size_t digit = 1; digit < RADIX; digit++)
			next[digit] += next[digit - 1];
		for (size_t i = 0; i < count; i++)
			to[next[(from[i].start >> shift) % RADIX]++] = from[i];
		table->entries.items = to;
		to = from;
		from = table->entries.items;
	}
	table->entries.capacity = count;
	mem_free(to);
}

void symtab_sort(struct symtab *table)
{
	sort_by_start(table);
	struct symtab_entry *entries = table->entries.items;
	size_t count = table->entries.count;

	uint64_t sized_end = 0;
	for (size_t i = 0, next; i < count; i = next) {
		uint64_t start = entries[i].start;
		for (next = i + 1; next < count && entries[next].start == start;)
			next++;
		if (next - i > 1)
			qsort(entries + i, next - i, sizeof(*entries), compare_aliases);
		uint64_t end = entries[i].end;
		for (size_t alias = i + 1; alias < next && entries[alias].is_sized; alias++)
			end = MAX_OF(end, entries[alias].end);
		if (entries[i].is_sized)
			sized_end = MAX_OF(sized_end, end);
		else if (start < sized_end)
			continue; /* a label within a function */
		else if (next < count)
			end = MIN_OF(end, entries[next].start);
		range_index_add(&table->index, start, end, (uint32_t)i);
	}
	range_index_sort(&table->index);
}

const char *symtab_find(const struct symtab *table, uint64_t address, uint64_t *start)
{
	const struct range *range = range_index_find(&table->index, address);
	if (!range)
		return NULL;
	*start = range->start;
	return table->entries.items[range->value].name;
}

size_t symtab_count(const struct symtab *table)
{
	return table->entries.count;
}

size_t symtab_first_from(const struct symtab *table, uint64_t address)
{
	size_t low = 0;
	for (size_t count = table->entries.count; count; count /= 2)
		if (table->entries.items[low + count / 2].start < address)
			low += count-- / 2 + 1;
	return low;
}

const char *symtab_get(const struct symtab *table, size_t index, uint64_t *start)
{
	*start = table->entries.items[index].start;
	return table->entries.items[index].name;
}
