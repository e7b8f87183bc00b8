#include "model/weight.h"

#include "base/mem.h"

#define DECIMALS 9

bool weight_split(struct slice text, struct weight_digits *digits)
{
	size_t len = 0;
	while (len < text.len && is_digit(text.ptr[len]))
		len++;
	struct slice rest = slice_skip(text, len);
	bool has_comma = slice_eat(&rest, ","), has_mark = has_comma || slice_eat(&rest, ".");
	*digits = (struct weight_digits){ slice_take(text, len), rest, has_comma };
	return len && (!rest.len || (has_mark && slice_all(rest, is_digit)));
}

/* Position 0 is the first digit, and there are zeros on both sides. */
static inline unsigned digit_at(const struct weight_digits *digits, int64_t position)
{
	size_t at = (size_t)position;
	if (at < digits->whole.len)
		return (unsigned)(digits->whole.ptr[at] - '0');
	at -= digits->whole.len;
	return position >= 0 && at < digits->fraction.len ? (unsigned)(digits->fraction.ptr[at] - '0') : 0;
}

static NOINLINE bool from_shifted_digits(const struct weight_digits *digits, int shift, struct weight *weight)
{
	int64_t point = (int64_t)digits->whole.len + shift;
	*weight = weight_of(0);
	for (int64_t at = 0; at < point; at++)
		if (__builtin_mul_overflow(weight->whole, 10, &weight->whole) ||
		    __builtin_add_overflow(weight->whole, digit_at(digits, at), &weight->whole))
			return false;
	for (int64_t at = point; at < point + DECIMALS; at++)
		weight->nanos = weight->nanos * 10 + digit_at(digits, at);
	return digit_at(digits, point + DECIMALS) < 5 || weight_add(weight, (struct weight){ 0, 1 });
}

/* Nearly every number has few decimals, which stay on one side of the point. */
bool weight_from_digits(const struct weight_digits *digits, int shift, struct weight *weight)
{
	static const uint32_t powers[DECIMALS + 1] = { 1,      10,      100,      1000,      10000,
		                                       100000, 1000000, 10000000, 100000000, 1000000000 };
	size_t decimals = digits->fraction.len;
	bool is_whole = shift > 0 && shift <= DECIMALS && decimals <= (size_t)shift;
	if (unlikely(!is_whole && (shift || decimals > DECIMALS)))
		return from_shifted_digits(digits, shift, weight);
	uint32_t fraction = 0;
	for (size_t i = 0; i < decimals; i++)
		fraction = fraction * 10 + (uint32_t)(digits->fraction.ptr[i] - '0');
	weight->nanos = is_whole ? 0 : fraction * powers[DECIMALS - decimals];
	if (!slice_to_u64(digits->whole, &weight->whole))
		return false;
	return !is_whole ||
	       (!__builtin_mul_overflow(weight->whole, powers[shift], &weight->whole) &&
	        !__builtin_add_overflow(weight->whole, fraction * powers[(size_t)shift - decimals], &weight->whole));
}

enum weight_syntax weight_parse(struct slice text, struct weight *weight)
{
	uint64_t whole;
	if (likely(slice_to_u64(text, &whole))) {
		*weight = weight_of(whole);
		return WEIGHT_VALID;
	}
	struct weight_digits digits;
	if (!weight_split(text, &digits) || (digits.has_comma && !digits.fraction.len))
		return WEIGHT_NOT_A_NUMBER;
	if (digits.has_comma && digits.fraction.len == 3 && digits.whole.len <= 3 && text.ptr[0] != '0')
		return WEIGHT_AMBIGUOUS;
	return weight_from_digits(&digits, 0, weight) ? WEIGHT_VALID : WEIGHT_TOO_LARGE;
}

bool weight_scale(struct weight *weight, uint64_t factor)
{
	uint64_t nanos = weight->nanos * (factor % WEIGHT_NANOS_PER_WHOLE);
	uint64_t carried = weight->nanos * (factor / WEIGHT_NANOS_PER_WHOLE) + nanos / WEIGHT_NANOS_PER_WHOLE;
	weight->nanos = (uint32_t)(nanos % WEIGHT_NANOS_PER_WHOLE);
	return !__builtin_mul_overflow(weight->whole, factor, &weight->whole) && weight_add(weight, weight_of(carried));
}

/* A weight in billionths takes 94 bits. */
typedef unsigned __int128 billionths;

static billionths to_billionths(struct weight weight)
{
	return (billionths)weight.whole * WEIGHT_NANOS_PER_WHOLE + weight.nanos;
}

struct weight weight_share(struct weight amount, struct weight part, struct weight whole)
{
	if (weight_is_zero(part))
		return part;
	/* Long multiplication and division, 32 bits of `amount` at a time, keeps every step within 128 bits. */
	billionths factor = to_billionths(part), divisor = to_billionths(whole), quotient = 0, remainder = 0;
	for (int shift = 64; shift >= 0; shift -= 32) {
		remainder = (remainder << 32) + (uint32_t)(to_billionths(amount) >> shift) * factor;
		quotient = (quotient << 32) + remainder / divisor;
		remainder %= divisor;
	}
	return (struct weight){ (uint64_t)(quotient / WEIGHT_NANOS_PER_WHOLE),
		                (uint32_t)(quotient % WEIGHT_NANOS_PER_WHOLE) };
}

size_t weight_format(char *text, struct weight weight)
{
	size_t len = number_format(text, weight.whole);
	if (weight.nanos)
		text[len++] = '.';
	for (uint32_t place = WEIGHT_NANOS_PER_WHOLE / 10; weight.nanos; place /= 10) {
		text[len++] = (char)('0' + weight.nanos / place);
		weight.nanos %= place;
	}
	return len;
}

void weight_column_release(struct weight_column *column)
{
	mem_free(column->whole);
	mem_free(column->nanos);
	*column = (struct weight_column){ 0 };
}
