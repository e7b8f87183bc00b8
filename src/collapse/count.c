#include "collapse/count.h"

#include "model/weight.h"

bool count_is_decimal(struct slice text)
{
	return weight_split(text, &(struct weight_digits){ 0 });
}

int count_parse_decimal(struct input *in, struct slice text, uint64_t scale, uint64_t *value)
{
	struct weight_digits digits;
	struct weight number;
	if (!weight_split(text, &digits))
		return 0;
	if (!weight_from_digits(&digits, 0, &number) || !weight_scale(&number, scale))
		return count_refuse(in);
	*value = weight_round(number);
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
