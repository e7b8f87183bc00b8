/* What a terminal session puts above a profile. It has to be recognised, because a command such as `head -n 20` is also
 * a valid folded stack. */
#ifndef FG_MODEL_PROMPT_H
#define FG_MODEL_PROMPT_H

#include "base/slice.h"

/* Whether the line starts with a shell's prompt, or is the last one that ssh or script(1) prints before the shell. */
bool prompt_matches(struct slice line);

#endif
