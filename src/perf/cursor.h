/* Reading binary fields in this machine's byte order, at any alignment. Reading past the end gives zeros and empty
 * slices and sets `overran`, so a parser checks once, when it is done. */
#ifndef FG_PERF_CURSOR_H
#define FG_PERF_CURSOR_H

#include "base/compiler.h"
#include "base/slice.h"

struct cursor {
	struct slice rest;
	bool overran;
};

static inline struct slice cursor_array(struct cursor *cursor, uint64_t count, uint64_t item_size)
{
	uint64_t size;
	if (unlikely(__builtin_mul_overflow(count, item_size, &size) || size > cursor->rest.len)) {
		cursor->overran = true;
		cursor->rest.len = 0;
		return cursor->rest;
	}
	struct slice bytes = slice_take(cursor->rest, (size_t)size);
	cursor->rest = slice_skip(cursor->rest, (size_t)size);
	return bytes;
}

static inline struct slice cursor_bytes(struct cursor *cursor, uint64_t size)
{
	return cursor_array(cursor, size, 1);
}

static inline void cursor_copy(struct cursor *cursor, void *target, size_t size)
{
	struct slice bytes = cursor_bytes(cursor, size);
	if (bytes.len == size)
		memcpy(target, bytes.ptr, size);
	else
		memset(target, 0, size);
}

static inline uint32_t cursor_u32(struct cursor *cursor)
{
	uint32_t value;
	cursor_copy(cursor, &value, sizeof(value));
	return value;
}

static inline uint64_t cursor_u64(struct cursor *cursor)
{
	uint64_t value;
	cursor_copy(cursor, &value, sizeof(value));
	return value;
}

/* The text in a field of `size` bytes that is padded with NULs. */
static inline struct slice cursor_text(struct cursor *cursor, uint64_t size)
{
	struct slice field = cursor_bytes(cursor, size);
	return slice_next_field(&field, '\0');
}

#endif
