#include "model/weight.h"

#include "base/mem.h"

#define DECIMALS 9

enum weight_syntax weight_parse(struct slice text, struct weight *weight)
{
	size_t whole_len = 0;
	while (whole_len < text.len && is_digit(text.ptr[whole_len]))
		whole_len++;
	struct slice fraction = slice_skip(text, whole_len);
	bool comma = slice_eat(&fraction, ",");
	if (!whole_len || (!comma && fraction.len && !slice_eat(&fraction, ".")))
		return WEIGHT_NOT_A_NUMBER;
	if ((fraction.len || comma) && !slice_all(fraction, is_digit))
		return WEIGHT_NOT_A_NUMBER;
	if (comma && fraction.len == 3 && whole_len <= 3 && text.ptr[0] != '0')
		return WEIGHT_AMBIGUOUS;

	*weight = weight_of(0);
	if (!slice_to_u64(slice_take(text, whole_len), &weight->whole))
		return WEIGHT_TOO_LARGE;
	if (!fraction.len)
		return WEIGHT_VALID;
	for (size_t i = 0; i < DECIMALS; i++)
		weight->nanos = weight->nanos * 10 + (i < fraction.len ? (uint32_t)(fraction.ptr[i] - '0') : 0);
	bool round_up = fraction.len > DECIMALS && fraction.ptr[DECIMALS] >= '5';
	return weight_add(weight, (struct weight){ 0, round_up }) ? WEIGHT_VALID : WEIGHT_TOO_LARGE;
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
