/* Names for just-in-time compiled code, from the /tmp/perf-PID.map or the jitdump file that the process writes. */
#ifndef FG_SYMBOLS_JIT_MAP_H
#define FG_SYMBOLS_JIT_MAP_H

#include "symbols/binary.h"

struct jit_map;

/* For a process that `is_live`, the file is sought under its own root and by its innermost id, and can still be read
 * after the process has ended. It need not exist yet. */
struct jit_map *jit_map_new(pid_t pid, bool is_live, struct diag *diag);
void jit_map_free(struct jit_map *map);

/* The process has a jitdump file at this path too, which may also have lines. */
void jit_map_add_dump(struct jit_map *map, const char *path);

/* "/tmp/perf-PID.map" */
const char *jit_map_path(const struct jit_map *map);

/* Read the whole lines that were added since the last call; later ones win. Returns whether there were any. */
bool jit_map_refresh(struct jit_map *map);

/* The name lasts until the map is refreshed or freed. */
bool jit_map_find(struct jit_map *map, uint64_t address, struct symbol *symbol);

#endif
