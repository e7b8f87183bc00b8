/* A stable sort for items that come in long ordered runs, as events do. It takes one pass, and no memory, if they are
 * in order already. It is inlined so that the comparison is too. */
#ifndef FG_BASE_SORT_H
#define FG_BASE_SORT_H

#include <stdbool.h>
#include <string.h>

#include "base/mem.h"

typedef bool sort_precedes(const void *a, const void *b);

/* Where the items from `begin` on stop being in order. */
static ALWAYS_INLINE const char *sort_end_of_run(const char *begin, const char *end, size_t size,
                                                 sort_precedes *precedes)
{
	const char *at = begin < end ? begin + size : end;
	while (at < end && !precedes(at, at - size))
		at += size;
	return at;
}

/* Merge each run with the next. */
static ALWAYS_INLINE void sort_merge_runs(const char *from, char *to, size_t count, size_t size,
                                          sort_precedes *precedes)
{
	for (const char *left = from, *last = from + count * size, *end; left < last; left = end) {
		const char *middle = sort_end_of_run(left, last, size, precedes), *right = middle;
		end = sort_end_of_run(middle, last, size, precedes);
		for (; left < middle || right < end; to += size) {
			bool takes_left = right == end || (left < middle && !precedes(right, left));
			memcpy(to, takes_left ? left : right, size);
			left += takes_left ? size : 0;
			right += takes_left ? 0 : size;
		}
	}
}

/* Takes `items`, a block of base/mem.h, and returns the block that holds them sorted. That has room for `count`. */
static ALWAYS_INLINE void *sort_runs(void *items, size_t count, size_t size, sort_precedes *precedes)
{
	char *from = items, *spare = NULL;
	while (count && sort_end_of_run(from, from + count * size, size, precedes) < from + count * size) {
		char *merged = spare ? spare : mem_resize(NULL, count, size);
		sort_merge_runs(from, merged, count, size, precedes);
		spare = from;
		from = merged;
	}
	mem_free(spare);
	return from;
}

#endif
