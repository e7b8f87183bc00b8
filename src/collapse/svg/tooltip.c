#include "collapse/svg/tooltip.h"

#include "model/profile.h"

#define COUNT_LEN_MAX 48

/* Remove "SEPARATOR 5.67%" from the end, and give the number. */
static bool chop_percentage(struct slice *text, const char *separator, struct slice *number)
{
	struct slice rest = *text;
	if (!slice_chop(&rest, "%"))
		return false;
	const char *end = slice_end(rest);
	while (is_digit(slice_last(rest)) || slice_last(rest) == '.' || slice_last(rest) == '+' ||
	       slice_last(rest) == '-')
		rest.len--;
	*number = slice_between(slice_end(rest), end);
	if (!number->len || !slice_chop(&rest, separator))
		return false;
	*text = rest;
	return true;
}

/* "1,234.5 UNIT" */
static bool parse_amount(struct slice text, struct tooltip *tooltip)
{
	char digits[COUNT_LEN_MAX];
	size_t len = 0, taken = 0;
	for (; taken < text.len && text.ptr[taken] != ' '; taken++) {
		if (taken == sizeof(digits))
			return false;
		if (text.ptr[taken] != ',')
			digits[len++] = text.ptr[taken];
	}
	if (taken == text.len || weight_parse((struct slice){ digits, len }, &tooltip->count) != WEIGHT_VALID)
		return false;
	tooltip->unit = slice_trim(slice_skip(text, taken));
	return true;
}

/* From the right, because a name may hold anything. The unit is free text too, and may have brackets. */
bool tooltip_parse(struct slice text, struct tooltip *tooltip)
{
	struct slice share;
	if (!slice_chop(&text, ")"))
		return false;
	tooltip->has_change = chop_percentage(&text, "; ", &share);
	if (!chop_percentage(&text, ", ", &share))
		return false;
	struct slice name = text;
	for (const char *bracket; (bracket = slice_find_last_byte(name, '('));) {
		name = slice_between(text.ptr, bracket);
		if (slice_chop(&name, " ") && parse_amount(slice_between(bracket + 1, slice_end(text)), tooltip)) {
			tooltip->name = name;
			tooltip->is_root = slice_is(share, "100");
			return true;
		}
	}
	return false;
}

bool tooltip_convert_time(struct tooltip *tooltip)
{
	static const struct {
		const char *name;
		uint64_t ns;
	} units[] = { { "ns", 1 }, { "µs", 1000 }, { "ms", 1000000 }, { "s", 1000000000 } };

	for (size_t i = 0; i < ARRAY_LEN(units); i++) {
		if (!slice_is(tooltip->unit, units[i].name))
			continue;
		uint64_t whole_ns, fraction_ns = tooltip->count.nanos * units[i].ns / WEIGHT_NANOS_PER_WHOLE;
		if (__builtin_mul_overflow(tooltip->count.whole, units[i].ns, &whole_ns) ||
		    __builtin_add_overflow(whole_ns, fraction_ns, &whole_ns))
			whole_ns = UINT64_MAX; /* rounded up at the very top */
		tooltip->count = weight_of(whole_ns);
		tooltip->unit = slice_from(METRIC_UNIT_NS);
		return true;
	}
	return false;
}
