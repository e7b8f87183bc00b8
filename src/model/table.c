#include "model/table.h"

#include <assert.h>

#define SORT_RANK_MAX 2

void table_set_columns(struct table *table, const struct table_column *columns, bool differential)
{
	table->columns = columns;
	table->column_count = table->row_size = 0;
	for (; columns->name && (differential || !columns->differential); columns++, table->row_size++)
		table->column_count += !columns->is_on_request;
	assert(table->row_size <= TABLE_COLUMNS_MAX);
}

void table_release(struct table *table)
{
	mem_free((void *)table->rows.items);
	mem_free(table->keys.items);
	if (table->maker)
		table->maker->free(table->maker);
	arena_release(&table->texts);
	*table = (struct table){ 0 };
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

static void add_key(struct table *table, size_t index, enum sort_direction direction)
{
	if (table->columns[index].sums)
		index = (size_t)table_find_column(table, slice_from(table->columns[index].sums));
	const struct table_column *column = &table->columns[index];
	bool is_text = column->type == CELL_TEXT;
	bool falling = direction == SORT_NATURAL ? !is_text : direction == SORT_FALLING;
	VECTOR_PUSH(table->keys, (struct row_key){ index, is_text, column->is_change, falling });
}

static void add_ranked_keys(struct table *table, bool differential)
{
	for (unsigned rank = 1; rank <= SORT_RANK_MAX; rank++)
		for (size_t i = 0; i < table->column_count; i++)
			if (table->columns[i].sort_rank == rank && table->columns[i].differential == differential)
				add_key(table, i, SORT_NATURAL);
}

static void add_default_keys(struct table *table)
{
	size_t given = table->keys.count;
	add_ranked_keys(table, true);
	add_ranked_keys(table, false);
	if (table->keys.count == given)
		return;
	for (size_t i = 0; i < table->column_count; i++)
		if (table->columns[i].type == CELL_TEXT)
			add_key(table, i, SORT_NATURAL);
}

void table_set_order(struct table *table, struct table_order order)
{
	int column = table_find_column(table, order.column);
	if (column >= 0)
		add_key(table, (size_t)column, order.direction);
	add_default_keys(table);
	table->top = order.top;
}

static void cut_to_top(struct table *table)
{
	if (!table->top || table->rows.count <= table->top)
		return;
	table->rows_left_out += table->rows.count - table->top;
	table->rows.count = table->top;
	table->is_full = true;
}

/* Most rows of a long table are dropped after one comparison. The others gather, and are sorted in a batch. */
static void judge_newest_row(struct table *table)
{
	struct cell **rows = table->rows.items;
	if (table->is_full && rows_compare(rows[table->rows.count - 1], rows[table->top - 1], &table->keys) >= 0) {
		table->rows.count--;
		table->rows_left_out++;
	} else if (table->rows.count / 2 >= table->top) {
		rows_sort(rows, table->rows.count, &table->keys);
		cut_to_top(table);
	}
}

struct cell *table_add_row(struct table *table)
{
	size_t size = table->row_size * sizeof(struct cell);
	if (table->top && table->rows.count > table->top)
		judge_newest_row(table);
	if (table->rows.count < table->rows_made)
		return memset(table->rows.items[table->rows.count++], 0, size);
	struct cell *row = memset(arena_alloc(&table->texts, size), 0, size);
	VECTOR_PUSH(table->rows, row);
	table->rows_made++;
	return row;
}

bool table_leaves_out(struct table *table, size_t column, struct cell cell)
{
	const struct row_key *key = table->keys.items;
	if (!table->is_full || !table->keys.count || key->column != column ||
	    row_key_compare(key, &cell, &table->rows.items[table->top - 1][column]) <= 0)
		return false;
	table->rows_left_out++;
	return true;
}

void table_set_maker(struct table *table, struct row_maker *maker, size_t row_count)
{
	assert(!table->keys.count && !table->rows_made);
	table->maker = maker;
	table->rows.count = row_count;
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

void table_finish(struct table *table)
{
	rows_sort(table->rows.items, table->rows.count, &table->keys);
	cut_to_top(table);
	for (size_t i = 0; i < table->column_count; i++)
		if (table->columns[i].sums)
			fill_running_sum(table, i);
}

const struct cell *table_row(const struct table *table, size_t index, struct cell room[TABLE_COLUMNS_MAX])
{
	if (!table->maker)
		return table->rows.items[index];
	table->maker->fill(table->maker, index, memset(room, 0, table->row_size * sizeof(*room)));
	return room;
}
