/* MiniDebugInfo: the symbol table that Fedora, Android and others keep, compressed, inside a stripped file. */
#ifndef FG_SYMBOLS_MINI_DEBUG_H
#define FG_SYMBOLS_MINI_DEBUG_H

#include <gelf.h>

#include "base/buffer.h"

/* The ELF file within `elf`, unpacked into `image`, which must outlive it. NULL if there is none, and then `*problem`
 * is set if there should have been. */
Elf *mini_debug_open(Elf *elf, struct buffer *image, const char **problem);

#endif
