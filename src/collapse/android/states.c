#include "collapse/android/states.h"

#include <stdlib.h>

#define CHUNK_SIZE_MIN 64
#define CHUNK_SIZE_MAX 8192
/* Some 10,000 changes. */
#define CHUNKS_KEPT 4

struct numbered_change {
	struct state_change change;
	size_t number;
};

static void drop_first(struct state_log *log)
{
	struct state_chunk *first = log->first;
	log->first = first->next;
	mem_free(first);
}

void state_log_release(struct state_log *log)
{
	while (log->first)
		drop_first(log);
	*log = (struct state_log){ 0 };
}

void state_log_grow(struct state_log *log, uint64_t time_ns, bool may_forget)
{
	uint32_t size = log->last ? MIN_OF(2 * log->last->len + CHUNK_SIZE_MIN, CHUNK_SIZE_MAX) : CHUNK_SIZE_MIN;
	struct state_chunk *chunk = mem_alloc(1, sizeof(*chunk) + size);
	*chunk = (struct state_chunk){ .start_ns = time_ns, .size = size };
	*(log->last ? &log->last->next : &log->first) = chunk;
	log->last = chunk;
	size_t kept = 0;
	for (const struct state_chunk *each = log->first; may_forget && each; each = each->next)
		kept += MAX_OF(each->size, CHUNK_SIZE_MAX / 16);
	for (; kept > (size_t)CHUNKS_KEPT * CHUNK_SIZE_MAX; drop_first(log)) {
		kept -= MAX_OF(log->first->size, CHUNK_SIZE_MAX / 16);
		log->forgotten_ns = MAX_OF(log->forgotten_ns, MAX_OF(log->first->start_ns, log->first->next->start_ns));
	}
}

static struct state_cursor first_of(const struct state_log *log)
{
	struct state_cursor cursor = { log->first, 0, { .time_ns = log->first ? log->first->start_ns : 0 } };
	state_cursor_advance(&cursor);
	return cursor;
}

static int by_time(const void *left, const void *right)
{
	const struct numbered_change *a = left, *b = right;
	int order = COMPARE(a->change.time_ns, b->change.time_ns);
	return order ? order : COMPARE(a->number, b->number);
}

struct state_cursor state_log_start(struct state_log *log)
{
	if (!log->is_out_of_order)
		return first_of(log);
	VECTOR(struct numbered_change) all = { 0 };
	for (struct state_cursor cursor = first_of(log); cursor.chunk; state_cursor_advance(&cursor))
		VECTOR_PUSH(all, (struct numbered_change){ cursor.next, all.count });
	if (all.count)
		qsort(all.items, all.count, sizeof(*all.items), by_time);
	state_log_release(log);
	for (size_t i = 0; i < all.count; i++)
		state_log_add(log, all.items[i].change, false);
	mem_free(all.items);
	return first_of(log);
}
