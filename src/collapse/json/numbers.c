/* JSON's numbers, from their digits: a double cannot hold a time since 1970 to the nanosecond. */
#include "collapse/json/stream.h"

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

/* A number without a sign, times 10^shift, rounded to nine decimals. */
static bool parse_decimal(struct slice text, int shift, struct weight *value)
{
	size_t len = 0;
	while (len < text.len && is_mantissa(text.ptr[len]))
		len++;
	struct weight_digits digits;
	int64_t exponent;
	return weight_split(slice_take(text, len), &digits) && parse_exponent(slice_skip(text, len), &exponent) &&
	       weight_from_digits(&digits, (int)exponent + shift, value);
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
	int64_t rounded = (int64_t)weight_round(value);
	*time_ns = negative ? -rounded : rounded;
	return 0;
}
