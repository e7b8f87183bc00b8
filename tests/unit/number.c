#include "base/number.h"

#include "base/compiler.h"
#include "base/slice.h"
#include "unit.h"

static void expect_text(const char *text, size_t len, const char *expected)
{
	UNIT_CHECK(slice_is((struct slice){ text, len }, expected), "expected '%s', got '%.*s'", expected, (int)len,
	           text);
}

UNIT_TEST(number, whole_numbers_and_durations)
{
	static const struct {
		size_t (*format)(char *text, uint64_t value);
		uint64_t value;
		const char *text;
	} rows[] = {
		{ number_format, 0, "0" },
		{ number_format, 10, "10" },
		{ number_format, UINT64_MAX, "18446744073709551615" },
		{ number_format_grouped, 0, "0" },
		{ number_format_grouped, 999, "999" },
		{ number_format_grouped, 1000, "1,000" },
		{ number_format_grouped, 123456, "123,456" },
		{ number_format_grouped, UINT64_MAX, "18,446,744,073,709,551,615" },
		{ number_format_duration, 0, "0 ns" },
		{ number_format_duration, 999, "999 ns" },
		{ number_format_duration, 1000, "1.00 µs" },
		{ number_format_duration, 9995, "10.0 µs" },
		{ number_format_duration, 12449, "12.4 µs" },
		{ number_format_duration, 999499, "999 µs" },
		{ number_format_duration, 999500, "1.00 ms" },
		{ number_format_duration, 310000000, "310 ms" },
		{ number_format_duration, 1205000000, "1.21 s" },
		{ number_format_duration, 999500000000, "1,000 s" },
		{ number_format_duration, UINT64_MAX, "18,446,744,074 s" },
	};
	char text[NUMBER_TEXT_MAX];
	for (size_t i = 0; i < ARRAY_LEN(rows); i++)
		expect_text(text, rows[i].format(text, rows[i].value), rows[i].text);
}

UNIT_TEST(number, fixed_decimals)
{
	static const struct {
		uint64_t value;
		unsigned decimals;
		const char *text;
	} rows[] = {
		{ 1205, 2, "12.05" },
		{ 1205, 0, "1205" },
		{ 5, 3, "0.005" },
		{ 0, 1, "0.0" },
		{ UINT64_MAX, 19, "1.8446744073709551615" },
	};
	char text[NUMBER_TEXT_MAX];
	for (size_t i = 0; i < ARRAY_LEN(rows); i++)
		expect_text(text, number_format_fixed(text, rows[i].value, rows[i].decimals), rows[i].text);
}
