#include "collapse/svg/embedded-digits.h"

int digits_refuse(const struct embedded_digits *digits, const char *cause)
{
	sink_error(digits->sink, EMBEDDED_DAMAGED "<%s> %s", embedded_element(digits->part), cause);
	return -1;
}

bool digits_remain(struct embedded_digits *digits)
{
	while (digits->rest.len && (is_blank(digits->rest.ptr[0]) || digits->rest.ptr[0] == '\n'))
		digits->rest = slice_skip(digits->rest, 1);
	return digits->rest.len > 0;
}

int digits_number(struct embedded_digits *digits, uint64_t *number)
{
	*number = 0;
	for (unsigned shift = 0; digits_remain(digits); shift += EMBEDDED_DIGIT_BITS) {
		unsigned digit = (unsigned char)digits->rest.ptr[0] - EMBEDDED_DIGIT_ZERO;
		digits->rest = slice_skip(digits->rest, 1);
		if (digit >= 2 * EMBEDDED_DIGIT_CONTINUES)
			return digits_refuse(digits, "has a character that is not a digit");
		uint64_t bits = digit % EMBEDDED_DIGIT_CONTINUES;
		if (shift >= 64 || bits > UINT64_MAX >> shift)
			return digits_refuse(digits, "has a number above 2^64 - 1");
		*number |= bits << shift;
		if (digit < EMBEDDED_DIGIT_CONTINUES)
			return 0;
	}
	return digits_refuse(digits, "ends too early");
}

int digits_index(struct embedded_digits *digits, size_t end, const char *what, uint32_t *index)
{
	uint64_t number;
	if (digits_number(digits, &number) < 0)
		return -1;
	*index = (uint32_t)number;
	if (number < end)
		return 0;
	sink_error(digits->sink, EMBEDDED_DAMAGED "<%s> uses %s", embedded_element(digits->part), what);
	return -1;
}

int digits_weight(struct embedded_digits *digits, struct weight *weight)
{
	uint64_t whole, nanos = 0;
	if (digits_number(digits, &whole) < 0 || (digits->has_fractions && digits_number(digits, &nanos) < 0))
		return -1;
	if (nanos >= WEIGHT_NANOS_PER_WHOLE)
		return digits_refuse(digits, "has a fraction that is not below 1");
	*weight = (struct weight){ whole, (uint32_t)nanos };
	return 0;
}

int embedded_unescape(struct input *in, struct slice text, struct buffer *bytes)
{
	bytes->len = 0;
	for (const char *mark; (mark = slice_find_byte(text, '%'));) {
		buffer_add(bytes, slice_between(text.ptr, mark));
		text = slice_between(mark, slice_end(text));
		uint64_t byte;
		if (text.len < 3 || !slice_hex_to_u64((struct slice){ mark + 1, 2 }, &byte))
			return input_error(in, EMBEDDED_DAMAGED "expected %%XX, found '%s'", DIAG_EXCERPT(text));
		buffer_add_byte(bytes, (char)byte);
		text = slice_skip(text, 3);
	}
	buffer_add(bytes, text);
	return 0;
}
