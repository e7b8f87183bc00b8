/* The encodings in which editors save text: UTF-16 and byte order marks. */
#include <errno.h>
#include <iconv.h>

#include "base/decode-private.h"
#include "base/utf8.h"

#define UTF16_UNIT 2
#define UTF16_PAIR 4
#define UTF8_CHARACTER_MAX 4
/* How much is looked at to recognise UTF-16 without a mark, and the fewest ASCII characters that count: "a 1". */
#define SNIFF_SIZE 512
#define SNIFF_ASCII_MIN 3

struct byte_order {
	const char *encoding;
	const char *mark;
	size_t high_byte; /* its index within a unit */
};

static const struct byte_order byte_orders[] = {
	{ "UTF-16LE", "\xff\xfe", 1 },
	{ "UTF-16BE", "\xfe\xff", 0 },
};

struct utf16_source {
	struct input_source source;
	iconv_t converter;
};

/* Returns the number of bytes stored: 0 if `wide` holds less than a character. */
static size_t convert_some(iconv_t converter, struct input *wide, char *bytes, size_t size)
{
	struct slice window = input_window(wide);
	char *from = (char *)window.ptr, *to = bytes;
	size_t from_left = window.len, to_left = size;
	while (from_left >= UTF16_UNIT && iconv(converter, &from, &from_left, &to, &to_left) == (size_t)-1) {
		bool is_lone_surrogate =
			errno == EILSEQ || (errno == EINVAL && wide->at_end && from_left >= UTF16_UNIT);
		if (!is_lone_surrogate || to_left < UTF8_CHARACTER_MAX)
			break;
		to = mempcpy(to, UTF8_REPLACEMENT, strlen(UTF8_REPLACEMENT));
		to_left -= strlen(UTF8_REPLACEMENT);
		from += UTF16_UNIT;
		from_left -= UTF16_UNIT;
	}
	input_consume(wide, window.len - from_left, 0);
	return size - to_left;
}

static ssize_t utf16_read(struct input_source *source, struct input *in, char *bytes, size_t size)
{
	struct utf16_source *utf16 = (struct utf16_source *)source;
	if (input_fill(in->inner, UTF16_PAIR) < 0)
		return -1;
	size_t count = convert_some(utf16->converter, in->inner, bytes, size);
	if (count == 0 && input_window(in->inner).len)
		return input_damaged(in, "the UTF-16 text is cut off in the middle of a character");
	return (ssize_t)count;
}

static void utf16_free(struct input_source *source)
{
	struct utf16_source *utf16 = (struct utf16_source *)source;
	iconv_close(utf16->converter);
	mem_free(utf16);
}

static int push_utf16(struct input *in, const struct byte_order *order)
{
	iconv_t converter = iconv_open("UTF-8", order->encoding);
	if ((intptr_t)converter == -1)
		return input_error(in, "this system cannot convert %s; save the file as UTF-8", order->encoding);
	struct utf16_source *utf16 = mem_alloc(1, sizeof(*utf16));
	*utf16 = (struct utf16_source){ .source = { utf16_read, utf16_free }, .converter = converter };
	input_push_decoder(in, &utf16->source);
	return 0;
}

/* Profiles are mostly ASCII, whose units have one zero byte. Binary formats have zero bytes too, but also units that
 * are zero or small, which text has not. */
static bool looks_like_utf16(struct slice start, const struct byte_order *order)
{
	const unsigned char *bytes = (const unsigned char *)start.ptr;
	size_t units = MIN_OF(start.len, SNIFF_SIZE) / UTF16_UNIT;
	size_t ascii = 0;
	for (size_t i = 0; i < units; i++, bytes += UTF16_UNIT) {
		unsigned unit = (unsigned)bytes[order->high_byte] << 8 | bytes[1 - order->high_byte];
		if (unit < ' ' && unit != '\t' && unit != '\n' && unit != '\r' && unit != '\033' && unit != '\a')
			return false;
		ascii += unit < 0x7f;
	}
	return ascii >= SNIFF_ASCII_MIN && ascii * 3 >= units;
}

static const struct byte_order *find_byte_order(struct slice start)
{
	for (size_t i = 0; i < ARRAY_LEN(byte_orders); i++)
		if (slice_starts_with(start, byte_orders[i].mark))
			return &byte_orders[i];
	for (size_t i = 0; i < ARRAY_LEN(byte_orders); i++)
		if (looks_like_utf16(start, &byte_orders[i]))
			return &byte_orders[i];
	return NULL;
}

int decode_unicode(struct input *in)
{
	if (input_fill(in, SNIFF_SIZE) < 0)
		return -1;
	const struct byte_order *order = find_byte_order(input_window(in));
	if (order && push_utf16(in, order) < 0)
		return -1;

	/* A UTF-16 mark has become a UTF-8 one. A file that was converted twice has two. */
	while (input_fill(in, strlen(UTF8_BOM)) == 0) {
		if (!slice_starts_with(input_window(in), UTF8_BOM))
			return 0;
		input_consume(in, strlen(UTF8_BOM), 0);
	}
	return -1;
}
