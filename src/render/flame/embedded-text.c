#include "render/flame/embedded-text.h"

/* libxml2, and so rsvg, refuses a text of 10 MB. */
#define CHUNK_SIZE ((size_t)1 << 20)
#define NUMBER_LEN_MAX 13

void embedded_open(struct embedded_text *text, enum embedded_part part)
{
	text->part = part;
	text->chunk_len = 0;
	output_printf(text->out, "<%s>", embedded_element(part));
}

void embedded_close(struct embedded_text *text)
{
	output_printf(text->out, "</%s>\n", embedded_element(text->part));
}

/* Count what was added to the open element, and start another if it is full. */
static inline void account(struct embedded_text *text, size_t len)
{
	text->chunk_len += len;
	if (unlikely(text->chunk_len > CHUNK_SIZE)) {
		embedded_close(text);
		embedded_open(text, text->part);
	}
}

static inline bool is_literal(unsigned char byte)
{
	return byte >= ' ' && byte <= '~' && byte != '%' && byte != '<' && byte != '>' && byte != '&';
}

static void write_escaped_byte(struct output *out, unsigned char byte)
{
	static const char digits[] = "0123456789ABCDEF";
	output_write(out, (struct slice){ (char[]){ '%', digits[byte >> 4], digits[byte & 15] }, 3 });
}

/* Blanks at the ends of a text are escaped, so that they can be told from padding. */
void embedded_put_line(struct embedded_text *text, struct slice bytes)
{
	struct slice inner = text->part == EMBEDDED_TEXTS ? slice_trim(bytes) : bytes;
	while (bytes.len) {
		size_t len = 0, most = bytes.ptr < inner.ptr || bytes.ptr >= slice_end(inner)
		                               ? 0
		                               : (size_t)(slice_end(inner) - bytes.ptr);
		while (len < most && len < CHUNK_SIZE && is_literal((unsigned char)bytes.ptr[len]))
			len++;
		if (len)
			output_write(text->out, slice_take(bytes, len));
		else
			write_escaped_byte(text->out, (unsigned char)bytes.ptr[0]);
		account(text, len ? len : 3);
		bytes = slice_skip(bytes, len ? len : 1);
	}
	output_byte(text->out, '\n');
	account(text, 1);
}

void embedded_put_number(struct embedded_text *text, uint64_t value)
{
	char *digits = output_reserve(text->out, NUMBER_LEN_MAX);
	size_t len = 0;
	for (; value >= EMBEDDED_DIGIT_CONTINUES; value >>= EMBEDDED_DIGIT_BITS)
		digits[len++] =
			(char)(EMBEDDED_DIGIT_ZERO + EMBEDDED_DIGIT_CONTINUES + value % EMBEDDED_DIGIT_CONTINUES);
	digits[len++] = (char)(EMBEDDED_DIGIT_ZERO + value);
	text->out->next += len;
	account(text, len);
}

void embedded_put_weight(struct embedded_text *text, struct weight weight)
{
	embedded_put_number(text, weight.whole);
	if (text->has_fractions)
		embedded_put_number(text, weight.nanos);
}

void embedded_put_attribute(struct output *out, const char *name, const char *value)
{
	if (!value[0])
		return;
	output_printf(out, " %s=\"", name);
	for (; *value; value++) {
		if (is_literal((unsigned char)*value) && *value != '"')
			output_byte(out, *value);
		else
			write_escaped_byte(out, (unsigned char)*value);
	}
	output_byte(out, '"');
}
