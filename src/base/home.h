/* Paths with '~' for a user's home, so that a file that is passed on does not tell who made it. */
#ifndef FG_BASE_HOME_H
#define FG_BASE_HOME_H

#include "base/buffer.h"

/* Append the path, with '~' for $HOME or for any home in a usual place, such as /home/NAME. */
void home_hide(struct buffer *out, struct slice path);
/* Append it with $HOME for a leading '~'. */
void home_expand(struct buffer *out, struct slice path);

#endif
