/* Files that are slow to make and the same from run to run, kept in $XDG_CACHE_HOME/fg-tools or ~/.cache/fg-tools.
 * Only their owner can read them, and only the user's own are trusted. Any failure merely costs time.
 * Each ends in a checksum of its content. */
#ifndef FG_SYMBOLS_CACHE_H
#define FG_SYMBOLS_CACHE_H

#include "base/slice.h"

/* A descriptor for reading, or -1. The caller maps the file, and checks that its content is what it wants. */
int cache_open(const char *name);

/* What was stored, given all the bytes of the file; empty if any is damaged. This reads them all, at some 5 GB/s, so
 * store only what is used. */
struct slice cache_content(struct slice file);

/* Whether there is a place for cache_store to write. */
bool cache_is_usable(void);

/* Replaces the file in one step. */
void cache_store(const char *name, struct slice content);

#endif
