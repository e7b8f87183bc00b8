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
