/* The order of a table's rows. Empty cells come last in either direction. */
#ifndef FG_MODEL_ROW_SORT_H
#define FG_MODEL_ROW_SORT_H

#include "base/mem.h"
#include "model/cell.h"

struct row_key {
	size_t column;
	bool is_text, ignores_sign, falling;
};

/* Each breaks the ties of the one before. */
typedef VECTOR(struct row_key) row_keys;

/* Below 0 if `a` comes first, as for qsort. */
int row_key_compare(const struct row_key *key, const struct cell *a, const struct cell *b);
int rows_compare(const struct cell *a, const struct cell *b, const row_keys *keys);
/* Rows that tie in every key keep their order. */
void rows_sort(struct cell **rows, size_t count, const row_keys *keys);

#endif
