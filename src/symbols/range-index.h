/* Address ranges that may nest, for finding the innermost at an address. A zeroed index is empty. */
#ifndef FG_SYMBOLS_RANGE_INDEX_H
#define FG_SYMBOLS_RANGE_INDEX_H

#include "base/mem.h"

struct range {
	uint64_t start, end;
	uint32_t value;
	uint32_t outer; /* 1 + the position of the nearest earlier range that holds `start`, or 0 */
};

struct range_index {
	VECTOR(struct range) ranges;
};

void range_index_release(struct range_index *index);

/* Empty ranges are left out. */
void range_index_add(struct range_index *index, uint64_t start, uint64_t end, uint32_t value);
/* Call this between adding and finding. */
void range_index_sort(struct range_index *index);

/* NULL if no range holds the address. Of equal ranges, that with the greatest value is innermost. */
const struct range *range_index_find(const struct range_index *index, uint64_t address);

#endif
