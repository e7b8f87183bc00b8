#include "collapse/line-prefix.h"

#include "collapse/prompt.h"

/* "Sat Dec 26 2026" */
#define DATE_WORDS_MAX 4
#define DAY_OR_MONTH_LEN 3
#define EPOCH_DIGITS_MIN 10

static bool is_quote_byte(char c)
{
	return c == '>';
}

static bool is_date_byte(char c)
{
	return is_digit(c) || c == '-' || c == '/' || c == '.' || c == ',';
}

static bool is_date(struct slice word)
{
	slice_chop(&word, ",");
	return slice_all(word, is_date_byte) ||
	       (word.len == DAY_OR_MONTH_LEN && word.ptr[0] >= 'A' && word.ptr[0] <= 'Z' && slice_all(word, is_letter));
}

static bool is_clock_byte(char c)
{
	return is_date_byte(c) || slice_find_byte(slice_from(":TZ_+"), c);
}

/* "09:15", "2026-03-02T09:15:01.250Z" */
static bool is_clock(struct slice word)
{
	struct slice minutes = word, hours = slice_next_field(&minutes, ':');
	return slice_all(word, is_clock_byte) && is_digit(slice_last(hours)) && minutes.len >= 2 &&
	       is_digit(minutes.ptr[0]);
}

/* "12.250", "+12.250s", or whole seconds since 1970. */
static bool is_seconds(struct slice word)
{
	slice_eat(&word, "+");
	slice_chop(&word, "s");
	struct slice whole = slice_next_field(&word, '.');
	return slice_all(whole, is_digit) && (word.len ? slice_all(word, is_digit) : whole.len >= EPOCH_DIGITS_MIN);
}

/* The length of the words up to a time of day, or of a first word that is seconds; 0 if there is no such stamp. */
static size_t stamp_len(struct slice text)
{
	struct slice rest = text;
	for (int i = 0; i <= DATE_WORDS_MAX; i++) {
		struct slice word = slice_next_word(&rest);
		if (is_clock(word) || (i == 0 && is_seconds(word)))
			return text.len - rest.len;
		if (!is_date(word))
			break;
	}
	return 0;
}

/* Take the prefix from the line. A stamp may be in brackets, and may follow a label as in Docker's "web-1 | ". One that
 * ';' follows is a frame. */
static bool eat_prefix(struct slice *line)
{
	struct slice rest = *line, first = slice_next_word(&rest);
	if (slice_all(first, is_quote_byte)) {
		*line = rest;
		return true;
	}
	*line = slice_trim_left(slice_is(slice_next_word(&rest), "|") ? rest : *line);
	char closing = slice_eat(line, "[") ? ']' : slice_eat(line, "(") ? ')' : '\0';
	size_t len = stamp_len(closing ? slice_next_field(line, closing) : *line);
	if (!closing)
		*line = slice_skip(*line, len);
	return len && !slice_starts_with(*line, ";");
}

void line_prefix_warn(struct input *in, struct probe probe)
{
	int lines = 0, prefixed = 0;
	struct slice example = { 0 };
	for (struct slice line; lines < PROBE_HEADER_LINES_MAX && probe_next_line(&probe, &line);) {
		if (!line.len || line.ptr[0] == '#' || prompt_matches(line))
			continue;
		lines++;
		struct slice rest = line;
		/* Before a count alone it is the whole name. */
		if (eat_prefix(&rest) && !slice_all(slice_trim_left(rest), is_digit) && !prefixed++)
			example = slice_between(line.ptr, rest.ptr);
	}
	if (2 * prefixed > lines)
		diag_warn(in->diag,
		          "%s: the lines start with %s, such as '%s', which becomes part of the names; remove it with "
		          "cut or sed",
		          in->name, slice_find_byte(example, '>') ? "a mark of quoting" : "a time stamp",
		          DIAG_EXCERPT(slice_trim(example)));
}
