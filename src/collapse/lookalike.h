/* Files that people take for a profile that we read. Many have lines that end in numbers, and would pass for folded
 * text. */
#ifndef FG_COLLAPSE_LOOKALIKE_H
#define FG_COLLAPSE_LOOKALIKE_H

#include "collapse/format.h"

/* What the input is and what to do instead, to follow "this is"; NULL if it is none of them. */
const char *lookalike_describe(struct probe probe);
/* The same by weaker signs, for an input of which no format is certain. */
const char *lookalike_describe_unclaimed(struct probe probe);

#endif
