#include "symbols/range-index.h"

#include <stdbool.h>
#include <stdlib.h>

void range_index_release(struct range_index *index)
{
	mem_free(index->ranges.items);
	*index = (struct range_index){ 0 };
}

void range_index_add(struct range_index *index, uint64_t start, uint64_t end, uint32_t value)
{
	if (start < end)
		VECTOR_PUSH(index->ranges, (struct range){ .start = start, .end = end, .value = value });
}

static int compare_outer_first(const void *left, const void *right)
{
	const struct range *a = left, *b = right;
	if (a->start != b->start)
		return COMPARE(a->start, b->start);
	return a->end != b->end ? COMPARE(b->end, a->end) : COMPARE(a->value, b->value);
}

/* Both numbers are 1 + a position, or 0. The range at `number` must not start after the address. */
static uint32_t outwards_to(const struct range *ranges, uint32_t number, uint64_t address)
{
	while (number && ranges[number - 1].end <= address)
		number = ranges[number - 1].outer;
	return number;
}

void range_index_sort(struct range_index *index)
{
	struct range *ranges = index->ranges.items;
	size_t count = index->ranges.count;
	bool is_sorted = true;
	for (size_t i = 1; i < count && is_sorted; i++)
		is_sorted = compare_outer_first(&ranges[i - 1], &ranges[i]) <= 0;
	if (!is_sorted)
		qsort(ranges, count, sizeof(*ranges), compare_outer_first);
	for (size_t i = 0; i < count; i++)
		ranges[i].outer = outwards_to(ranges, (uint32_t)i, ranges[i].start);
}

const struct range *range_index_find(const struct range_index *index, uint64_t address)
{
	const struct range *ranges = index->ranges.items;
	size_t low = 0, high = index->ranges.count;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (ranges[middle].start > address)
			high = middle;
		else
			low = middle + 1;
	}
	uint32_t number = outwards_to(ranges, (uint32_t)low, address);
	return number ? &ranges[number - 1] : NULL;
}
