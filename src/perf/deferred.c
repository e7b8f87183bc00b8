#include "perf/deferred.h"

#include "perf/cursor.h"

/* The end of such a chain: the marker, and what tells this entry to the kernel from the thread's others. */
#define PROMISE_SIZE (2 * sizeof(uint64_t))

struct held_samples {
	VECTOR(struct perf_record *) list; /* each with its parts behind it */
};

void deferred_release(struct deferred *deferred)
{
	for (size_t i = 0; i < deferred->threads.count; i++) {
		struct held_samples *held = &deferred->threads.items[i];
		while (held->list.count)
			mem_free(held->list.items[--held->list.count]);
		mem_free(held->list.items);
	}
	mem_free(deferred->threads.items);
	intmap_release(&deferred->by_thread);
	buffer_release(&deferred->chain);
}

static bool find_cookie(struct slice chain, uint64_t *cookie)
{
	if (chain.len < PROMISE_SIZE)
		return false;
	struct cursor cursor = { .rest = slice_skip(chain, chain.len - PROMISE_SIZE) };
	bool is_promised = cursor_u64(&cursor) == CHAIN_USER_DEFERRED;
	*cookie = cursor_u64(&cursor);
	return is_promised;
}

bool deferred_hold(struct deferred *deferred, const struct perf_record *sample)
{
	if (likely(!find_cookie(sample->parts[PART_CHAIN], &(uint64_t){ 0 })))
		return false;
	uint32_t *index = intmap_put(&deferred->by_thread, (uint32_t)sample->tid);
	if (!*index) {
		VECTOR_PUSH(deferred->threads, (struct held_samples){ 0 });
		*index = (uint32_t)deferred->threads.count;
	}
	struct perf_record *copy = mem_alloc(1, sizeof(*copy) + record_parts_size(sample));
	*copy = record_copy(sample, (char *)(copy + 1));
	VECTOR_PUSH(deferred->threads.items[*index - 1].list, copy);
	return true;
}

/* `chain` may be NULL. */
static int give_up(struct deferred *deferred, struct held_samples *held, const struct perf_record *chain,
                   deferred_taker *take, void *context)
{
	int status = 0;
	for (size_t i = 0; i < held->list.count; i++) {
		struct perf_record *sample = held->list.items[i];
		struct slice *own = &sample->parts[PART_CHAIN];
		uint64_t cookie, marker = CHAIN_USER;
		if (chain && find_cookie(*own, &cookie) && cookie == chain->cookie) {
			deferred->chain.len = 0;
			buffer_add(&deferred->chain, slice_take(*own, own->len - PROMISE_SIZE));
			buffer_add(&deferred->chain, (struct slice){ (const char *)&marker, sizeof(marker) });
			buffer_add(&deferred->chain, chain->parts[PART_CHAIN]);
			*own = buffer_slice(&deferred->chain);
		} else {
			own->len -= sizeof(cookie);
			deferred->unmatched++;
		}
		status = status < 0 ? status : take(context, sample);
		mem_free(sample);
	}
	held->list.count = 0;
	return status;
}

int deferred_resolve(struct deferred *deferred, const struct perf_record *record, deferred_taker *take, void *context)
{
	uint32_t index = intmap_get(&deferred->by_thread, (uint32_t)record->tid);
	return index ? give_up(deferred, &deferred->threads.items[index - 1],
	                       record->type == RECORD_DEFERRED_CHAIN ? record : NULL, take, context)
	             : 0;
}

int deferred_resolve_all(struct deferred *deferred, deferred_taker *take, void *context)
{
	for (size_t i = 0; i < deferred->threads.count; i++)
		if (give_up(deferred, &deferred->threads.items[i], NULL, take, context) < 0)
			return -1;
	return 0;
}
