/* The ELF files that profiled processes have mapped: finding the right one, and naming its addresses. */
#ifndef FG_SYMBOLS_BINARY_H
#define FG_SYMBOLS_BINARY_H

#include <elfutils/libdw.h>
#include <sys/types.h>

#include "base/diag.h"
#include "symbols/build-id.h"

/* What is known about a mapped file. A candidate that contradicts it is not used. */
struct binary_key {
	const char *path; /* as the process saw it, perhaps with " (deleted)"; or "[vdso]" */
	struct build_id build_id;
	uint64_t inode;            /* 0: unknown */
	pid_t pid;                 /* a process of this machine that may still have it mapped, or 0 */
	uint64_t start, end;       /* of that mapping */
	uint64_t inode_generation; /* 0: unknown */
};

/* One function at an address. */
struct symbol {
	struct slice name; /* demangled, without arguments, as perf prints it */
	uint64_t offset;   /* of the address in the enclosing ELF symbol */
	bool is_inlined;
};

struct binary;
struct binary_set;

/* Without `inlined_frames`, names come from the symbol tables alone, which is faster. */
struct binary_set *binary_set_new(bool inlined_frames, struct diag *diag);
void binary_set_free(struct binary_set *set);
/* Where there is no build id to go by, a file that was written after this time counts as changed. */
void binary_set_expect_before(struct binary_set *set, uint64_t wall_time_ns);

/* Equal files give the same result, which belongs to the set. Under a `pid` the file is opened at once, through the
 * process's own root, since it may soon be gone; nothing is parsed until it is needed. Only regular files are read. If
 * the file is missing or has changed, the result has no ELF and no names, and its first use warns. */
struct binary *binary_set_get(struct binary_set *set, const struct binary_key *key);

/* Numbers the binaries of a set from 0. */
uint32_t binary_id(const struct binary *binary);
const char *binary_path(const struct binary *binary);

/* The mapped file, and its debug information wherever that is kept. Either may be NULL. */
Elf *binary_elf(struct binary *binary);
Dwarf *binary_dwarf(struct binary *binary);

/* From an offset in the file, within an executable mapping, to the address that the file's own tables use. */
bool binary_address_of(struct binary *binary, uint64_t file_offset, uint64_t *address);

/* The functions at such an address: inlined ones first, innermost first, and last the one that holds them. Returns how
 * many, 0 if unknown. The array lasts until the set is next used, and the names as long as the set. */
size_t binary_symbols(struct binary *binary, uint64_t address, const struct symbol **symbols);

#endif
