#include "base/slice.h"

#include "base/compiler.h"
#include "base/utf8.h"
#include "unit.h"

static struct slice next_frame(struct slice *rest)
{
	return slice_next_field(rest, ';');
}

UNIT_TEST(slice, splits)
{
	static const struct {
		struct slice (*split)(struct slice *rest);
		const char *text, *part, *rest;
	} rows[] = {
		{ slice_next_word, " \tab cd", "ab", " cd" },
		{ slice_next_word, "ab", "ab", "" },
		{ slice_next_word, " \r", "", "" },
		{ slice_last_word, "ab cd \r", "cd", "ab " },
		{ slice_last_word, "ab", "ab", "" },
		{ slice_last_word, "", "", "" },
		{ next_frame, "a;b;c", "a", "b;c" },
		{ next_frame, ";a", "", "a" },
		{ next_frame, "a", "a", "" },
	};
	for (size_t i = 0; i < ARRAY_LEN(rows); i++) {
		struct slice rest = slice_from(rows[i].text);
		struct slice part = rows[i].split(&rest);
		UNIT_CHECK(slice_is(part, rows[i].part) && slice_is(rest, rows[i].rest), "row %zu", i);
	}
}

UNIT_TEST(slice, trims_and_takes_base_names)
{
	static const struct {
		struct slice (*shorten)(struct slice text);
		const char *text, *result;
	} rows[] = {
		{ slice_trim, "\t a b \r", "a b" },
		{ slice_trim, "  ", "" },
		{ slice_trim_left, " a ", "a " },
		{ slice_trim_right, " a\n ", " a\n" },
		{ slice_basename, "/usr/lib/a.so", "a.so" },
		{ slice_basename, "a.so", "a.so" },
		{ slice_basename, "lib/", "" },
	};
	for (size_t i = 0; i < ARRAY_LEN(rows); i++)
		UNIT_CHECK(slice_is(rows[i].shorten(slice_from(rows[i].text)), rows[i].result), "row %zu", i);
}

UNIT_TEST(slice, searches_stay_within_the_slice)
{
	struct slice text = { "a--->\0b->c", 8 };
	CU_ASSERT(slice_find(text, "->") == text.ptr + 3);
	CU_ASSERT(slice_find(text, "b-") == text.ptr + 6);
	CU_ASSERT(slice_find(text, "b->") == NULL);
	CU_ASSERT(slice_find_last_byte(text, '>') == text.ptr + 4);
	CU_ASSERT(slice_find_byte(text, 'c') == NULL);
	CU_ASSERT(!slice_chop(&text, "c") && !slice_eat(&text, "-") && text.len == 8);
	CU_ASSERT(slice_chop(&text, "b-") && slice_eat(&text, "a-") && text.len == 4);
}

UNIT_TEST(slice, orders_by_unsigned_bytes)
{
	static const char *const sorted[] = { "", "A", "a", "a b", "a;b", "b", "\xff" };
	for (size_t i = 0; i < ARRAY_LEN(sorted); i++) {
		for (size_t j = 0; j < ARRAY_LEN(sorted); j++) {
			int order = slice_compare(slice_from(sorted[i]), slice_from(sorted[j]));
			UNIT_CHECK(COMPARE(order, 0) == COMPARE(i, j), "%zu against %zu", i, j);
		}
	}
}

UNIT_TEST(slice, parses_numbers)
{
	static const struct {
		bool (*parse)(struct slice text, uint64_t *value);
		const char *text;
		bool valid;
		uint64_t value;
	} rows[] = {
		{ slice_to_u64, "0", true, 0 },
		{ slice_to_u64, "000000000000000000000042", true, 42 },
		{ slice_to_u64, "18446744073709551615", true, UINT64_MAX },
		{ slice_to_u64, "18446744073709551616", .valid = false },
		{ slice_to_u64, "99999999999999999999", .valid = false },
		{ slice_to_u64, "", .valid = false },
		{ slice_to_u64, "+1", .valid = false },
		{ slice_to_u64, "1a", .valid = false },
		{ slice_hex_to_u64, "aF09", true, 0xaf09 },
		{ slice_hex_to_u64, "0ffffffffffffffff", true, UINT64_MAX },
		{ slice_hex_to_u64, "10000000000000000", .valid = false },
		{ slice_hex_to_u64, "0x1", .valid = false },
		{ slice_hex_to_u64, "", .valid = false },
	};
	for (size_t i = 0; i < ARRAY_LEN(rows); i++) {
		uint64_t value = 0;
		bool valid = rows[i].parse(slice_from(rows[i].text), &value);
		UNIT_CHECK(valid == rows[i].valid && (!valid || value == rows[i].value), "'%s'", rows[i].text);
	}
}

UNIT_TEST(slice, takes_utf8_characters)
{
	static const struct {
		const char *name, *text;
		uint32_t code;
		size_t len;
	} rows[] = {
		{ "ASCII", "ab", 'a', 1 },
		{ "two bytes", "éa", 0xe9, 2 },
		{ "three bytes", "€", 0x20ac, 3 },
		{ "the last character", "\xf4\x8f\xbf\xbf", 0x10ffff, 4 },
		{ "past the last", "\xf4\x90\x80\x80", UTF8_INVALID, 1 },
		{ "overlong", "\xe0\x9f\xbf", UTF8_INVALID, 1 },
		{ "surrogate", "\xed\xa0\x80", UTF8_INVALID, 1 },
		{ "cut off", "\xe2\x82", UTF8_INVALID, 1 },
		{ "Latin-1", "\xe9st", UTF8_INVALID, 1 },
		{ "stray continuation", "\x80\x80", UTF8_INVALID, 1 },
	};
	for (size_t i = 0; i < ARRAY_LEN(rows); i++) {
		struct slice text = slice_from(rows[i].text);
		uint32_t code = utf8_next(&text);
		UNIT_CHECK(code == rows[i].code && text.ptr == rows[i].text + rows[i].len, "%s", rows[i].name);
	}
}
