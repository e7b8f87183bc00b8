/* Formats whose capture is a folder, which users name by itself, by any of its members, or by all of them. */
#ifndef FG_COLLAPSE_FOLDER_H
#define FG_COLLAPSE_FOLDER_H

#include "base/arena.h"

struct input_paths {
	const char **items;
	size_t count;
};

/* The files to open for these operands: a capture's folder and its members become the one file that stands for it,
 * listed once. Other paths stay as they are. The result lives in `arena`. */
struct input_paths folder_resolve(const char *const *operands, size_t count, struct arena *arena);

#endif
