#include "base/strtab.h"

#include "base/hash.h"
#include "base/mem.h"

struct strtab_slot {
	uint32_t hash;
	uint32_t id_plus_one; /* 0: free */
};

void strtab_release(struct strtab *table)
{
	mem_free(table->strings);
	mem_free(table->slots);
	arena_release(&table->bytes);
	*table = (struct strtab){ 0 };
}

static COLD void grow(struct strtab *table)
{
	size_t slot_count = table->slot_count ? table->slot_count * 4 : 64;
	struct strtab_slot *slots = mem_alloc(slot_count, sizeof(*slots));
	for (size_t old = 0; old < table->slot_count; old++) {
		if (!table->slots[old].id_plus_one)
			continue;
		size_t index = table->slots[old].hash & (slot_count - 1);
		while (slots[index].id_plus_one)
			index = (index + 1) & (slot_count - 1);
		slots[index] = table->slots[old];
	}
	mem_free(table->slots);
	table->slots = slots;
	table->slot_count = slot_count;
}

/* The slot that holds the string, or the free one where it belongs. */
static inline struct strtab_slot *find_slot(const struct strtab *table, struct slice string, uint32_t hash)
{
	for (size_t index = hash;; index++) {
		struct strtab_slot *slot = &table->slots[index & (table->slot_count - 1)];
		if (!slot->id_plus_one ||
		    (slot->hash == hash && slice_equal(table->strings[slot->id_plus_one - 1], string)))
			return slot;
	}
}

uint32_t strtab_intern(struct strtab *table, struct slice string)
{
	if (unlikely(table->count * 2 >= table->slot_count))
		grow(table);
	uint32_t hash = (uint32_t)hash_bytes(string);
	struct strtab_slot *slot = find_slot(table, string, hash);
	if (!slot->id_plus_one) {
		MEM_RESERVE(table->strings, table->capacity, table->count + 1);
		table->strings[table->count++] = arena_copy(&table->bytes, string);
		*slot = (struct strtab_slot){ hash, (uint32_t)table->count };
	}
	return slot->id_plus_one - 1;
}

uint32_t strtab_find(const struct strtab *table, struct slice string)
{
	if (!table->count)
		return STRTAB_NONE;
	return find_slot(table, string, (uint32_t)hash_bytes(string))->id_plus_one - 1;
}

void strtab_find_many(const struct strtab *table, const struct slice *strings, size_t count, uint32_t *ids)
{
	if (!table->count) {
		memset(ids, 0xff, count * sizeof(*ids));
		return;
	}
	uint32_t *hashes = ids;
	size_t mask = table->slot_count - 1;
	for (size_t i = 0; i < count; i++) {
		hashes[i] = (uint32_t)hash_bytes(strings[i]);
		prefetch(&table->slots[hashes[i] & mask]);
	}
	for (size_t i = 0; i < count; i++)
		prefetch(&table->strings[MAX_OF(table->slots[hashes[i] & mask].id_plus_one, 1) - 1]);
	for (size_t i = 0; i < count; i++)
		prefetch(table->strings[MAX_OF(table->slots[hashes[i] & mask].id_plus_one, 1) - 1].ptr);
	for (size_t i = 0; i < count; i++)
		ids[i] = find_slot(table, strings[i], hashes[i])->id_plus_one - 1;
}
