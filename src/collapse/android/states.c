#include "collapse/android/states.h"

#include <stdlib.h>

struct numbered_change {
	struct state_change change;
	size_t number;
};

static struct state_cursor first_of(const struct state_log *log)
{
	struct state_cursor cursor = { buffer_slice(&log->bytes), { .time_ns = log->first_ns } };
	state_cursor_advance(&cursor);
	return cursor;
}

void state_log_shorten(struct state_log *log)
{
	struct state_cursor cursor = first_of(log);
	for (;; state_cursor_advance(&cursor)) {
		log->forgotten_ns = MAX_OF(log->forgotten_ns, cursor.next.time_ns);
		if (cursor.rest.len <= log->bytes.len / 2)
			break;
	}
	log->first_ns = cursor.next.time_ns;
	memmove(log->bytes.data, cursor.rest.ptr, cursor.rest.len);
	log->bytes.len = cursor.rest.len;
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
	for (struct state_cursor cursor = first_of(log); cursor.next.time_ns != UINT64_MAX;
	     state_cursor_advance(&cursor))
		VECTOR_PUSH(all, (struct numbered_change){ cursor.next, all.count });
	if (all.count)
		qsort(all.items, all.count, sizeof(*all.items), by_time);
	log->bytes.len = 0;
	log->first_ns = log->last_ns = 0;
	for (size_t i = 0; i < all.count; i++)
		state_log_add(log, all.items[i].change);
	mem_free(all.items);
	return first_of(log);
}
