/* Names as they can be shown on a terminal. */
#ifndef FG_RENDER_PRINTABLE_H
#define FG_RENDER_PRINTABLE_H

#include "base/buffer.h"

/* Append `text` as valid UTF-8 that cannot steer a terminal. Tabs and line ends become blanks, unless they are kept;
 * other controls and stray bytes are spelled \x1b, and marks that reorder or break a line \u202e. */
void printable_add(struct buffer *buffer, struct slice text, bool keep_white_space);

/* The rest takes what printable_add made, and measures it in a terminal's columns. */
size_t printable_width(struct slice text);
/* The longest start and end that fit. */
struct slice printable_head(struct slice text, size_t width);
struct slice printable_tail(struct slice text, size_t width);

#endif
