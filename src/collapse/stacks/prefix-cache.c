#include "collapse/stacks/prefix-cache.h"

#include "base/hash.h"

#define SLOTS_FIRST ((size_t)1 << 10)
#define SLOTS_MAX ((size_t)1 << 20)
#define SLOTS_GROWTH 4

struct slot {
	uint64_t hash;
	uint32_t check;
	node_id node; /* 0: free */
};

struct prefix_cache {
	struct slot *slots;
	size_t slot_count, stored;
};

struct prefix_cache *prefix_cache_new(void)
{
	struct prefix_cache *cache = mem_alloc(1, sizeof(*cache));
	cache->slot_count = SLOTS_FIRST;
	cache->slots = mem_alloc(cache->slot_count, sizeof(*cache->slots));
	return cache;
}

void prefix_cache_free(struct prefix_cache *cache)
{
	if (cache)
		mem_free(cache->slots);
	mem_free(cache);
}

static inline struct slot *slot_of(const struct prefix_cache *cache, uint64_t hash)
{
	return &cache->slots[hash & (cache->slot_count - 1)];
}

/* Hash the next shorter prefix, and start to fetch its slot. Returns false if there is none to try. */
static bool begin_try(const struct prefix_cache *cache, struct prefix_search *search)
{
	size_t len = search->miss_count ? search->misses[search->miss_count - 1].end - 1 : search->text.len;
	const char *separator = slice_find_last_byte(slice_take(search->text, len), ';');
	if (!separator || search->miss_count == PREFIX_TRIES_MAX)
		return false;
	struct slice prefix = slice_between(search->text.ptr, separator + 1);
	struct prefix_try *try = &search->misses[search->miss_count];
	*try = (struct prefix_try){ .hash = hash_bytes(prefix), .end = (uint32_t)prefix.len };
	if (prefix.len > sizeof(try->check))
		memcpy(&try->check, separator - sizeof(try->check), sizeof(try->check));
	try->check ^= try->end;
	prefetch(slot_of(cache, try->hash));
	return true;
}

static bool try_has_missed(const struct prefix_cache *cache, struct prefix_search *search)
{
	const struct prefix_try *try = &search->misses[search->miss_count];
	const struct slot *slot = slot_of(cache, try->hash);
	if (slot->node && slot->hash == try->hash && slot->check == try->check) {
		search->found = (struct prefix_node){ try->end, slot->node };
		return false;
	}
	search->miss_count++;
	return true;
}

void prefix_cache_find(const struct prefix_cache *cache, struct prefix_search *searches, size_t count)
{
	struct prefix_search *open[PREFIX_SEARCHES_MAX];
	for (size_t i = 0; i < count; i++) {
		open[i] = &searches[i];
		open[i]->found = (struct prefix_node){ 0 };
		open[i]->miss_count = 0;
	}
	while (count) {
		size_t begun = 0;
		for (size_t i = 0; i < count; i++)
			if (begin_try(cache, open[i]))
				open[begun++] = open[i];
		count = 0;
		for (size_t i = 0; i < begun; i++)
			if (try_has_missed(cache, open[i]))
				open[count++] = open[i];
	}
}

static COLD void grow(struct prefix_cache *cache)
{
	CLEANUP(mem_freep) struct slot *old = cache->slots;
	size_t old_count = cache->slot_count;
	cache->slot_count *= SLOTS_GROWTH;
	cache->slots = mem_alloc(cache->slot_count, sizeof(*cache->slots));
	for (size_t i = 0; i < old_count; i++)
		if (old[i].node)
			*slot_of(cache, old[i].hash) = old[i];
}

void prefix_cache_learn(struct prefix_cache *cache, struct prefix_search *search, struct prefix_node prefix)
{
	if (!search->miss_count || search->misses[search->miss_count - 1].end != prefix.end)
		return;
	const struct prefix_try *try = &search->misses[--search->miss_count];
	if (unlikely(++cache->stored * 2 > cache->slot_count) && cache->slot_count < SLOTS_MAX)
		grow(cache);
	*slot_of(cache, try->hash) = (struct slot){ try->hash, try->check, prefix.node };
}
