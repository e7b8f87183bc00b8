#include "symbols/carried.h"

#include <stdlib.h>

#include "base/demangle.h"

#define MODULES_MAX 4096

struct carried_module {
	struct carried_file *file;
	uint64_t start, end;
};

void carried_release(struct carried_names *carried)
{
	for (size_t i = 0; i < carried->files.count; i++) {
		mem_free(carried->files.items[i]->symbols.items);
		mem_free(carried->files.items[i]);
	}
	mem_free((void *)carried->files.items);
	mem_free(carried->modules.items);
	strtab_release(&carried->paths);
	strtab_release(&carried->names);
}

struct carried_file *carried_add_file(struct carried_names *carried, struct slice path)
{
	uint32_t id = strtab_intern(&carried->paths, path);
	if (id == carried->files.count) {
		VECTOR_PUSH(carried->files, mem_alloc(1, sizeof(struct carried_file)));
		carried->files.items[id]->path = strtab_get(&carried->paths, id);
	}
	return carried->files.items[id];
}

/* Android's linker has its own copy of the C library, with a prefix to each name. */
void carried_add_symbol(struct carried_names *carried, struct carried_file *file, struct carried_symbol symbol)
{
	CLEANUP(buffer_release) struct buffer mangled = { 0 };
	CLEANUP(buffer_release) struct buffer name = { 0 };
	if (slice_eat(&symbol.name, "__dl_"))
		buffer_add_string(&name, "[linker]");
	buffer_add(&mangled, symbol.name);
	if (slice_starts_with(symbol.name, "_Z") || slice_starts_with(symbol.name, "_R"))
		demangle(&name, buffer_string(&mangled));
	else
		buffer_add(&name, symbol.name);
	uint32_t id = strtab_intern(&carried->names, buffer_slice(&name));
	symbol.name = strtab_get(&carried->names, id);
	if (symbol.name.len)
		VECTOR_PUSH(file->symbols, symbol);
	file->is_sorted = false;
}

struct carried_file *carried_find_file(const struct carried_names *carried, struct slice path)
{
	uint32_t id = strtab_find(&carried->paths, path);
	return id != STRTAB_NONE && carried->files.items[id]->symbols.count ? carried->files.items[id] : NULL;
}

uint64_t carried_address_of(const struct carried_file *file, uint64_t start, uint64_t file_offset)
{
	if (file->base == CARRIED_FROM_ZERO)
		return start;
	return file->bias + (file->base == CARRIED_FROM_FILE ? file_offset : 0);
}

static int by_start(const void *left, const void *right)
{
	const struct carried_symbol *a = left, *b = right;
	return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a->size, b->size);
}

bool carried_find(struct carried_file *file, uint64_t address, struct symbol *symbol)
{
	if (!file->is_sorted && file->symbols.count)
		qsort(file->symbols.items, file->symbols.count, sizeof(struct carried_symbol), by_start);
	file->is_sorted = true;
	size_t low = 0;
	for (size_t high = file->symbols.count; low < high;) {
		size_t middle = low + (high - low) / 2;
		if (file->symbols.items[middle].start <= address)
			low = middle + 1;
		else
			high = middle;
	}
	const struct carried_symbol *found = low ? &file->symbols.items[low - 1] : NULL;
	if (!found || address - found->start >= found->size)
		return false;
	*symbol = (struct symbol){ .name = found->name, .offset = address - found->start };
	return true;
}

void carried_map_module(struct carried_names *carried, struct slice path, uint64_t start, uint64_t end)
{
	if (carried->modules.count < MODULES_MAX)
		VECTOR_PUSH(carried->modules, (struct carried_module){ carried_add_file(carried, path), start, end });
}

bool carried_find_in_kernel(const struct carried_names *carried, uint64_t address, struct symbol *symbol,
                            struct slice *module)
{
	for (size_t i = carried->modules.count; i--;) {
		const struct carried_module *each = &carried->modules.items[i];
		if (address < each->start || address >= each->end)
			continue;
		*module = each->file->path;
		if (carried_find(each->file, address - each->start + each->file->bias, symbol))
			return true;
		break;
	}
	return carried->kernel && carried_find(carried->kernel, address, symbol);
}
