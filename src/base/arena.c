#include "base/arena.h"

#include "base/mem.h"

#define BLOCK_MIN ((size_t)4 << 10)
#define BLOCK_MAX ((size_t)1 << 20)

struct arena_block {
	struct arena_block *older;
	uint64_t bytes[];
};

void arena_release(struct arena *arena)
{
	for (struct arena_block *block = arena->newest, *older; block; block = older) {
		older = block->older;
		mem_free(block);
	}
	*arena = (struct arena){ 0 };
}

static COLD void add_block(struct arena *arena, size_t needed)
{
	size_t size = MIN_OF(arena->size + BLOCK_MIN, BLOCK_MAX);
	size = MAX_OF(size, needed);
	struct arena_block *block = mem_resize(NULL, 1, sizeof(*block) + size);
	block->older = arena->newest;
	*arena = (struct arena){ block, (char *)block->bytes, size, arena->size + size };
}

void *arena_alloc(struct arena *arena, size_t size)
{
	size = (size + 7) & ~(size_t)7;
	if (unlikely(size > arena->left || !arena->next))
		add_block(arena, size);
	void *room = arena->next;
	arena->next += size;
	arena->left -= size;
	return room;
}

struct slice arena_copy(struct arena *arena, struct slice bytes)
{
	char *copy = arena_alloc(arena, bytes.len + 1);
	if (bytes.len)
		memcpy(copy, bytes.ptr, bytes.len);
	copy[bytes.len] = '\0';
	return (struct slice){ copy, bytes.len };
}
