/* JSON's numbers, from their digits: a double cannot hold a time since 1970 to the nanosecond. */
#include "collapse/json/stream.h"

#define DECIMALS 9
#define EXPONENT_MAX 400

static bool is_mantissa(char c)
{
	return is_digit(c) || c == '.';
}

static bool parse_exponent(struct slice text, int64_t *exponent)
{
	*exponent = 0;
	if (!text.len)
		return true;
	if (!slice_eat(&text, "e") && !slice_eat(&text, "E"))
		return false;
	bool negative = !slice_eat(&text, "+") && slice_eat(&text, "-");
	uint64_t size;
	if (!slice_to_u64(text, &size) || size > EXPONENT_MAX)
		return false;
	*exponent = negative ? -(int64_t)size : (int64_t)size;
	return true;
}

static unsigned next_digit(struct slice *digits)
{
	slice_eat(digits, ".");
	if (!digits->len)
		return 0;
	unsigned digit = (unsigned)(digits->ptr[0] - '0');
	*digits = slice_skip(*digits, 1);
	return digit;
}

/* A number without a sign, times 10^shift, rounded to nine decimals. */
static bool parse_decimal(struct slice text, int shift, struct weight *value)
{
	struct slice digits = slice_take(text, 0);
	while (digits.len < text.len && is_mantissa(text.ptr[digits.len]))
		digits.len++;
	const char *point = slice_find_byte(digits, '.');
	int64_t exponent;
	if (!digits.len || (point && point != slice_find_last_byte(digits, '.')) ||
	    !parse_exponent(slice_skip(text, digits.len), &exponent))
		return false;

	int64_t whole_digits = (point ? point - digits.ptr : (int64_t)digits.len) + exponent + shift;
	*value = weight_of(0);
	for (int64_t i = 0; i < whole_digits; i++)
		if (__builtin_mul_overflow(value->whole, 10, &value->whole) ||
		    __builtin_add_overflow(value->whole, next_digit(&digits), &value->whole))
			return false;
	if (!digits.len)
		return true;
	for (int64_t i = 0; i < DECIMALS; i++)
		value->nanos = value->nanos * 10 + (whole_digits + i < 0 ? 0 : next_digit(&digits));
	bool rounds_up = whole_digits + DECIMALS >= 0 && next_digit(&digits) >= 5;
	return weight_add(value, (struct weight){ 0, rounds_up });
}

int json_amount(struct json_stream *stream, struct slice text, struct weight *amount)
{
	struct slice size = text;
	bool negative = slice_eat(&size, "-");
	if (parse_decimal(size, 0, amount) && (!negative || weight_is_zero(*amount)))
		return 0;
	return json_fail(stream, "'%s' is not a number from 0 to 2^64 - 1", DIAG_EXCERPT(text));
}

int json_index(struct json_stream *stream, struct slice text, uint32_t *index)
{
	struct weight value = { 0 };
	bool valid = slice_to_u64(text, &value.whole) || parse_decimal(text, 0, &value);
	if (!valid || value.nanos || value.whole >= UINT32_MAX)
		return json_fail(stream, "'%s' is not a whole number from 0 to 2^32 - 2", DIAG_EXCERPT(text));
	*index = (uint32_t)value.whole;
	return 0;
}

int json_microseconds(struct json_stream *stream, struct slice text, int64_t *time_ns)
{
	struct slice size = text;
	bool negative = slice_eat(&size, "-");
	struct weight value;
	if (!parse_decimal(size, 3, &value) || value.whole >= JSON_TIME_MAX_NS)
		return json_fail(stream, "'%s' is not a time in microseconds below 2^62 ns", DIAG_EXCERPT(text));
	int64_t rounded = (int64_t)value.whole + (value.nanos >= WEIGHT_NANOS_PER_WHOLE / 2);
	*time_ns = negative ? -rounded : rounded;
	return 0;
}
