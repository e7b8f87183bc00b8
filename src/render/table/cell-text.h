/* A table's cells as people read them: grouped digits, readable units and printable names. */
#ifndef FG_RENDER_TABLE_CELL_TEXT_H
#define FG_RENDER_TABLE_CELL_TEXT_H

#include "base/buffer.h"
#include "model/table.h"

/* The column named "unit", or -1. Its text, which is followed by a NUL, is the unit of its row's amounts in place of
 * the table's. */
int cell_text_unit_column(const struct table *table);

/* Append the cell in column `index` of `row`. A unit that the row's amounts show is not repeated in its own cell. */
void cell_text_add(struct buffer *text, const struct table *table, const struct cell *row, size_t index);

#endif
