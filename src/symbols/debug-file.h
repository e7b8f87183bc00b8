/* The search for an ELF file's debug information, on this machine only. */
#ifndef FG_SYMBOLS_DEBUG_FILE_H
#define FG_SYMBOLS_DEBUG_FILE_H

#include <elfutils/libdw.h>
#include <sys/types.h>

#include "symbols/debug-folders.h"
#include "symbols/dwarf-file.h"

struct debug_file {
	/* The caller sets these, and they outlive the struct. The rest starts zeroed. */
	Elf *mapped; /* NULL if only its build id is known */
	struct build_id build_id;
	const char *path;
	pid_t pid; /* 0, or a process under whose root to look too */
	struct debug_folders *folders;

	bool separate_sought;
	Elf *separate, *shared; /* the caller may hand these over, and set `separate_sought` */
	char *separate_path;
	struct dwarf_file *dwarf, *shared_dwarf;
	const char *problem;
};

void debug_file_release(struct debug_file *debug);

/* The separate debug file, of the same build, or NULL: found by build id, by debug link, in the folders or in
 * perf's cache. One with DWARF is preferred. */
Elf *debug_file_separate(struct debug_file *debug);

/* Whether either file has DWARF, without reading any. */
bool debug_file_has_dwarf(struct debug_file *debug);

/* From the mapped file or the separate one; or NULL. */
struct dwarf_file *debug_file_dwarf(struct debug_file *debug);
/* Why the DWARF that is there cannot be used, or NULL. Damage may show only as more of it is read. */
const char *debug_file_problem(const struct debug_file *debug);

/* The rules of .debug_frame, or NULL. They last as long as the struct. */
Dwarf_CFI *debug_file_frame_rules(struct debug_file *debug);

#endif
