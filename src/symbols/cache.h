/* Files that are slow to make and the same from run to run, kept in $XDG_CACHE_HOME/fg-tools or ~/.cache/fg-tools.
 * Only their owner can read them, and only the user's own are trusted. Any failure merely costs time. */
#ifndef FG_SYMBOLS_CACHE_H
#define FG_SYMBOLS_CACHE_H

#include "base/slice.h"

/* A descriptor for reading, or -1. The caller checks that the content is what it wants. */
int cache_open(const char *name);

/* Whether there is a place for cache_store to write. */
bool cache_is_usable(void);

/* Replaces the file in one step. */
void cache_store(const char *name, struct slice bytes);

#endif
