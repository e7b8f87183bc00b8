/* Files that are mapped into memory, and may shrink meanwhile: a library is often overwritten in place. */
#ifndef FG_SYMBOLS_MAPPED_FILE_H
#define FG_SYMBOLS_MAPPED_FILE_H

#include "base/slice.h"

/* From now on, the part of any mapped file that is gone reads as zeros, where it would raise SIGBUS. */
void mapped_files_guard(void);
/* Whether that has happened since the last call. */
bool mapped_files_shrank(void);

/* The whole file, guarded; empty on failure. Closes `fd`, which may be -1. */
struct slice mapped_file_adopt(int fd);
void mapped_file_release(struct slice *file);

#endif
