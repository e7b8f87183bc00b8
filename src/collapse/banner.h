/* The lines that a login, a tool or a person has put above a document of JSON, XML or HTML. */
#ifndef FG_COLLAPSE_BANNER_H
#define FG_COLLAPSE_BANNER_H

#include "io/input.h"

/* Whether `text`, which runs from the first word of a line to the end of what is known, starts a document. */
typedef bool banner_end(struct slice text);

/* Remove what precedes the document, if it starts within the first lines, and say whether it does. Below a banner,
 * a line that is also a folded stack starts none. */
bool banner_skip(struct slice *text, banner_end *starts_document);

/* The same for an input; the lines count as malformed, but for prompts. Returns -1 after reporting. */
int banner_consume(struct input *in, banner_end *starts_document);

#endif
