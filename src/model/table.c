#include "model/table.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

#define SORT_RANK_MAX 2
#define DECIMALS_MAX 9

void table_set_columns(struct table *table, const struct table_column *columns, bool differential)
{
	table->columns = columns;
	table->column_count = table->row_size = 0;
	for (; columns->name; columns++, table->row_size++)
		table->column_count += !columns->is_on_request && (differential || !columns->differential);
	assert(table->row_size <= TABLE_COLUMNS_MAX);
}

void table_release(struct table *table)
{
	mem_free((void *)table->rows.items);
	arena_release(&table->texts);
	*table = (struct table){ 0 };
}

struct cell *table_add_row(struct table *table)
{
	size_t size = table->row_size * sizeof(struct cell);
	struct cell *row = memset(arena_alloc(&table->texts, size), 0, size);
	VECTOR_PUSH(table->rows, row);
	return row;
}

int table_find_column(const struct table *table, struct slice name)
{
	for (size_t i = 0; i < table->column_count; i++) {
		struct slice own = slice_from(table->columns[i].name);
		if (slice_equal(own, name) ||
		    ((slice_chop(&own, "_ns") || slice_chop(&own, "_us")) && slice_equal(own, name)))
			return (int)i;
	}
	return -1;
}

struct sort_key {
	size_t index;
	const struct table_column *column;
	bool falling;
};

typedef VECTOR(struct sort_key) sort_keys;

struct sort_item {
	struct cell *row;
	size_t position;
	const sort_keys *keys;
};

static int compare_cells(const struct cell *a, const struct cell *b, const struct table_column *column)
{
	if (column->type == CELL_TEXT)
		return slice_compare(a->text, b->text);
	if (column->is_change || (!a->negative && !b->negative))
		return weight_compare(a->number, b->number);
	return a->negative == b->negative ? weight_compare(b->number, a->number) : COMPARE(b->negative, a->negative);
}

static int compare_items(const void *left, const void *right)
{
	const struct sort_item *first = left, *second = right;
	for (size_t i = 0; i < first->keys->count; i++) {
		const struct sort_key *key = &first->keys->items[i];
		const struct cell *a = &first->row[key->index], *b = &second->row[key->index];
		if (a->present != b->present)
			return a->present ? -1 : 1;
		int order = a->present ? compare_cells(a, b, key->column) : 0;
		if (order)
			return (order < 0) == key->falling ? 1 : -1;
	}
	return COMPARE(first->position, second->position);
}

static void add_key(sort_keys *keys, const struct table *table, size_t index, enum sort_direction direction)
{
	if (table->columns[index].sums)
		index = (size_t)table_find_column(table, slice_from(table->columns[index].sums));
	const struct table_column *column = &table->columns[index];
	bool falling = direction == SORT_NATURAL ? column->type != CELL_TEXT : direction == SORT_FALLING;
	VECTOR_PUSH(*keys, (struct sort_key){ index, column, falling });
}

static void add_ranked_keys(sort_keys *keys, const struct table *table, bool differential)
{
	for (unsigned rank = 1; rank <= SORT_RANK_MAX; rank++)
		for (size_t i = 0; i < table->column_count; i++)
			if (table->columns[i].sort_rank == rank && table->columns[i].differential == differential)
				add_key(keys, table, i, SORT_NATURAL);
}

static void add_default_keys(sort_keys *keys, const struct table *table)
{
	size_t given = keys->count;
	add_ranked_keys(keys, table, true);
	add_ranked_keys(keys, table, false);
	if (keys->count == given)
		return;
	for (size_t i = 0; i < table->column_count; i++)
		if (table->columns[i].type == CELL_TEXT)
			add_key(keys, table, i, SORT_NATURAL);
}

static void fill_running_sum(struct table *table, size_t column)
{
	int source = table_find_column(table, slice_from(table->columns[column].sums));
	struct weight sum = { 0 };
	for (size_t i = 0; i < table->rows.count; i++) {
		sum = weight_sum(sum, table->rows.items[i][source].number);
		table->rows.items[i][column] = cell_weight(sum);
	}
}

void table_sort(struct table *table, int column, enum sort_direction direction)
{
	sort_keys keys = { 0 };
	if (column >= 0)
		add_key(&keys, table, (size_t)column, direction);
	add_default_keys(&keys, table);

	CLEANUP(mem_freep) struct sort_item *items = mem_alloc(table->rows.count, sizeof(*items));
	for (size_t i = 0; i < table->rows.count; i++)
		items[i] = (struct sort_item){ table->rows.items[i], i, &keys };
	qsort(items, table->rows.count, sizeof(*items), compare_items);
	for (size_t i = 0; i < table->rows.count; i++)
		table->rows.items[i] = items[i].row;
	mem_free(keys.items);

	for (size_t i = 0; i < table->column_count; i++)
		if (table->columns[i].sums)
			fill_running_sum(table, i);
}

void table_keep_top(struct table *table, size_t count)
{
	if (table->rows.count <= count)
		return;
	table->rows_left_out += table->rows.count - count;
	table->rows.count = count;
}

struct cell cell_double(double number)
{
	double size = fabs(number);
	if (!(size < 0x1p64))
		return (struct cell){ 0 };
	struct weight fraction = { 0, (uint32_t)lround((size - floor(size)) * WEIGHT_NANOS_PER_WHOLE) };
	struct cell cell = cell_weight(weight_sum(weight_of((uint64_t)size), fraction));
	cell.negative = number < 0 && !weight_is_zero(cell.number);
	return cell;
}

struct cell cell_change(struct weight before, struct weight after)
{
	bool fell = weight_compare(after, before) < 0;
	struct cell cell = cell_weight(fell ? weight_difference(before, after) : weight_difference(after, before));
	cell.negative = fell;
	return cell;
}

struct cell cell_mean(struct weight amount, uint64_t count)
{
	return count ? cell_weight(weight_share(amount, weight_of(1), weight_of(count))) : (struct cell){ 0 };
}

size_t cell_format(char *text, const struct cell *cell, unsigned decimals)
{
	size_t len = 0;
	if (cell->negative)
		text[len++] = '-';
	if (!decimals)
		return len + weight_format(text + len, cell->number);

	uint32_t step = 1;
	for (unsigned i = decimals; i < DECIMALS_MAX; i++)
		step *= 10;
	struct weight rounded = cell->number;
	(void)weight_add(&rounded, (struct weight){ 0, step / 2 }); /* the largest number is rounded down */
	len += number_format(text + len, rounded.whole);

	char fraction[NUMBER_TEXT_MAX]; /* "0.25" */
	number_format_fixed(fraction, rounded.nanos / step, decimals);
	memcpy(text + len, fraction + 1, decimals + 1);
	return len + decimals + 1;
}
