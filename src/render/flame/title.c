#include "render/flame/title.h"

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
	const char *unit = profile_unit(profile)[0] ? profile_unit(profile) : "samples";
	buffer_add_byte(&titles->unit, ' ');
	buffer_add(&titles->unit, xml_escape(xml, slice_from(opts->count_name ? opts->count_name : unit)));
}

void flame_titles_release(struct flame_titles *titles)
{
	buffer_release(&titles->unit);
	buffer_release(&titles->last_text);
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

static void add_count(struct buffer *text, struct weight count)
{
	if (count.nanos)
		count = round_for_reading(count);
	char *digits = buffer_reserve(text, NUMBER_TEXT_MAX);
	text->len += number_format_grouped(digits, count.whole);
	if (count.nanos) {
		char fraction[NUMBER_TEXT_MAX];
		size_t len = weight_format(fraction, (struct weight){ 0, count.nanos });
		buffer_add(text, (struct slice){ fraction + 1, len - 1 });
	}
}

static void add_amount(struct buffer *text, const struct flame_titles *titles, struct xml *xml, struct weight weight)
{
	struct weight amount;
	if (unlikely(!multiply(weight, titles->factor, &amount))) {
		buffer_printf(text, "%.6Lg", (long double)weight_to_double(weight) * titles->factor);
	} else if (titles->as_time && amount.whole) {
		char duration[NUMBER_TEXT_MAX];
		size_t len = number_format_duration(duration, amount.whole);
		buffer_add(text, xml_escape(xml, (struct slice){ duration, len }));
		return;
	} else {
		add_count(text, amount);
	}
	buffer_add(text, buffer_slice(&titles->unit));
}

/* Two decimals; a tie goes to the even digit, as in printf. */
static void add_percent(struct buffer *text, double part, double total)
{
	double exact = MIN_OF(part * 10000 / total, TWO_TO_THE_64 / 2);
	uint64_t hundredths = (uint64_t)exact;
	double excess = exact - (double)hundredths;
	hundredths += excess > 0.5 || (excess == 0.5 && hundredths % 2);
	char *digits = buffer_reserve(text, NUMBER_TEXT_MAX);
	text->len += number_format_fixed(digits, hundredths, 2);
	buffer_add_byte(text, '%');
}

static void add_change(struct buffer *text, double change, double total)
{
	buffer_add_string(text, "; ");
	if (change != 0)
		buffer_add_byte(text, change > 0 ? '+' : '-');
	add_percent(text, change < 0 ? -change : change, total);
}

static void add_figures(struct buffer *text, const struct flame_titles *titles, struct xml *xml,
                        const struct flame_box *box)
{
	buffer_add_string(text, " (");
	add_amount(text, titles, xml, box->weight[METRIC_SHOWN]);
	buffer_add_string(text, ", ");
	if (box->depth)
		add_percent(text, weight_to_double(box->weight[METRIC_SHOWN]), titles->total);
	else
		buffer_add_string(text, "100%");
	if (titles->differential)
		add_change(text, titles->change_sign * flame_box_change(box), titles->total);
	buffer_add_byte(text, ')');
}

static bool have_same_figures(const struct flame_box *a, const struct flame_box *b)
{
	return a->depth && b->depth && weight_compare(a->weight[METRIC_SHOWN], b->weight[METRIC_SHOWN]) == 0 &&
	       weight_compare(a->weight[METRIC_BEFORE], b->weight[METRIC_BEFORE]) == 0;
}

struct slice flame_titles_figures(struct flame_titles *titles, struct xml *xml, const struct flame_box *box)
{
	if (!have_same_figures(box, &titles->last_box)) {
		titles->last_box = *box;
		titles->last_text.len = 0;
		add_figures(&titles->last_text, titles, xml, box);
	}
	return buffer_slice(&titles->last_text);
}
