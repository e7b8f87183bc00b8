/* Compressed debug sections, inflated in place as far as they are read. Distributions compress their debug files, and
 * inflating all of the C library's takes longer than all else in a short run. A stream can only be inflated from its
 * start, so what took long is cached. */
#ifndef FG_SYMBOLS_INFLATED_H
#define FG_SYMBOLS_INFLATED_H

#include <gelf.h>

#include "base/slice.h"

struct inflated;
struct inflated_section;

/* With `may_cache`, the file's build id picks its place in the cache. Freeing writes to that, and ends the use of the
 * sections that were added. */
struct inflated *inflated_new(Elf *elf, bool may_cache);
void inflated_free(struct inflated *file);

/* From now on libelf gives the section as not compressed and at its full size, but with zeros beyond what has been
 * reached. NULL if it is not compressed, or cannot be inflated at all. Add all sections before reaching into any. */
struct inflated_section *inflated_add(struct inflated *file, Elf_Scn *section);

/* Inflate the bytes before `end`, or all if there are fewer. Returns those that are ready, which may be more, or fewer
 * if there is a problem. They stay where they are. */
struct slice inflated_reach(struct inflated_section *section, uint64_t end);

/* Why some section could not be inflated, or NULL. zlib's checksum is at the end of a section, so other damage shows
 * only if that is reached. */
const char *inflated_problem(const struct inflated *file);

#endif
