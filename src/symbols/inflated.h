/* Distributions compress their debug files, and inflating the C library's takes longer than all else in a short run. So
 * an inflated copy is cached. */
#ifndef FG_SYMBOLS_INFLATED_H
#define FG_SYMBOLS_INFLATED_H

#include <gelf.h>
#include <stdbool.h>

/* A copy of `elf` in which the sections that `is_wanted` are not compressed, for the caller to end. Other
 * compressed sections are left out. NULL if it has no such sections or there can be no copy. */
Elf *inflated_copy(Elf *elf, bool (*is_wanted)(const char *section_name));

#endif
