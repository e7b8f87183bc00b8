/* One value of a table: a text or an exact number. Its column says which. */
#ifndef FG_MODEL_CELL_H
#define FG_MODEL_CELL_H

#include "model/weight.h"

/* A zeroed cell is empty. */
struct cell {
	union {
		struct slice text; /* must outlive the table; see `table.texts` */
		struct weight number;
	};
	bool present, negative;
};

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
