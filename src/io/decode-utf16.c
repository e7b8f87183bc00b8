/* UTF-16 with a byte order mark, as PowerShell and Notepad save text. */
#include <errno.h>
#include <iconv.h>
#include <inttypes.h>

#include "io/decode-private.h"

#define UTF16_CHARACTER_MAX 4

struct utf16_source {
	struct input_source source;
	iconv_t converter;
};

static ssize_t utf16_read(struct input_source *source, struct input *in, char *bytes, size_t size)
{
	struct input *wide = in->inner;
	if (input_fill(wide, 2 * (size_t)UTF16_CHARACTER_MAX) < 0) /* the mark alone yields nothing */
		return -1;
	struct slice window = input_window(wide);
	char *from = (char *)window.ptr;
	size_t from_left = window.len, to_left = size;
	size_t result = iconv(((struct utf16_source *)source)->converter, &from, &from_left, &bytes, &to_left);
	input_consume(wide, window.len - from_left, 0);
	if (to_left < size || result != (size_t)-1)
		return (ssize_t)(size - to_left);
	if (errno == EINVAL)
		return input_damaged(in, "the UTF-16 text is cut off in the middle of a character");
	return input_error(
		wide, "the UTF-16 text is invalid at byte %" PRIu64 "; `iconv -c -f UTF-16 -t UTF-8` drops such bytes",
		wide->offset);
}

static void utf16_free(struct input_source *source)
{
	struct utf16_source *utf16 = (struct utf16_source *)source;
	iconv_close(utf16->converter);
	mem_free(utf16);
}

bool decode_is_utf16(struct slice start)
{
	return slice_starts_with(start, "\xff\xfe") || slice_starts_with(start, "\xfe\xff");
}

int decode_push_utf16(struct input *in)
{
	iconv_t converter = iconv_open("UTF-8", "UTF-16");
	if ((intptr_t)converter == -1)
		return input_error(in, "this system cannot convert UTF-16; save the file as UTF-8");
	struct utf16_source *utf16 = mem_alloc(1, sizeof(*utf16));
	*utf16 = (struct utf16_source){ .source = { .read = utf16_read, .free = utf16_free }, .converter = converter };
	input_push_decoder(in, &utf16->source);
	return 0;
}
