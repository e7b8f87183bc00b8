#include "base/slice.h"

#include "base/compiler.h"

const char *slice_find_last_byte(struct slice s, char byte)
{
#ifdef __linux__
	return s.len ? memrchr(s.ptr, byte, s.len) : NULL;
#else
	while (s.len--)
		if (s.ptr[s.len] == byte)
			return s.ptr + s.len;
	return NULL;
#endif
}

const char *slice_find(struct slice s, const char *needle)
{
	/* Needles are a few bytes long, and for those memmem spends longer preparing than searching. */
	for (const char *at; (at = slice_find_byte(s, needle[0])); s = slice_between(at + 1, slice_end(s)))
		if (slice_starts_with(slice_between(at, slice_end(s)), needle))
			return at;
	return NULL;
}

int slice_compare(struct slice a, struct slice b)
{
	size_t shared = MIN_OF(a.len, b.len);
	int order = shared ? memcmp(a.ptr, b.ptr, shared) : 0;
	return order ? order : COMPARE(a.len, b.len);
}

struct slice slice_next_word(struct slice *rest)
{
	struct slice text = slice_trim_left(*rest);
	size_t len = 0;
	while (len < text.len && !is_blank(text.ptr[len]))
		len++;
	*rest = slice_skip(text, len);
	return slice_take(text, len);
}

struct slice slice_last_word(struct slice *rest)
{
	struct slice text = slice_trim_right(*rest);
	size_t start = text.len;
	while (start && !is_blank(text.ptr[start - 1]))
		start--;
	*rest = slice_take(text, start);
	return slice_skip(text, start);
}

struct slice slice_next_field(struct slice *rest, char separator)
{
	const char *at = slice_find_byte(*rest, separator);
	struct slice field = at ? slice_between(rest->ptr, at) : *rest;
	*rest = slice_skip(*rest, field.len + (at != NULL));
	return field;
}

struct slice slice_basename(struct slice path)
{
	const char *slash = slice_find_last_byte(path, '/');
	return slash ? slice_between(slash + 1, slice_end(path)) : path;
}

bool slice_to_u64(struct slice s, uint64_t *value)
{
	uint64_t result = 0;
	for (size_t i = 0; i < s.len; i++)
		if (!is_digit(s.ptr[i]) || __builtin_mul_overflow(result, 10, &result) ||
		    __builtin_add_overflow(result, s.ptr[i] - '0', &result))
			return false;
	*value = result;
	return s.len > 0;
}

bool slice_hex_to_u64(struct slice s, uint64_t *value)
{
	/* No branch depends on whether a digit is a letter, which could not be predicted. */
	uint64_t result = 0;
	bool is_valid = s.len > 0;
	for (size_t i = 0; i < s.len; i++) {
		unsigned c = (unsigned char)s.ptr[i];
		is_valid &= (bool)((c - '0' < 10) | ((c | 0x20) - 'a' < 6)) && !(result >> 60);
		result = result << 4 | ((c & 15) + (c >> 6) * 9);
	}
	if (is_valid)
		*value = result;
	return is_valid;
}
