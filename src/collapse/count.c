#include "collapse/count.h"

#define FRACTION_DIGITS_MAX 18

static bool split_decimal(struct slice text, struct slice *whole, struct slice *fraction)
{
	size_t len = 0;
	while (len < text.len && is_digit(text.ptr[len]))
		len++;
	*whole = slice_take(text, len);
	*fraction = slice_skip(text, len);
	if (!len || !fraction->len)
		return len > 0;
	return (slice_eat(fraction, ".") || slice_eat(fraction, ",")) &&
	       (!fraction->len || slice_all(*fraction, is_digit));
}

bool count_is_decimal(struct slice text)
{
	struct slice whole, fraction;
	return split_decimal(text, &whole, &fraction);
}

static uint64_t scale_fraction(struct slice digits, uint64_t scale)
{
	uint64_t numerator = 0, denominator = 1;
	for (size_t i = 0; i < digits.len && i < FRACTION_DIGITS_MAX; i++) {
		numerator = numerator * 10 + (uint64_t)(digits.ptr[i] - '0');
		denominator *= 10;
	}
	return numerator ? (uint64_t)(((unsigned __int128)numerator * scale + denominator / 2) / denominator) : 0;
}

int count_parse_decimal(struct input *in, struct slice text, uint64_t scale, uint64_t *value)
{
	struct slice whole, fraction;
	if (!split_decimal(text, &whole, &fraction))
		return 0;
	if (!slice_to_u64(whole, value) || __builtin_mul_overflow(*value, scale, value) ||
	    __builtin_add_overflow(*value, scale_fraction(fraction, scale), value))
		return count_refuse(in);
	return 1;
}

int count_parse(struct input *in, struct slice text, uint64_t *value)
{
	if (slice_to_u64(text, value))
		return 1;
	return slice_all(text, is_digit) ? count_refuse(in) : 0;
}

int count_refuse(struct input *in)
{
	return input_error(in, "a count or a sum is more than the limit of 2^64 - 1");
}

void count_warn_if_cut(struct input *in)
{
	if (in->line_is_cut)
		diag_warn(in->diag, "%s: the last line has no newline, so its count may be cut short", in->name);
}
