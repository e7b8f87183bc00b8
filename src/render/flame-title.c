#include "render/flame-title.h"

#define TWO_TO_THE_64 18446744073709551616.0

void flame_titles_init(struct flame_titles *titles, struct xml *xml, const struct profile *profile,
                       const struct flame_opts *opts, struct weight total)
{
	*titles = (struct flame_titles){
		.as_time = profile_is_time(profile) && !opts->count_name,
		.differential = profile->differential,
		.change_sign = opts->negate ? -1 : 1,
		.factor = opts->factor > 0 ? opts->factor : 1,
		.total = weight_to_double(total),
	};
	const char *unit = profile->traits.unit[0] ? profile->traits.unit : "samples";
	buffer_add_byte(&titles->unit, ' ');
	buffer_add(&titles->unit, xml_escape(xml, slice_from(opts->count_name ? opts->count_name : unit)));
}

void flame_titles_release(struct flame_titles *titles)
{
	buffer_release(&titles->unit);
}

/* Returns false if the product does not fit. A whole factor keeps a whole count exact. */
static bool multiply(struct weight weight, double factor, struct weight *product)
{
	*product = weight;
	if (likely(factor == 1))
		return true;
	if (!weight.nanos && factor < TWO_TO_THE_64 && factor == (double)(uint64_t)factor)
		return !__builtin_mul_overflow(weight.whole, (uint64_t)factor, &product->whole);

	double value = weight_to_double(weight) * factor;
	if (value >= TWO_TO_THE_64)
		return false;
	product->whole = (uint64_t)value;
	product->nanos = (uint32_t)((value - (double)product->whole) * WEIGHT_NANOS_PER_WHOLE);
	return true;
}

/* To two decimals, or below 1 to three significant digits. */
static struct weight round_for_reading(struct weight weight)
{
	uint32_t step = WEIGHT_NANOS_PER_WHOLE / 100;
	while (!weight.whole && step > 1 && weight.nanos / step < 100)
		step /= 10;
	uint32_t excess = weight.nanos % step;
	weight.nanos -= excess;
	if (excess * 2 >= step)
		weight_add(&weight, (struct weight){ 0, step }); /* at the very top it stays rounded down */
	return weight;
}

static void write_count(struct output *out, struct weight count)
{
	if (count.nanos)
		count = round_for_reading(count);
	char *text = output_reserve(out, NUMBER_TEXT_MAX);
	out->next += number_format_grouped(text, count.whole);
	if (count.nanos) {
		char fraction[NUMBER_TEXT_MAX];
		size_t len = weight_format(fraction, (struct weight){ 0, count.nanos });
		output_write(out, (struct slice){ fraction + 1, len - 1 });
	}
}

static void write_amount(const struct flame_titles *titles, struct xml *xml, struct weight weight)
{
	struct weight amount;
	if (unlikely(!multiply(weight, titles->factor, &amount))) {
		output_printf(xml->out, "%.6Lg", (long double)weight_to_double(weight) * titles->factor);
	} else if (titles->as_time && amount.whole) {
		char text[NUMBER_TEXT_MAX];
		xml_text(xml, (struct slice){ text, number_format_duration(text, amount.whole) });
		return;
	} else {
		write_count(xml->out, amount);
	}
	output_write(xml->out, buffer_slice(&titles->unit));
}

/* Two decimals; a tie goes to the even digit, as in printf. */
static void write_percent(struct output *out, double part, double total)
{
	double exact = MIN_OF(part * 10000 / total, TWO_TO_THE_64 / 2);
	uint64_t hundredths = (uint64_t)exact;
	double excess = exact - (double)hundredths;
	hundredths += excess > 0.5 || (excess == 0.5 && hundredths % 2);
	char *text = output_reserve(out, NUMBER_TEXT_MAX);
	out->next += number_format_fixed(text, hundredths, 2);
	output_byte(out, '%');
}

static void write_change(struct output *out, double change, double total)
{
	output_string(out, "; ");
	if (change != 0)
		output_byte(out, change > 0 ? '+' : '-');
	write_percent(out, change < 0 ? -change : change, total);
}

void flame_titles_write(const struct flame_titles *titles, struct xml *xml, const struct flame_box *box)
{
	struct output *out = xml->out;
	output_string(out, " (");
	write_amount(titles, xml, box->weight[COLUMN_VALUE]);
	output_string(out, ", ");
	if (box->depth)
		write_percent(out, weight_to_double(box->weight[COLUMN_VALUE]), titles->total);
	else
		output_string(out, "100%");
	if (titles->differential)
		write_change(out, titles->change_sign * flame_box_change(box), titles->total);
	output_byte(out, ')');
}
