#include "base/utf8.h"

uint32_t utf8_next(struct slice *text)
{
	static const uint32_t smallest_of_length[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const unsigned char *bytes = (const unsigned char *)text->ptr;
	size_t available = text->len;

	*text = slice_skip(*text, 1);
	if (bytes[0] < 0x80)
		return bytes[0];
	size_t len = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
	if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || len > available)
		return UTF8_INVALID;
	uint32_t code = bytes[0] & (0x7fU >> len);
	for (size_t i = 1; i < len; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return UTF8_INVALID;
		code = code << 6 | (bytes[i] & 0x3fU);
	}
	if (code < smallest_of_length[len] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
		return UTF8_INVALID;
	*text = slice_skip(*text, len - 1);
	return code;
}

void utf8_add_harmless(struct buffer *out, struct slice text, const char *kept)
{
	while (text.len) {
		const char *start = text.ptr;
		uint32_t code = utf8_next(&text);
		bool is_control = code < 0x20 || (code >= 0x7f && code < 0xa0);
		if (is_control ? code && strchr(kept, *start) : code != UTF8_INVALID) {
			buffer_add(out, slice_between(start, text.ptr));
			continue;
		}
		for (; start < text.ptr; start++)
			buffer_printf(out, "\\x%02x", (unsigned char)*start);
	}
}
