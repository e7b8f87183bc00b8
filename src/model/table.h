/* Rows of typed cells, which the analyses fill and the table writers print. A table is told its order before it gets
 * its rows, and holds few more of them than will be printed. */
#ifndef FG_MODEL_TABLE_H
#define FG_MODEL_TABLE_H

#include "base/arena.h"
#include "model/row-sort.h"

#define TABLE_COLUMNS_MAX 32

enum cell_type {
	CELL_TEXT,
	CELL_NUMBER,
	CELL_AMOUNT, /* in the table's unit */
	CELL_NS,
	CELL_PERCENT,
};

/* A list of columns ends with a zeroed one. */
struct table_column {
	const char *name;    /* for programs and --sort */
	const char *heading; /* for people */
	enum cell_type type;
	unsigned decimals;  /* round to exactly this many, at most 9; 0: print the number as it is */
	unsigned sort_rank; /* 1 for the column that orders the rows by default, 2 for the one that breaks its ties */
	unsigned drop_rank; /* a narrow terminal loses the highest first; 0: never */
	const char *sums;   /* the column whose running sum this is; table_finish fills it */
	bool is_identifier; /* its digits are not grouped */
	bool follows_names; /* as text, where other figures come first */
	bool is_path;       /* people see only its end */
	bool is_on_request; /* it comes last, and the table has it once its column_count is raised */
	bool is_change;     /* shown with its sign, and sorted by its size */
	bool differential;  /* only a differential table has it; such columns come last, and lead the order */
};

enum sort_direction {
	SORT_NATURAL, /* numbers falling, text rising */
	SORT_RISING,
	SORT_FALLING,
};

/* Rows are sorted by a column, with empty cells last. Ties, and all rows if there is no such column, take the default
 * order. Without sort ranks, that is the order in which the rows were added. */
struct table_order {
	struct slice column;
	enum sort_direction direction;
	size_t top; /* how many rows are kept; 0: all */
};

/* Makes each row when it is read, for a table that is in order already and too large to hold. */
struct row_maker {
	void (*fill)(const struct row_maker *maker, size_t index, struct cell *row);
	void (*free)(struct row_maker *maker);
};

struct table {
	const char *name, *title;
	const char *unit; /* of CELL_AMOUNT, as in a profile's traits */
	const struct table_column *columns;
	size_t column_count;
	size_t row_size;            /* in cells, with room for the columns on request */
	VECTOR(struct cell *) rows; /* with a maker, only the count */
	struct row_maker *maker;    /* owned, or NULL */
	size_t rows_left_out;
	const char *note;   /* what a reader should know about the figures, or NULL */
	bool says_little;   /* it is not worth printing when nobody has asked for it */
	struct arena texts; /* holds the rows, and any text that a builder makes up */

	row_keys keys;
	size_t top;
	size_t rows_made; /* those past the count wait to be used again */
	bool is_full;     /* the first `top` rows are sorted, and a new one must come before the last of them */
};

void table_set_columns(struct table *table, const struct table_column *columns, bool differential);
/* After the columns and before the rows. Without it, all rows stay as they were added. */
void table_set_order(struct table *table, struct table_order order);
void table_release(struct table *table);

/* A new row of empty cells. If the table has an order, the row must be filled before the next call. */
struct cell *table_add_row(struct table *table);
/* Whether one cell shows that its row would not be kept, which then counts as left out and must not be added. */
bool table_leaves_out(struct table *table, size_t column, struct cell cell);
/* In place of adding rows. */
void table_set_maker(struct table *table, struct row_maker *maker, size_t row_count);
/* After the last row: sort them, and keep the top ones. */
void table_finish(struct table *table);

/* The row may be made in `room`. */
const struct cell *table_row(const struct table *table, size_t index, struct cell room[TABLE_COLUMNS_MAX]);

/* The column's index, or -1. The name may lack a final _ns or _us. */
int table_find_column(const struct table *table, struct slice name);

#endif
