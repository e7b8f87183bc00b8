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

/* Replaces the file in one step, with the parts joined. */
void cache_store(const char *name, const struct slice *parts, size_t count);

#endif
