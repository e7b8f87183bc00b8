/* Distributions compress their debug files, and inflating the C library's takes longer than all else in a short run. So
 * an inflated copy is cached. A file that is compressed with zstd, which older libelf cannot undo, is always copied. */
#ifndef FG_SYMBOLS_INFLATED_H
#define FG_SYMBOLS_INFLATED_H

#include <gelf.h>

#include "base/buffer.h"

struct inflated {
	Elf *elf;            /* NULL: the original serves */
	struct buffer image; /* unless it is in the cache */
};

/* Make a copy of `elf` in which the sections that `is_wanted` are not compressed, if that helps. Code, data and other
 * compressed sections are left out. Returns NULL, or why neither can be read. */
const char *inflated_init(struct inflated *copy, Elf *elf, bool (*is_wanted)(const char *section_name), bool may_cache);
void inflated_release(struct inflated *copy);

#endif
