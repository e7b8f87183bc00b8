/* The ELF files that profiled processes have mapped: finding the right one, and naming its addresses. */
#ifndef FG_SYMBOLS_BINARY_H
#define FG_SYMBOLS_BINARY_H

#include <elfutils/libdw.h>
#include <sys/types.h>

#include "base/cli.h"
#include "symbols/build-id.h"
#include "symbols/go-table.h"

/* What is known about a mapped file. A candidate that contradicts it is not used. */
struct binary_key {
	const char *path; /* as the process saw it, perhaps with " (deleted)"; or "[vdso]" */
	struct build_id build_id;
	uint64_t inode;            /* 0: unknown */
	pid_t pid;                 /* a process of this machine that may still have it mapped, or 0 */
	uint64_t start, end;       /* of that mapping */
	uint64_t inode_generation; /* 0: unknown */
	uint64_t file_offset;      /* of `start` */
};

struct binary;
struct binary_set;
struct carried_names;

struct binary_opts {
	/* Without these, names come from the symbol tables alone, which is faster. */
	bool inlined_frames, lines;
	bool full_names;            /* as addr2line prints them: from DWARF where it can, and with parameters */
	uint64_t written_before_ns; /* without a build id, a file that was written after this has changed; or 0 */
	const char *loss;           /* what the warning says of a file that cannot be used; NULL: it has no names */
	cli_list debug_folders;     /* borrowed */
	bool may_download;          /* from debuginfod */
	bool only_names;            /* no stack is unwound, and a file that is missing is no cause for a warning */
};

struct binary_set *binary_set_new(const struct binary_opts *opts, struct diag *diag);
void binary_set_free(struct binary_set *set);

/* The files are on another machine. Those that `carried` names are not sought here, and their offsets are their
 * addresses. Others serve only by their build ids. */
void binary_set_carry(struct binary_set *set, const struct carried_names *carried);

/* Equal files give the same result, which belongs to the set. Under a `pid` the file is opened at once, through the
 * process's own root, since it may soon be gone; nothing is parsed until it is needed. Only regular files are read. If
 * the file is missing or has changed, it is sought by its build id. Failing that the result has no ELF, and its first
 * use warns; a debug file may still give it names. */
struct binary *binary_set_get(struct binary_set *set, const struct binary_key *key);

/* Numbers the binaries of a set from 0. */
uint32_t binary_id(const struct binary *binary);
const char *binary_path(const struct binary *binary);
/* As opposed to missing, or a copy from elsewhere. */
bool binary_is_at_its_path(struct binary *binary);
/* NULL unless a recording carries its names. */
struct carried_file *binary_carried(const struct binary *binary);

/* The mapped file, and the rules of its .debug_frame wherever that is kept. Either may be NULL. */
Elf *binary_elf(struct binary *binary);
Dwarf_CFI *binary_debug_frame(struct binary *binary);

/* The same file, but only if it was opened in a live process, and with no warning. */
Elf *binary_live_elf(const struct binary *binary);
/* It knows no address unless the file is a Go program. */
const struct go_table *binary_go_table(struct binary *binary);

/* What is added to the file's addresses in a process that has this executable mapping of it. */
uint64_t binary_load_bias(struct binary *binary, uint64_t start, uint64_t end, uint64_t file_offset);

/* From an offset in the file, within an executable mapping, to the address that the file's own tables use. */
bool binary_address_of(struct binary *binary, uint64_t file_offset, uint64_t *address);

/* What a reader of the file's addresses must know of it: its build id, and the segment that holds one. */
struct build_id binary_build_id(struct binary *binary);
struct binary_segment {
	uint64_t start, end, file_offset;
};
struct binary_segment binary_segment_at(const struct binary *binary, uint64_t address);

/* Find a function by its name, in the symbol table or as it is printed, and by where in its page it starts, which
 * `*address` gives. That becomes the file's own address if it is found. */
enum function_match { FUNCTION_FOUND, FUNCTION_AMBIGUOUS, FUNCTION_MOVED, FUNCTION_UNKNOWN };
enum function_match binary_find_function(struct binary *binary, struct slice name, uint64_t *address);

/* Whether a function that perf would print as `name` starts at the address. Without a whole symbol table, a "no" is not
 * certain. */
bool binary_has_function_at(struct binary *binary, uint64_t address, struct slice name);
bool binary_has_all_symbols(struct binary *binary);

/* Whether binary_symbols would have to wait for debug information that is being downloaded. This starts that. */
bool binary_awaits_download(struct binary *binary);

/* The name that the symbol table has for the function at such an address, or an empty one. It reads no DWARF. */
struct slice binary_raw_name(struct binary *binary, uint64_t address);

/* The functions at such an address: inlined ones first, innermost first, and last the one that holds them. Returns how
 * many, 0 if unknown. The array lasts until the set is next used, and the names as long as the set. */
size_t binary_symbols(struct binary *binary, uint64_t address, const struct symbol **symbols);

#endif
