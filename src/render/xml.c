#include "render/xml.h"

#include <strings.h>

#include "base/number.h"
#include "base/utf8.h"

#define REPLACEMENT_CHARACTER 0xfffd
#define LAST_CHARACTER 0x10ffff

static const char *const encodings[] = {
	"UTF-8",        "US-ASCII",     "ISO-8859-1",   "ISO-8859-2",   "ISO-8859-3",   "ISO-8859-4",   "ISO-8859-5",
	"ISO-8859-6",   "ISO-8859-7",   "ISO-8859-8",   "ISO-8859-9",   "ISO-8859-10",  "ISO-8859-13",  "ISO-8859-14",
	"ISO-8859-15",  "ISO-8859-16",  "windows-1250", "windows-1251", "windows-1252", "windows-1253", "windows-1254",
	"windows-1255", "windows-1256", "windows-1257", "windows-1258", "KOI8-R",       "KOI8-U",       "GB2312",
	"GBK",          "GB18030",      "Big5",         "EUC-JP",       "EUC-KR",       "Shift_JIS",
};

static const struct {
	const char *alias, *name;
} encoding_aliases[] = {
	{ "utf8", "UTF-8" },         { "ascii", "US-ASCII" },      { "latin1", "ISO-8859-1" },
	{ "latin-1", "ISO-8859-1" }, { "cp1252", "windows-1252" },
};

static const struct {
	const char *name;
	char character;
} entities[] = {
	{ "&amp;", '&' }, { "&lt;", '<' }, { "&gt;", '>' }, { "&quot;", '"' }, { "&apos;", '\'' },
};

const char *xml_find_encoding(const char *name)
{
	for (size_t i = 0; i < ARRAY_LEN(encoding_aliases); i++)
		if (strcasecmp(name, encoding_aliases[i].alias) == 0)
			return encoding_aliases[i].name;
	for (size_t i = 0; i < ARRAY_LEN(encodings); i++)
		if (strcasecmp(name, encodings[i]) == 0)
			return encodings[i];
	return NULL;
}

void xml_begin(struct xml *xml, struct output *out, const char *encoding)
{
	*xml = (struct xml){ .out = out, .ascii_only = encoding && strcmp(encoding, "UTF-8") != 0 };
	output_printf(out, "<?xml version=\"1.0\" encoding=\"%s\"?>\n", encoding ? encoding : "UTF-8");
}

void xml_release(struct xml *xml)
{
	buffer_release(&xml->scratch);
}

static bool is_plain(char c)
{
	return (unsigned char)c >= ' ' && (unsigned char)c < 0x7f && c != '&' && c != '<' && c != '>' && c != '"';
}

static bool is_allowed(uint64_t character)
{
	if (character < ' ')
		return character == '\t' || character == '\n' || character == '\r';
	return character < 0xd800 || (character >= 0xe000 && character < 0xfffe) ||
	       (character > 0xffff && character <= LAST_CHARACTER);
}

static void add_reference(struct buffer *buffer, uint32_t character)
{
	for (size_t i = 0; i < ARRAY_LEN(entities); i++) {
		if (character == (uint32_t)entities[i].character) {
			buffer_add_string(buffer, entities[i].name);
			return;
		}
	}
	buffer_add_string(buffer, "&#");
	char *digits = buffer_reserve(buffer, NUMBER_TEXT_MAX);
	buffer->len += number_format(digits, character);
	buffer_add_byte(buffer, ';');
}

/* Move the first character of `text`, which is not plain, to the scratch buffer. Tabs and line ends become references,
 * since a parser would turn them into blanks in an attribute and a CR into a newline anywhere. */
static void escape_character(struct xml *xml, struct slice *text)
{
	const char *start = text->ptr;
	uint32_t character = utf8_next(text);
	struct slice bytes = slice_between(start, text->ptr);
	if (!is_allowed(character)) {
		character = REPLACEMENT_CHARACTER;
		bytes = slice_from(UTF8_REPLACEMENT);
	}
	if (character < 0xa0 || xml->ascii_only)
		add_reference(&xml->scratch, character);
	else
		buffer_add(&xml->scratch, bytes);
}

struct slice xml_escape(struct xml *xml, struct slice text)
{
	xml->scratch.len = 0;
	while (text.len) {
		size_t plain = 0;
		while (plain < text.len && is_plain(text.ptr[plain]))
			plain++;
		buffer_add(&xml->scratch, slice_take(text, plain));
		text = slice_skip(text, plain);
		if (text.len)
			escape_character(xml, &text);
	}
	return buffer_slice(&xml->scratch);
}

static void add_utf8(struct buffer *buffer, uint32_t character)
{
	static const unsigned char leads[] = { 0x00, 0xc0, 0xe0, 0xf0 };
	unsigned following = (unsigned)(character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
	buffer_add_byte(buffer, (char)(leads[following] | character >> (6 * following)));
	while (following--)
		buffer_add_byte(buffer, (char)(0x80 | (character >> (6 * following) & 0x3f)));
}

/* If `text` starts with a reference, remove it and return its character; otherwise return 0. */
static uint32_t eat_reference(struct slice *text)
{
	for (size_t i = 0; i < ARRAY_LEN(entities); i++)
		if (slice_eat(text, entities[i].name))
			return (uint32_t)entities[i].character;

	struct slice rest = *text;
	if (!slice_eat(&rest, "&#"))
		return 0;
	bool hex = slice_eat(&rest, "x");
	struct slice digits = slice_take(rest, 0);
	while (digits.len < rest.len && is_hex_digit(rest.ptr[digits.len]))
		digits.len++;
	rest = slice_skip(rest, digits.len);
	uint64_t character = 0;
	if (!slice_eat(&rest, ";") || !(hex ? slice_hex_to_u64 : slice_to_u64)(digits, &character) ||
	    !is_allowed(character))
		return 0;
	*text = rest;
	return (uint32_t)character;
}

void xml_unescape(struct buffer *buffer, struct slice text)
{
	while (text.len) {
		uint32_t character = text.ptr[0] == '&' ? eat_reference(&text) : 0;
		if (character) {
			add_utf8(buffer, character);
		} else {
			buffer_add_byte(buffer, text.ptr[0]);
			text = slice_skip(text, 1);
		}
	}
}

void xml_text(struct xml *xml, struct slice text)
{
	output_write(xml->out, xml_escape(xml, text));
}

static void write_attr(struct output *out, const char *name, struct slice escaped_value)
{
	output_byte(out, ' ');
	output_string(out, name);
	output_string(out, "=\"");
	output_write(out, escaped_value);
	output_byte(out, '"');
}

void xml_attr(struct xml *xml, const char *name, const char *value)
{
	write_attr(xml->out, name, xml_escape(xml, slice_from(value)));
}

void xml_comment(struct xml *xml, const char *label, const char *text)
{
	xml->scratch.len = 0;
	for (struct slice rest = slice_from(text); rest.len;) {
		char c = rest.ptr[0];
		if (!is_plain(c) && !strchr("&\"\t\n", c)) {
			escape_character(xml, &rest);
			continue;
		}
		if (c == '-' && slice_last(buffer_slice(&xml->scratch)) == '-')
			buffer_add_byte(&xml->scratch, ' ');
		buffer_add_byte(&xml->scratch, c);
		rest = slice_skip(rest, 1);
	}
	output_printf(xml->out, "<!-- %s %s -->\n", label, buffer_string(&xml->scratch));
}

void xml_code(struct xml *xml, const char *element, struct slice code)
{
	output_printf(xml->out, "<%s><![CDATA[\n", element);
	output_write(xml->out, code);
	output_printf(xml->out, "]]></%s>\n", element);
}

size_t xml_format_tenths(char *text, uint64_t tenths)
{
	size_t len = number_format(text, tenths / 10);
	if (tenths % 10) {
		text[len++] = '.';
		text[len++] = (char)('0' + tenths % 10);
	}
	return len;
}

void xml_attr_tenths(struct xml *xml, const char *name, uint64_t tenths)
{
	char text[NUMBER_TEXT_MAX];
	write_attr(xml->out, name, (struct slice){ text, xml_format_tenths(text, tenths) });
}
