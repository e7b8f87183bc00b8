/* Hashing, by xxHash. Values are the same on every machine. */
#ifndef FG_BASE_HASH_H
#define FG_BASE_HASH_H

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/slice.h"

static inline uint64_t hash_bytes(struct slice bytes)
{
	return XXH3_64bits(bytes.ptr, bytes.len);
}

static inline uint64_t hash_bytes_seeded(struct slice bytes, uint64_t seed)
{
	return XXH3_64bits_withSeed(bytes.ptr, bytes.len, seed);
}

static inline uint64_t hash_u64(uint64_t value)
{
	return XXH3_64bits(&value, sizeof(value));
}

#endif
