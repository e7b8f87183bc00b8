/* Memory that is freed together. A zeroed arena is empty, and what it hands out never moves. */
#ifndef FG_BASE_ARENA_H
#define FG_BASE_ARENA_H

#include "base/slice.h"

struct arena {
	struct arena_block *newest;
	char *next;
	size_t left;
	size_t size; /* of all blocks */
};

void arena_release(struct arena *arena);

/* Aligned to 8 bytes, and not zeroed. */
void *arena_alloc(struct arena *arena, size_t size) __attribute__((returns_nonnull));

/* The copy is followed by a NUL. */
struct slice arena_copy(struct arena *arena, struct slice bytes);

#endif
