/* One line of a profiler's CSV export. Titles match in any case, and spaces around a field are not part of it. */
#ifndef FG_COLLAPSE_TREES_CSV_ROW_H
#define FG_COLLAPSE_TREES_CSV_ROW_H

#include "collapse/count.h"

/* The comma, semicolon or tab after the header's first title, if that is `title`; else NUL. */
char csv_row_delimiter(struct slice header, const char *title);
/* The index of the first column whose title starts with `title`, or -1. */
int csv_row_column(struct slice header, char delimiter, const char *title);
/* The field without its outer quotes. False if the line ends before it, or within its quotes. */
bool csv_row_field(struct slice line, char delimiter, int column, struct slice *field);
/* Append a field, with each doubled quote as one. */
void csv_row_add_text(struct buffer *buffer, struct slice field);
/* A whole number whose thousands may be marked in any locale's way. Returns as count_parse does. */
int csv_row_count(struct input *in, struct slice field, uint64_t *count);

#endif
