/* The names that a recording carries within itself, as simpleperf's do, for files that are on another machine. A zeroed
 * table is empty. */
#ifndef FG_SYMBOLS_CARRIED_H
#define FG_SYMBOLS_CARRIED_H

#include "base/mem.h"
#include "base/strtab.h"
#include "symbols/symbol.h"

/* What a file's addresses count from. */
enum carried_base {
	CARRIED_FROM_FILE,    /* its start; `bias` is added */
	CARRIED_FROM_MAPPING, /* the start of its mapping; `bias` is added */
	CARRIED_FROM_ZERO,    /* they are those of the process */
};

struct carried_symbol {
	uint64_t start, size;
	struct slice name;
};

struct carried_file {
	struct slice path;
	enum carried_base base;
	uint64_t bias;
	bool is_jit, is_sorted;
	VECTOR(struct carried_symbol) symbols;
};

struct carried_names {
	struct strtab paths; /* numbered as `files` is */
	VECTOR(struct carried_file *) files;
	struct strtab names;
	struct carried_file *kernel; /* may be NULL */
	VECTOR(struct carried_module) modules;
};

void carried_release(struct carried_names *carried);

/* Added if it is new. It lasts as long as the table. */
struct carried_file *carried_add_file(struct carried_names *carried, struct slice path);
/* `name` may be mangled. */
void carried_add_symbol(struct carried_names *carried, struct carried_file *file, struct carried_symbol symbol);
/* NULL unless the file has names. */
struct carried_file *carried_find_file(const struct carried_names *carried, struct slice path);

/* The file's own address for the start of a mapping. */
uint64_t carried_address_of(const struct carried_file *file, uint64_t start, uint64_t file_offset);
bool carried_find(struct carried_file *file, uint64_t address, struct symbol *symbol);

/* A kernel module's place in memory. */
void carried_map_module(struct carried_names *carried, struct slice path, uint64_t start, uint64_t end);
/* `*module` is changed only for an address in one. */
bool carried_find_in_kernel(const struct carried_names *carried, uint64_t address, struct symbol *symbol,
                            struct slice *module);

#endif
