/* The no-break spaces that a web page or a mail puts into a text in place of its blanks. */
#ifndef FG_COLLAPSE_NO_BREAK_H
#define FG_COLLAPSE_NO_BREAK_H

#include "collapse/format.h"

/* Warn if one of the first lines is indented with them, or has more of them than blanks. A name may hold a few, so
 * they are not replaced. */
void no_break_warn(struct input *in, struct probe probe);

#endif
