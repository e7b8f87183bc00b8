/* The numbers and strings of a flight recording. Reading past the end gives zeros and marks the cursor, so a caller
 * checks once, after a whole record. */
#ifndef FG_COLLAPSE_JFR_WIRE_H
#define FG_COLLAPSE_JFR_WIRE_H

#include "base/buffer.h"

#define JFR_NESTING_MAX 32

struct jfr_cursor {
	struct slice rest;
	bool has_failed;
};

static inline void jfr_fail(struct jfr_cursor *cursor)
{
	cursor->rest.len = 0;
	cursor->has_failed = true;
}

static inline struct slice jfr_bytes(struct jfr_cursor *cursor, uint64_t count)
{
	if (unlikely(count > cursor->rest.len)) {
		jfr_fail(cursor);
		count = 0;
	}
	struct slice bytes = slice_take(cursor->rest, count);
	cursor->rest = slice_skip(cursor->rest, count);
	return bytes;
}

static inline uint8_t jfr_byte(struct jfr_cursor *cursor)
{
	return (uint8_t)slice_last(jfr_bytes(cursor, 1));
}

/* Seven bits to a byte, lowest first; unlike in protobuf, a ninth byte has eight. */
static inline uint64_t jfr_number(struct jfr_cursor *cursor)
{
	uint64_t number = 0;
	for (unsigned shift = 0; shift < 56; shift += 7) {
		uint64_t byte = jfr_byte(cursor);
		number |= (byte & 0x7f) << shift;
		if (byte < 0x80)
			return number;
	}
	return number | (uint64_t)jfr_byte(cursor) << 56;
}

/* The number of items that follow, each of which takes at least a byte. */
static inline uint64_t jfr_count(struct jfr_cursor *cursor)
{
	uint64_t count = jfr_number(cursor);
	if (likely(count <= cursor->rest.len))
		return count;
	jfr_fail(cursor);
	return 0;
}

/* Take a string and append it to `text` as UTF-8, unless that is NULL. If it only refers to the pool of strings, set
 * `*key` and return true. */
bool jfr_string(struct jfr_cursor *cursor, struct buffer *text, uint64_t *key);

#endif
