#include "model/row-sort.h"

/* Rows are sorted by one key at a time, with a copy of its cell at hand, so that comparing reads no row. */
struct sort_item {
	struct cell cell;
	struct cell *row;
};

static inline int compare_values(const struct cell *a, const struct cell *b, const struct row_key *key)
{
	if (key->is_text)
		return a->text.ptr == b->text.ptr ? COMPARE(a->text.len, b->text.len) : slice_compare(a->text, b->text);
	if (key->ignores_sign || (!a->negative && !b->negative))
		return weight_compare(a->number, b->number);
	return a->negative == b->negative ? weight_compare(b->number, a->number) : COMPARE(b->negative, a->negative);
}

static inline int compare_cells(const struct cell *a, const struct cell *b, const struct row_key *key)
{
	if (!a->present || !b->present)
		return COMPARE(b->present, a->present);
	return key->falling ? compare_values(b, a, key) : compare_values(a, b, key);
}

int row_key_compare(const struct row_key *key, const struct cell *a, const struct cell *b)
{
	return compare_cells(a, b, key);
}

int rows_compare(const struct cell *a, const struct cell *b, const row_keys *keys)
{
	int order = 0;
	for (size_t i = 0; !order && i < keys->count; i++)
		order = compare_cells(&a[keys->items[i].column], &b[keys->items[i].column], &keys->items[i]);
	return order;
}

/* The items before `middle` are sorted, and so are the others. */
static void merge(struct sort_item *items, size_t middle, size_t count, struct sort_item *spare,
                  const struct row_key *key)
{
	if (compare_cells(&items[middle - 1].cell, &items[middle].cell, key) <= 0)
		return;
	memcpy(spare, items + middle, (count - middle) * sizeof(*items));
	for (size_t left = middle, right = count - middle; right;) {
		struct sort_item *last = &items[left + right - 1];
		bool takes_left = left && compare_cells(&items[left - 1].cell, &spare[right - 1].cell, key) > 0;
		*last = takes_left ? items[--left] : spare[--right];
	}
}

/* By merging, since qsort need not keep ties in order. `spare` has room for half of the items. */
static void sort_items(struct sort_item *items, size_t count, struct sort_item *spare, const struct row_key *key)
{
	for (size_t i = 0; i < count; i++)
		items[i].cell = items[i].row[key->column];
	for (size_t width = 1; width < count; width *= 2)
		for (size_t first = 0; first + width < count; first += 2 * width)
			merge(items + first, width, MIN_OF(2 * width, count - first), spare, key);
}

void rows_sort(struct cell **rows, size_t count, const row_keys *keys)
{
	if (!keys->count)
		return;
	CLEANUP(mem_freep) struct sort_item *items = mem_resize(NULL, count + count / 2, sizeof(*items));
	CLEANUP(mem_freep)
	bool *differs = mem_alloc(count, sizeof(*differs)); /* from the row before, in a key so far */
	for (size_t i = 0; i < count; i++)
		items[i].row = rows[i];
	for (const struct row_key *key = keys->items; key < keys->items + keys->count; key++) {
		for (size_t first = 0, end; first < count; first = end) {
			for (end = first + 1; end < count && !differs[end];)
				end++;
			if (end - first > 1)
				sort_items(items + first, end - first, items + count, key);
			for (size_t i = first + 1; i < end; i++)
				differs[i] = compare_cells(&items[i - 1].cell, &items[i].cell, key) != 0;
		}
	}
	for (size_t i = 0; i < count; i++)
		rows[i] = items[i].row;
}
