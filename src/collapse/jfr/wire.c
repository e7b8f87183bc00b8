#include "collapse/jfr/wire.h"

enum { STRING_NULL, STRING_EMPTY, STRING_POOLED, STRING_UTF8, STRING_UTF16, STRING_LATIN1 };
enum { SURROGATE_HIGH = 0xd800, SURROGATE_LOW = 0xdc00, SURROGATE_BITS = 10, SURROGATE_SIZE = 3 };

/* A surrogate that has been written like a character, or 0. */
static uint32_t surrogate_at(struct slice text)
{
	const unsigned char *bytes = (const unsigned char *)text.ptr;
	if (text.len < SURROGATE_SIZE || bytes[0] != 0xed || bytes[1] < 0xa0)
		return 0;
	return 0xd000 | (bytes[1] & 0x3fU) << 6 | (bytes[2] & 0x3fU);
}

static void add_character(struct buffer *text, uint32_t code)
{
	static const unsigned char leads[] = { 0, 0xc0, 0xe0, 0xf0 };
	int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
	buffer_add_byte(text, (char)(leads[more] | code >> 6 * more));
	while (more--)
		buffer_add_byte(text, (char)(0x80 | (code >> 6 * more & 0x3f)));
}

/* The second half of a pair takes the place of the first. */
static void add_utf16_unit(struct buffer *text, uint32_t unit)
{
	uint32_t last = surrogate_at(slice_skip(buffer_slice(text), text->len - MIN_OF(text->len, SURROGATE_SIZE)));
	if (unit >> SURROGATE_BITS == SURROGATE_LOW >> SURROGATE_BITS && last && last < SURROGATE_LOW) {
		text->len -= SURROGATE_SIZE;
		unit = 0x10000 + ((last - SURROGATE_HIGH) << SURROGATE_BITS) + (unit - SURROGATE_LOW);
	}
	add_character(text, unit);
}

/* The JVM's own UTF-8 spells a character above U+FFFF as two surrogates. */
static void add_utf8(struct buffer *text, struct slice bytes)
{
	while (bytes.len) {
		uint32_t unit = surrogate_at(bytes);
		if (unit)
			add_utf16_unit(text, unit);
		else
			buffer_add_byte(text, bytes.ptr[0]);
		bytes = slice_skip(bytes, unit ? SURROGATE_SIZE : 1);
	}
}

bool jfr_string(struct jfr_cursor *cursor, struct buffer *text, uint64_t *key)
{
	uint8_t encoding = jfr_byte(cursor);
	if (encoding == STRING_POOLED) {
		*key = jfr_number(cursor);
	} else if (encoding == STRING_UTF8) {
		struct slice bytes = jfr_bytes(cursor, jfr_number(cursor));
		if (text)
			add_utf8(text, bytes);
	} else if (encoding == STRING_UTF16 || encoding == STRING_LATIN1) {
		for (uint64_t left = jfr_count(cursor); left; left--) {
			uint16_t unit = encoding == STRING_UTF16 ? (uint16_t)jfr_number(cursor) : jfr_byte(cursor);
			if (text)
				add_utf16_unit(text, unit);
		}
	} else if (encoding != STRING_NULL && encoding != STRING_EMPTY) {
		jfr_fail(cursor);
	}
	return encoding == STRING_POOLED;
}
