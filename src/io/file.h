/* Regular files whose paths come from a profile or from the system, and so may name anything. */
#ifndef FG_IO_FILE_H
#define FG_IO_FILE_H

#include "base/buffer.h"
#include <sys/stat.h>

/* A descriptor for reading, or -1 with errno set: EINVAL for what is not a regular file, which is never opened. */
int regular_file_open(int folder, const char *path, struct stat *status);

/* Replace `text` with all of a small one. Returns 0 or an errno. */
int regular_file_read(const char *path, struct buffer *text);

#endif
