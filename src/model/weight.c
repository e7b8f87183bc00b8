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
