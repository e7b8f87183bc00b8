#include "collapse/gprof/syntax.h"

#include "collapse/count.h"

/* Take a word such as 0.28 or 0,28. */
static bool take_decimal(struct slice *rest, struct slice *number)
{
	struct slice after = *rest, word = slice_next_word(&after);
	if (!count_is_decimal(word) || slice_all(word, is_digit) || !is_digit(slice_last(word)))
		return false;
	*number = word;
	*rest = after;
	return true;
}

/* Take a word such as 12, 12+3 or 12/40. */
static bool take_calls(struct slice *rest, struct gprof_line *line)
{
	struct slice after = *rest, second = slice_next_word(&after);
	bool is_recursive = slice_find_byte(second, '+');
	struct slice first = slice_next_field(&second, is_recursive ? '+' : '/');
	if (!slice_all(first, is_digit) || (second.len && !slice_all(second, is_digit)))
		return false;
	line->text.calls = first;
	if (is_recursive)
		line->text.recursive_calls = second;
	*rest = after;
	return true;
}

/* " [12]", or " (12)" for a function that has no entry. */
static bool chop_index(struct slice *name, uint64_t *index)
{
	struct slice before = *name, word = slice_last_word(&before);
	bool is_enclosed =
		(slice_eat(&word, "[") && slice_chop(&word, "]")) || (slice_eat(&word, "(") && slice_chop(&word, ")"));
	if (!is_enclosed || !slice_to_u64(word, index))
		return false;
	*name = slice_trim(before);
	return true;
}

static bool is_cycle_number(struct slice word)
{
	slice_chop(&word, ".");
	return slice_all(word, is_digit);
}

/* " <cycle 2>" in any language, such as " <2. ciklus>", but not the template arguments of "operator< <int, 2>". */
static void chop_cycle(struct slice *name)
{
	struct slice before = *name, second = slice_last_word(&before), first = slice_last_word(&before);
	before = slice_trim(before);
	if (before.len && slice_chop(&second, ">") && slice_eat(&first, "<") && slice_last(first) != ',' &&
	    is_cycle_number(first) != is_cycle_number(second))
		*name = before;
}

/* "<cycle 2 as a whole>" in any language, but not Rust's "<T as Trait>::f". */
static bool names_cycle(struct slice name)
{
	return slice_starts_with(name, "<") && slice_find_byte(name, '>') == slice_end(name) - 1;
}

static enum gprof_line_kind take_name(struct slice rest, struct gprof_line *line, enum gprof_line_kind kind)
{
	line->name = slice_trim(rest);
	if (!chop_index(&line->name, &line->index) && kind != GPROF_FLAT)
		return GPROF_OTHER;
	if (kind == GPROF_PRIMARY && names_cycle(line->name))
		return GPROF_CYCLE;
	chop_cycle(&line->name);
	return line->name.len ? kind : GPROF_OTHER;
}

static enum gprof_line_kind parse_primary(struct slice rest, struct gprof_line *line)
{
	struct slice unused;
	slice_next_word(&rest); /* gprof cuts this copy of the index to six characters */
	if (!take_decimal(&rest, &unused) || !take_decimal(&rest, &line->text.self) || !take_decimal(&rest, &unused))
		return GPROF_OTHER;
	take_calls(&rest, line);
	return take_name(rest, line, GPROF_PRIMARY);
}

static enum gprof_line_kind parse_row(struct slice rest, struct gprof_line *line)
{
	struct slice unused;
	size_t decimals = 0;
	while (decimals < 3 && take_decimal(&rest, &line->text.self))
		decimals++;
	bool has_calls = take_calls(&rest, line);
	if (decimals < 3)
		return has_calls && decimals != 1 ? take_name(rest, line, GPROF_ARC) : GPROF_OTHER;
	for (int per_call = 0; has_calls && per_call < 2; per_call++)
		if (!take_decimal(&rest, &unused))
			return GPROF_OTHER;
	return take_name(rest, line, GPROF_FLAT);
}

struct gprof_line gprof_parse_line(struct slice text)
{
	struct gprof_line line = { 0 };
	text = slice_trim(text);
	if (slice_starts_with(text, "--------"))
		line.kind = GPROF_RULE;
	else if (text.len > 1 && text.ptr[0] == '[' && is_digit(text.ptr[1]))
		line.kind = parse_primary(text, &line);
	else if (text.len && is_digit(text.ptr[0]))
		line.kind = parse_row(text, &line);
	return line;
}

bool gprof_chop_source_line(struct slice *name)
{
	struct slice before = *name, address = slice_last_word(&before);
	if (!slice_chop(&address, ")") || !slice_all(address, is_hex_digit) || !slice_is(slice_last_word(&before), "@"))
		return false;
	/* The file's name may have blanks and brackets of its own. */
	size_t depth = 1;
	while (before.len && depth) {
		char c = before.ptr[--before.len];
		depth += c == ')';
		depth -= c == '(';
	}
	if (slice_last(before) != ' ')
		return false;
	*name = slice_trim_right(before);
	return true;
}
