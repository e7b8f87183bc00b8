/* Shell prompts in a profile that was copied from a terminal. Each line is judged by itself, wherever it stands. */
#ifndef FG_COLLAPSE_PROMPT_H
#define FG_COLLAPSE_PROMPT_H

#include "collapse/format.h"

/* Whether the line has a prompt's shape, or is what ssh or script(1) prints around a session. */
bool prompt_matches(struct slice line);

/* From now on input_next_line passes over such lines. One that `format` could read as well, such as
 * "me@box:~$ head -n 20" in folded text, gets a warning; one that it is certain of is left to it. */
void prompt_pass_over(struct input *in, const struct format *format);

#endif
