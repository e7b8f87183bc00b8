#include "model/cell.h"

#include <math.h>

#define DECIMALS_MAX 9

struct cell cell_double(double number)
{
	double size = fabs(number);
	if (!(size < 0x1p64))
		return (struct cell){ 0 };
	struct weight fraction = { 0, (uint32_t)lround((size - floor(size)) * WEIGHT_NANOS_PER_WHOLE) };
	struct cell cell = cell_weight(weight_sum(weight_of((uint64_t)size), fraction));
	cell.negative = number < 0 && !weight_is_zero(cell.number);
	return cell;
}

struct cell cell_change(struct weight before, struct weight after)
{
	bool fell = weight_compare(after, before) < 0;
	struct cell cell = cell_weight(fell ? weight_difference(before, after) : weight_difference(after, before));
	cell.negative = fell;
	return cell;
}

struct cell cell_mean(struct weight amount, uint64_t count)
{
	return count ? cell_weight(weight_share(amount, weight_of(1), weight_of(count))) : (struct cell){ 0 };
}

size_t cell_format(char *text, const struct cell *cell, unsigned decimals)
{
	size_t len = 0;
	if (cell->negative)
		text[len++] = '-';
	if (!decimals)
		return len + weight_format(text + len, cell->number);

	uint32_t step = 1;
	for (unsigned i = decimals; i < DECIMALS_MAX; i++)
		step *= 10;
	struct weight rounded = cell->number;
	(void)weight_add(&rounded, (struct weight){ 0, step / 2 }); /* the largest number is rounded down */
	len += number_format(text + len, rounded.whole);

	char fraction[NUMBER_TEXT_MAX]; /* "0.25" */
	number_format_fixed(fraction, rounded.nanos / step, decimals);
	memcpy(text + len, fraction + 1, decimals + 1);
	return len + decimals + 1;
}
