/* A hash map from 64-bit keys to non-zero 32-bit values. A zeroed map is empty. */
#ifndef FG_BASE_INTMAP_H
#define FG_BASE_INTMAP_H

#include <stddef.h>
#include <stdint.h>

struct intmap {
	struct intmap_slot *slots;
	size_t count, slot_count;
};

void intmap_release(struct intmap *map);

/* The key's value, or 0. */
uint32_t intmap_get(const struct intmap *map, uint64_t key);

/* Where the key's value is kept, until the next call. For a new key it holds 0, and the caller must set it. */
uint32_t *intmap_put(struct intmap *map, uint64_t key);

static inline uint64_t intmap_pair(uint32_t high, uint32_t low)
{
	return (uint64_t)high << 32 | low;
}

#endif
