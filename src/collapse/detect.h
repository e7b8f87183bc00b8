/* From an opened file to its format. */
#ifndef FG_COLLAPSE_DETECT_H
#define FG_COLLAPSE_DETECT_H

#include "collapse/format.h"

/* Undo compression, encodings and colours, pass over shell prompts, and find the format, unless `forced` names it.
 * `fallback`, if it is not NULL, takes what no format knows.
 * Returns the format's index in the table, with `in` ready for its reader, or -1 after reporting. */
int detect_format(struct input *in, const struct format *forced, const struct format *fallback);

#endif
