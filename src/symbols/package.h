/* Which of the system's packages a file came from. */
#ifndef FG_SYMBOLS_PACKAGE_H
#define FG_SYMBOLS_PACKAGE_H

#include "base/buffer.h"

/* Append the name of the Debian package that has the file. False if none has, or dpkg is not in use. */
bool package_add_name(struct buffer *name, const char *path);

#endif
