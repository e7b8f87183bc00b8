/* What a log, a CI job or a mail puts before every line of a text. */
#ifndef FG_COLLAPSE_LINE_PREFIX_H
#define FG_COLLAPSE_LINE_PREFIX_H

#include "collapse/format.h"

/* For formats whose lines start with a name: warn if most of the first lines start with a time stamp or "> ". */
void line_prefix_warn(struct input *in, struct probe probe);

#endif
