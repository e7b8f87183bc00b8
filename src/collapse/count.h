/* The counts and times that the readers of text weigh by. */
#ifndef FG_COLLAPSE_COUNT_H
#define FG_COLLAPSE_COUNT_H

#include "base/clock.h"
#include "io/input.h"

/* Whether the text is digits, perhaps with a decimal point or comma and more digits. */
bool count_is_decimal(struct slice text);

/* Such a number times `scale`, rounded. Returns 1, 0 if the text is something else, or -1 after reporting that the
 * result passes the limit. */
int count_parse_decimal(struct input *in, struct slice text, uint64_t scale, uint64_t *value);

/* The same for digits alone. */
int count_parse(struct input *in, struct slice text, uint64_t *value);

/* Report that a count or a sum passes the limit. Returns -1. */
int count_refuse(struct input *in);

/* To be called for a line that ends in a count, which cannot be trusted if the input ends there without a newline. */
void count_warn_if_cut(struct input *in);

#endif
