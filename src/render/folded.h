/* Folded text: a line for each stack, sorted by the bytes of the stack. */
#ifndef FG_RENDER_FOLDED_H
#define FG_RENDER_FOLDED_H

#include "base/output.h"
#include "model/profile.h"

/* With `plain`, the leading line that states the unit and layout is left out. */
void folded_write(struct output *out, const struct profile *profile, bool plain);

#endif
