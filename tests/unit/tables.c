/* The string table, the integer map and the arena. */
#include "base/arena.h"
#include "base/compiler.h"
#include "base/intmap.h"
#include "base/strtab.h"
#include "unit.h"

/* Enough for the tables to grow several times, and for two of the strings to share a 32-bit hash. */
#define KEY_COUNT 200000

static struct slice bytes_of(const uint64_t *key)
{
	return (struct slice){ (const char *)key, sizeof(*key) };
}

UNIT_TEST(tables, strings_are_numbered_in_order_and_never_move)
{
	CLEANUP(strtab_release) struct strtab table = { 0 };
	CU_ASSERT(strtab_find(&table, slice_from("")) == STRTAB_NONE);
	CU_ASSERT(strtab_intern(&table, slice_from("")) == 0);
	const char *first = strtab_get(&table, 0).ptr;

	for (int pass = 0; pass < 2; pass++) {
		uint64_t random = 1;
		for (uint32_t id = 1; id <= KEY_COUNT; id++) {
			uint64_t key = unit_random(&random);
			UNIT_CHECK(strtab_find(&table, bytes_of(&key)) == (pass ? id : STRTAB_NONE), "finding %u", id);
			UNIT_CHECK(strtab_intern(&table, bytes_of(&key)) == id, "interning %u", id);
			struct slice kept = strtab_get(&table, id);
			UNIT_CHECK(slice_equal(kept, bytes_of(&key)) && *slice_end(kept) == '\0', "getting %u", id);
		}
	}
	CU_ASSERT(table.count == KEY_COUNT + 1);
	CU_ASSERT(strtab_get(&table, 0).ptr == first);
}

UNIT_TEST(tables, the_map_agrees_with_an_array)
{
	enum { SIDE = 100 };
	static uint32_t expected[SIDE][SIDE];
	CLEANUP(intmap_release) struct intmap map = { 0 };
	uint64_t random = 2;
	size_t count = 0;
	for (uint32_t step = 1; step < 3 * SIDE * SIDE; step++) {
		uint32_t high = unit_random(&random) % SIDE, low = unit_random(&random) % SIDE;
		uint64_t key = intmap_pair(-high, -low); /* 0 and UINT64_MAX are among them */
		UNIT_CHECK(intmap_get(&map, key) == expected[high][low], "getting at step %u", step);
		uint32_t *value = intmap_put(&map, key);
		UNIT_CHECK(*value == expected[high][low], "putting at step %u", step);
		count += *value == 0;
		*value = expected[high][low] = step;
	}
	CU_ASSERT(map.count == count);
}

UNIT_TEST(tables, arena_blocks_are_aligned_and_apart)
{
	static const size_t sizes[] = { 0, 1, 7, 8, 4080, 9, 5000, 3 << 20, 1, 100000 };
	char *blocks[ARRAY_LEN(sizes)];
	CLEANUP(arena_release) struct arena arena = { 0 };
	for (size_t i = 0; i < ARRAY_LEN(sizes); i++) {
		blocks[i] = arena_alloc(&arena, sizes[i]);
		UNIT_CHECK((uintptr_t)blocks[i] % 8 == 0, "block %zu is not aligned", i);
		memset(blocks[i], (int)i, sizes[i]);
	}
	for (size_t i = 0; i < ARRAY_LEN(sizes); i++) {
		size_t intact = 0;
		while (intact < sizes[i] && blocks[i][intact] == (char)i)
			intact++;
		UNIT_CHECK(intact == sizes[i], "block %zu was overwritten at byte %zu", i, intact);
	}
}
