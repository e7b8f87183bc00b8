/* Text as it can be shown on a terminal. Messages, tables and every other output to one are escaped here. */
#ifndef FG_BASE_PRINTABLE_H
#define FG_BASE_PRINTABLE_H

#include "base/buffer.h"

/* Append `text` as valid UTF-8 that cannot steer a terminal. Stray bytes, and control characters other than those in
 * `kept`, are spelled \x1b; marks that reorder or break a line, \u202e. */
void printable_add(struct buffer *buffer, struct slice text, const char *kept);
/* The same for one cell of a line: tabs and line ends become blanks. */
void printable_add_cell(struct buffer *buffer, struct slice text);

/* The rest takes what those made, and measures it in a terminal's columns. */
size_t printable_width(struct slice text);
/* The longest start and end that fit. */
struct slice printable_head(struct slice text, size_t width);
struct slice printable_tail(struct slice text, size_t width);

#endif
