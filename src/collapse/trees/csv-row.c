#include "collapse/trees/csv-row.h"

#include <strings.h>

#define GROUP_DIGITS 3

static bool eat_title(struct slice *text, const char *title)
{
	size_t len = strlen(title);
	if (text->len < len || strncasecmp(text->ptr, title, len) != 0)
		return false;
	*text = slice_skip(*text, len);
	return true;
}

static struct slice skip_spaces(struct slice text)
{
	while (slice_eat(&text, " "))
		continue;
	return text;
}

char csv_row_delimiter(struct slice header, const char *title)
{
	bool is_quoted = slice_eat(&header, "\"");
	if (!eat_title(&header, title))
		return '\0';
	header = skip_spaces(header);
	if ((is_quoted && !slice_eat(&header, "\"")) || !header.len)
		return '\0';
	char next = header.ptr[0];
	return (char)(next == ',' || next == ';' || next == '\t' ? next : '\0');
}

static bool next_field(struct slice *rest, char delimiter, struct slice *field)
{
	if (!rest->len)
		return false;
	*rest = skip_spaces(*rest);
	if (!slice_eat(rest, "\"")) {
		*field = slice_trim_right(slice_next_field(rest, delimiter));
		return true;
	}
	for (size_t i = 0; i < rest->len; i++) {
		if (rest->ptr[i] != '"')
			continue;
		if (i + 1 == rest->len || rest->ptr[i + 1] == delimiter) {
			*field = slice_take(*rest, i);
			*rest = slice_skip(*rest, MIN_OF(i + 2, rest->len));
			return true;
		}
		i += rest->ptr[i + 1] == '"';
	}
	return false;
}

int csv_row_column(struct slice header, char delimiter, const char *title)
{
	struct slice field;
	for (int column = 0; next_field(&header, delimiter, &field); column++)
		if (eat_title(&field, title))
			return column;
	return -1;
}

bool csv_row_field(struct slice line, char delimiter, int column, struct slice *field)
{
	for (int i = 0; next_field(&line, delimiter, field); i++)
		if (i == column)
			return true;
	return false;
}

void csv_row_add_text(struct buffer *buffer, struct slice field)
{
	for (const char *quote; (quote = slice_find(field, "\"\""));) {
		buffer_add(buffer, slice_between(field.ptr, quote + 1));
		field = slice_between(quote + 2, slice_end(field));
	}
	buffer_add(buffer, field);
}

/* A spreadsheet may add ".00". Other decimals make the field no count; they must not pass for thousands. */
static bool chop_decimals(struct slice *field)
{
	struct slice whole = *field;
	while (is_digit(slice_last(whole)))
		whole.len--;
	struct slice decimals = slice_skip(*field, whole.len);
	if (decimals.len == GROUP_DIGITS || !(slice_chop(&whole, ".") || slice_chop(&whole, ",")))
		return true;
	*field = whole;
	uint64_t value;
	return slice_to_u64(decimals, &value) && !value;
}

int csv_row_count(struct input *in, struct slice field, uint64_t *count)
{
	if (!chop_decimals(&field))
		return 0;
	char digits[32] = { 0 };
	size_t len = 0;
	for (size_t i = 0; i < field.len; i++) {
		char c = field.ptr[i];
		if (c == ',' || c == '.' || c == ' ' || c == '\'' || (unsigned char)c >= 0x80)
			continue;
		if (!is_digit(c))
			return 0;
		if (len < sizeof(digits))
			digits[len++] = c;
	}
	return count_parse(in, (struct slice){ digits, len }, count);
}
