/* Rows of typed cells, which the analyses fill and the table writers print. */
#ifndef FG_MODEL_TABLE_H
#define FG_MODEL_TABLE_H

#include "base/arena.h"
#include "base/mem.h"
#include "model/weight.h"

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
	const char *sums;   /* the column whose running sum this is; table_sort fills it */
	bool is_identifier; /* its digits are not grouped */
	bool follows_names; /* as text, where other figures come first */
	bool is_path;       /* people see only its end */
	bool is_on_request; /* it comes last, and the table has it once its column_count is raised */
	bool is_change;     /* shown with its sign, and sorted by its size */
	bool differential;  /* only a differential table has it; such columns come last, and lead the order */
};

/* A zeroed cell is empty. */
struct cell {
	union {
		struct slice text; /* must outlive the table; see `table.texts` */
		struct weight number;
	};
	bool present, negative;
};

struct table {
	const char *name, *title;
	const char *unit; /* of CELL_AMOUNT, as in a profile's traits */
	const struct table_column *columns;
	size_t column_count;
	size_t row_size; /* in cells; the differential columns have room in every table */
	VECTOR(struct cell *) rows;
	size_t rows_left_out;
	const char *note;   /* what a reader should know about the figures, or NULL */
	struct arena texts; /* holds the rows, and any text that a builder makes up */
};

enum sort_direction {
	SORT_NATURAL, /* numbers falling, text rising */
	SORT_RISING,
	SORT_FALLING,
};

/* Sets all but the name, title and unit. */
void table_set_columns(struct table *table, const struct table_column *columns, bool differential);
void table_release(struct table *table);

/* A new row of empty cells. */
struct cell *table_add_row(struct table *table);

/* The column's index, or -1. The name may lack a final _ns or _us. */
int table_find_column(const struct table *table, struct slice name);

/* Sort by a column, with empty cells last; ties, and all rows if `column` is -1, take the default order. Without
 * sort ranks, that is the order in which the rows were added. */
void table_sort(struct table *table, int column, enum sort_direction direction);
void table_keep_top(struct table *table, size_t count);

static inline struct cell cell_text(struct slice text)
{
	return (struct cell){ .text = text, .present = true };
}

static inline struct cell cell_weight(struct weight number)
{
	return (struct cell){ .number = number, .present = true };
}

static inline struct cell cell_u64(uint64_t number)
{
	return cell_weight(weight_of(number));
}

/* Empty unless the number's size is below 2^64. */
struct cell cell_double(double number);
/* `after` - `before` */
struct cell cell_change(struct weight before, struct weight after);
/* `amount` / `count`, rounded down to nine decimals; empty if `count` is 0. */
struct cell cell_mean(struct weight amount, uint64_t count);

/* A number as JSON and spreadsheets read it, in at most NUMBER_TEXT_MAX bytes and with no NUL. Returns the length. */
size_t cell_format(char *text, const struct cell *cell, unsigned decimals);

#endif
