/* A slice borrows bytes that someone else owns. It may hold any byte and is not NUL-terminated.
 * Character classes are ASCII, whatever the locale. */
#ifndef FG_BASE_SLICE_H
#define FG_BASE_SLICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/compiler.h"

struct slice {
	const char *ptr;
	size_t len;
};

static inline bool is_blank(char c)
{
	return c == ' ' || c == '\t' || c == '\r';
}

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
	return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

/* With no branch on whether it is a letter, which could not be predicted. */
static inline bool is_hex_digit(char c)
{
	const uint64_t digits = 0x3ff, letters = 0x3f;
	unsigned bit = (unsigned char)c - (unsigned)'0';
	return bit < 64 && (digits | letters << ('A' - '0') | letters << ('a' - '0')) >> bit & 1;
}

static ALWAYS_INLINE struct slice slice_from(const char *string)
{
	return (struct slice){ string, strlen(string) };
}

static inline struct slice slice_between(const char *begin, const char *end)
{
	return (struct slice){ begin, (size_t)(end - begin) };
}

/* An empty slice may have a null pointer, to which C does not allow adding even 0. The test costs no instruction. */
static inline const char *slice_at(struct slice s, size_t offset)
{
	return offset ? s.ptr + offset : s.ptr;
}

static inline const char *slice_end(struct slice s)
{
	return slice_at(s, s.len);
}

/* The first `count` bytes, and all but those. `count` must not exceed the length. */
static inline struct slice slice_take(struct slice s, size_t count)
{
	return (struct slice){ s.ptr, count };
}

static inline struct slice slice_skip(struct slice s, size_t count)
{
	return (struct slice){ slice_at(s, count), s.len - count };
}

/* Move the first `size` bytes into `item`, if there are that many. */
static inline bool slice_read(struct slice *rest, void *item, size_t size)
{
	if (rest->len < size)
		return false;
	memcpy(item, rest->ptr, size);
	*rest = slice_skip(*rest, size);
	return true;
}

/* The last byte, or NUL for an empty slice. */
static inline char slice_last(struct slice s)
{
	if (s.len == 0)
		return '\0';
	return s.ptr[s.len - 1];
}

static ALWAYS_INLINE bool slice_equal(struct slice a, struct slice b)
{
	return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static ALWAYS_INLINE bool slice_is(struct slice s, const char *string)
{
	return slice_equal(s, slice_from(string));
}

static ALWAYS_INLINE bool slice_starts_with(struct slice s, const char *prefix)
{
	size_t len = strlen(prefix);
	return s.len >= len && slice_is(slice_take(s, len), prefix);
}

static ALWAYS_INLINE bool slice_ends_with(struct slice s, const char *suffix)
{
	size_t len = strlen(suffix);
	return s.len >= len && slice_is(slice_skip(s, s.len - len), suffix);
}

/* Remove the prefix or suffix if it is there, and say whether it was. */
static ALWAYS_INLINE bool slice_eat(struct slice *s, const char *prefix)
{
	if (!slice_starts_with(*s, prefix))
		return false;
	*s = slice_skip(*s, strlen(prefix));
	return true;
}

static ALWAYS_INLINE bool slice_chop(struct slice *s, const char *suffix)
{
	if (!slice_ends_with(*s, suffix))
		return false;
	s->len -= strlen(suffix);
	return true;
}

/* Trimming removes blanks, tabs and carriage returns. */
static inline struct slice slice_trim_left(struct slice s)
{
	while (slice_eat(&s, "        ")) /* many formats indent deeply */
		continue;
	while (s.len && is_blank(s.ptr[0]))
		s = slice_skip(s, 1);
	return s;
}

static inline struct slice slice_trim_right(struct slice s)
{
	while (s.len && is_blank(s.ptr[s.len - 1]))
		s.len--;
	return s;
}

static inline struct slice slice_trim(struct slice s)
{
	return slice_trim_left(slice_trim_right(s));
}

/* Searches return NULL when there is no match. */
static inline const char *slice_find_byte(struct slice s, char byte)
{
	return s.len ? memchr(s.ptr, byte, s.len) : NULL;
}

const char *slice_find_last_byte(struct slice s, char byte);
const char *slice_find(struct slice s, const char *needle);

static inline bool slice_contains(struct slice s, const char *needle)
{
	return slice_find(s, needle) != NULL;
}

/* Byte order; a prefix sorts first. */
int slice_compare(struct slice a, struct slice b);

/* Whether there is at least one byte and all are in the class. */
static inline bool slice_all(struct slice s, bool (*in_class)(char))
{
	for (size_t i = 0; i < s.len; i++)
		if (!in_class(s.ptr[i]))
			return false;
	return s.len > 0;
}

/* Remove the first or last blank-separated word from `rest` and return it; empty when none is left. */
struct slice slice_next_word(struct slice *rest);
struct slice slice_last_word(struct slice *rest);

/* Remove from `rest` everything through the next `separator`, or all of it; return the part before the separator. */
struct slice slice_next_field(struct slice *rest, char separator);

/* What follows the last '/'. */
struct slice slice_basename(struct slice path);

/* Parse the whole slice: digits only, no sign or "0x". False if it is anything else, or too large. */
bool slice_to_u64(struct slice s, uint64_t *value);
bool slice_hex_to_u64(struct slice s, uint64_t *value);

#endif
