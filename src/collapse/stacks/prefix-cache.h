/* The nodes of prefixes of folded lines, "a;b;" of "a;b;c 1", for text that is not sorted.
 *
 * A prefix is not kept. It is known by its 64-bit hash, and by a check made of its length and its last bytes: two are
 * confused only if both agree. The cache is bounded, and forgets. */
#ifndef FG_COLLAPSE_STACKS_PREFIX_CACHE_H
#define FG_COLLAPSE_STACKS_PREFIX_CACHE_H

#include "model/profile.h"

#define PREFIX_SEARCHES_MAX 32
/* Each try hashes nearly the whole line; this many cost about what walking it does. */
#define PREFIX_TRIES_MAX 6

struct prefix_node {
	uint32_t end; /* the prefix's length, with its last ';' */
	node_id node;
};

struct prefix_try {
	uint64_t hash;
	uint32_t check, end;
};

struct prefix_search {
	struct slice text;
	struct prefix_node found; /* a long prefix, or the empty one */
	uint32_t miss_count;
	struct prefix_try misses[PREFIX_TRIES_MAX]; /* the longest first */
};

struct prefix_cache;

struct prefix_cache *prefix_cache_new(void);
void prefix_cache_free(struct prefix_cache *cache);

/* Complete the searches, of which the caller has set the texts. */
void prefix_cache_find(const struct prefix_cache *cache, struct prefix_search *searches, size_t count);

/* Tell of each prefix that is longer than the one found, in ascending order. */
void prefix_cache_learn(struct prefix_cache *cache, struct prefix_search *search, struct prefix_node prefix);

#endif
