#include "base/printable.h"

#include <locale.h>
#include <wchar.h>

#include "base/utf8.h"

static bool is_control(uint32_t code)
{
	return code < 0x20 || (code >= 0x7f && code < 0xa0);
}

static bool rearranges_line(uint32_t code)
{
	return (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

void printable_add(struct buffer *buffer, struct slice text, const char *kept)
{
	while (text.len) {
		size_t plain = 0;
		while (plain < text.len && text.ptr[plain] >= ' ' && text.ptr[plain] <= '~')
			plain++;
		buffer_add(buffer, slice_take(text, plain));
		text = slice_skip(text, plain);
		if (!text.len)
			break;

		const char *start = text.ptr;
		uint32_t code = utf8_next(&text);
		if (code == UTF8_INVALID || (is_control(code) && !slice_find_byte(slice_from(kept), *start)))
			buffer_printf(buffer, "\\x%02x", code == UTF8_INVALID ? (unsigned char)*start : code);
		else if (rearranges_line(code))
			buffer_printf(buffer, "\\u%04x", code);
		else
			buffer_add(buffer, slice_between(start, text.ptr));
	}
}

void printable_add_cell(struct buffer *buffer, struct slice text)
{
	size_t start = buffer->len;
	printable_add(buffer, text, "\t\n\r");
	for (size_t i = start; i < buffer->len; i++)
		if ((unsigned char)buffer->data[i] < ' ')
			buffer->data[i] = ' ';
}

/* wcwidth knows Unicode only in a UTF-8 locale, and the process stays in "C". */
static locale_t unicode_locale(void)
{
	static locale_t locale;
	static bool tried;
	if (!tried) {
		tried = true;
		locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
		if (!locale)
			locale = newlocale(LC_CTYPE_MASK, "", (locale_t)0);
	}
	return locale;
}

static size_t next_width(struct slice *text)
{
	uint32_t code = utf8_next(text);
	if (code < 0x80)
		return 1;
	locale_t previous = uselocale(unicode_locale());
	int width = wcwidth((wchar_t)code);
	uselocale(previous);
	return width < 0 ? 1 : (size_t)width;
}

size_t printable_width(struct slice text)
{
	size_t width = 0;
	while (text.len)
		width += next_width(&text);
	return width;
}

struct slice printable_head(struct slice text, size_t width)
{
	struct slice rest = text;
	for (size_t used = 0; rest.len;) {
		const char *end = rest.ptr;
		used += next_width(&rest);
		if (used > width)
			return slice_between(text.ptr, end);
	}
	return text;
}

struct slice printable_tail(struct slice text, size_t width)
{
	for (size_t left = printable_width(text); left > width;)
		left -= next_width(&text);
	return slice_skip(text, printable_head(text, 0).len); /* accents whose letter was cut off */
}
