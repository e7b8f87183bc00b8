/* The search for an ELF file's debug information, on this machine only. */
#ifndef FG_SYMBOLS_DEBUG_FILE_H
#define FG_SYMBOLS_DEBUG_FILE_H

#include <elfutils/libdw.h>
#include <stdbool.h>
#include <sys/types.h>

struct debug_file {
	/* The caller sets these, and they outlive the struct. The rest starts zeroed. */
	Elf *mapped;
	const char *path;
	pid_t pid; /* 0, or a process under whose root to look too */

	bool separate_sought, dwarf_sought;
	Elf *separate, *shared;
	char *separate_path;
	Elf *inflated; /* stands in for `separate` under libdw, or NULL */
	Dwarf *dwarf, *shared_dwarf;
	bool lacks_shared; /* the DWARF refers to a file made by dwz, which was not found */
};

void debug_file_release(struct debug_file *debug);

/* The separate debug file, found by build id, by debug link or in perf's cache, and of the same build; or NULL. */
Elf *debug_file_separate(struct debug_file *debug);

/* From the mapped file or the separate one, without what tells where variables are; or NULL. */
Dwarf *debug_file_dwarf(struct debug_file *debug);

#endif
