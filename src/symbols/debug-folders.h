/* The ELF files under the folders of --debug-dir, by build id. The folders are walked once, when first asked. */
#ifndef FG_SYMBOLS_DEBUG_FOLDERS_H
#define FG_SYMBOLS_DEBUG_FOLDERS_H

#include <gelf.h>

#include "base/cli.h"
#include "base/strtab.h"
#include "symbols/build-id.h"

/* The caller sets `paths`, which is borrowed. The rest starts zeroed. */
struct debug_folders {
	cli_list paths;
	bool are_walked;
	struct strtab builds, files;
	VECTOR(struct kept_build) by_build;
};

void debug_folders_release(struct debug_folders *folders);

/* A copy of the program or library itself, stripped or not; or NULL. */
Elf *debug_folders_open_program(struct debug_folders *folders, struct build_id id);
/* The path of a file with that build's DWARF, or failing that its symbols; or NULL. It lasts as long as `folders`. */
const char *debug_folders_find_names(struct debug_folders *folders, struct build_id id);

#endif
