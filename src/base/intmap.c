#include "base/intmap.h"

#include "base/hash.h"
#include "base/mem.h"

/* The key is in halves so that a slot takes 12 bytes, not 16. */
struct intmap_slot {
	uint32_t key_high, key_low;
	uint32_t value; /* 0: free */
};

void intmap_release(struct intmap *map)
{
	mem_free(map->slots);
	*map = (struct intmap){ 0 };
}

static inline uint64_t key_of(const struct intmap_slot *slot)
{
	return intmap_pair(slot->key_high, slot->key_low);
}

/* The slot that holds the key, or the free one where it belongs. */
static inline struct intmap_slot *find_slot(const struct intmap *map, uint64_t key)
{
	for (size_t index = hash_u64(key);; index++) {
		struct intmap_slot *slot = &map->slots[index & (map->slot_count - 1)];
		if (!slot->value || key_of(slot) == key)
			return slot;
	}
}

static COLD void grow(struct intmap *map)
{
	struct intmap old = *map;
	map->slot_count = old.slot_count ? old.slot_count * 2 : 64;
	map->slots = mem_alloc(map->slot_count, sizeof(*map->slots));
	for (size_t index = 0; index < old.slot_count; index++)
		if (old.slots[index].value)
			*find_slot(map, key_of(&old.slots[index])) = old.slots[index];
	mem_free(old.slots);
}

uint32_t intmap_get(const struct intmap *map, uint64_t key)
{
	return map->count ? find_slot(map, key)->value : 0;
}

uint32_t *intmap_put(struct intmap *map, uint64_t key)
{
	if (unlikely(map->count * 8 >= map->slot_count * 5))
		grow(map);
	struct intmap_slot *slot = find_slot(map, key);
	if (!slot->value) {
		*slot = (struct intmap_slot){ (uint32_t)(key >> 32), (uint32_t)key, 0 };
		map->count++;
	}
	return &slot->value;
}
