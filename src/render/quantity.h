/* A counter's value with its unit, as people read it: "2.5 ms", "587.5 MHz". page/axis.js has the same units. */
#ifndef FG_RENDER_QUANTITY_H
#define FG_RENDER_QUANTITY_H

#include "base/buffer.h"

/* Hz, but never shown as GHz. */
#define QUANTITY_UP_TO_MHZ "Hz-MHz"

/* Whether the unit has a symbol and prefixes. Any other follows the number as it is. */
bool quantity_knows(const char *unit);

/* Append four digits, with the prefix that suits the value. */
void quantity_add(struct buffer *text, double value, const char *unit);
/* Append all digits, with the prefix that suits `magnitude`. */
void quantity_add_exact(struct buffer *text, double value, const char *unit, double magnitude);

#endif
