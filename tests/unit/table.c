#include "model/table.h"

#include "unit.h"

#define ROWS 500

enum { NAME, SIZE, LEVEL, NUMBER, RUNNING, END };

static const struct table_column columns[] = {
	[NAME] = { "name", "name", .type = CELL_TEXT },
	[SIZE] = { "size", "size", CELL_AMOUNT, .sort_rank = 1 },
	[LEVEL] = { "level", "level", .type = CELL_NUMBER },
	[NUMBER] = { "number", "number", .type = CELL_NUMBER },
	[RUNNING] = { "running", "running", CELL_AMOUNT, .sums = "size" },
	[END] = { 0 },
};

/* There are few values, so that many rows tie in every key. */
struct entry {
	unsigned name, size;
	int level; /* LEVEL_NONE: the cell is empty */
};

enum { NAMES = 3, SIZES = 5, LEVEL_NONE = 3 };

static struct entry entry_of(uint64_t number)
{
	uint64_t random = unit_random(&number);
	return (struct entry){ random % NAMES, (random >> 16) % SIZES, (int)((random >> 32) % 6) - 2 };
}

static struct table table_of(struct table_order order)
{
	static const char *const names[NAMES] = { "a", "ab", "b" };
	struct table table = { 0 };
	table_set_columns(&table, columns, false);
	table_set_order(&table, order);
	for (uint64_t number = 0; number < ROWS; number++) {
		struct entry entry = entry_of(number);
		if (number % 2 && table_leaves_out(&table, SIZE, cell_u64(entry.size)))
			continue;
		struct cell *row = table_add_row(&table);
		row[NAME] = cell_text(slice_from(names[entry.name]));
		row[SIZE] = cell_u64(entry.size);
		row[NUMBER] = cell_u64(number);
		if (entry.level != LEVEL_NONE)
			row[LEVEL] = cell_double(entry.level);
	}
	table_finish(&table);
	return table;
}

static const struct order_case {
	const char *column;
	enum sort_direction direction;
	int per_name, per_size, per_level; /* what each adds to a row's place */
} cases[] = {
	{ "", SORT_NATURAL, .per_size = 0 },       { "size", SORT_RISING, .per_size = 1 },
	{ "running", SORT_RISING, .per_size = 1 }, { "name", SORT_NATURAL, .per_name = 1 },
	{ "name", SORT_FALLING, .per_name = -1 },  { "level", SORT_NATURAL, .per_level = -1 },
	{ "level", SORT_RISING, .per_level = 1 },
};

/* A number that rises down the table. */
static int64_t place_of(const struct order_case *order, uint64_t number)
{
	struct entry entry = entry_of(number);
	int64_t place = order->per_name * (int)entry.name + order->per_size * (int)entry.size;
	if (order->per_level)
		place = entry.level == LEVEL_NONE ? LEVEL_NONE : order->per_level * entry.level;
	return ((place * SIZES - entry.size) * NAMES + entry.name) * ROWS + (int64_t)number;
}

UNIT_TEST(table, keeps_the_first_rows_of_the_whole_order)
{
	static const size_t tops[] = { 0, 1, 2, 30, ROWS / 2, ROWS - 1, ROWS, SIZE_MAX };
	for (const struct order_case *order = cases; order < cases + ARRAY_LEN(cases); order++) {
		for (const size_t *top = tops; top < tops + ARRAY_LEN(tops); top++) {
			CLEANUP(table_release)
			struct table table =
				table_of((struct table_order){ slice_from(order->column), order->direction, *top });
			CU_ASSERT_EQUAL(table.rows.count, *top ? MIN_OF(*top, ROWS) : ROWS);
			CU_ASSERT_EQUAL(table.rows_left_out, ROWS - table.rows.count);
			for (uint64_t i = 0, sum = 0; i < table.rows.count; i++) {
				const struct cell *row = table.rows.items[i];
				uint64_t number = row[NUMBER].number.whole, earlier = 0;
				for (uint64_t other = 0; other < ROWS; other++)
					earlier += place_of(order, other) < place_of(order, number);
				sum += entry_of(number).size;
				UNIT_CHECK(earlier == i && row[RUNNING].number.whole == sum &&
				                   row[LEVEL].present == (entry_of(number).level != LEVEL_NONE),
				           "case %td, top %zu: row %zu is wrong", order - cases, *top, (size_t)i);
			}
		}
	}
}
