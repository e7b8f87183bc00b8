/* The colours that --cp keeps from one graph to the next, in the file format of flamegraph.pl: one
 * NAME->rgb(r,g,b) a line, sorted. A zeroed map is empty. */
#ifndef FG_RENDER_FLAME_PALETTE_MAP_H
#define FG_RENDER_FLAME_PALETTE_MAP_H

#include "base/diag.h"
#include "base/mem.h"
#include "base/strtab.h"
#include "render/flame/palette.h"

#define PALETTE_MAP_PATH "palette.map"

struct palette_map {
	struct strtab names;
	VECTOR(rgb) colours; /* by the name's number */
};

void palette_map_release(struct palette_map *map);

/* Both return -1 after reporting. A file that does not exist is an empty one. */
int palette_map_load(struct palette_map *map, const char *path, struct diag *diag);
int palette_map_save(const struct palette_map *map, const char *path, struct diag *diag);

/* The colour that the name has; if it has none, it is given `proposal`. */
rgb palette_map_settle(struct palette_map *map, struct slice name, rgb proposal);

#endif
