#include "base/number.h"

#include <string.h>

#include "base/compiler.h"

size_t number_format(char *text, uint64_t value)
{
	size_t len = 1;
	for (uint64_t rest = value; rest >= 10; rest /= 10)
		len++;
	for (size_t i = len; i--; value /= 10)
		text[i] = (char)('0' + value % 10);
	return len;
}

size_t number_format_grouped(char *text, uint64_t value)
{
	char digits[NUMBER_TEXT_MAX];
	size_t count = number_format(digits, value), len = 0;
	for (size_t i = 0; i < count; i++) {
		if (i && (count - i) % 3 == 0)
			text[len++] = ',';
		text[len++] = digits[i];
	}
	return len;
}

size_t number_format_fixed(char *text, uint64_t value, unsigned decimals)
{
	char fraction[NUMBER_TEXT_MAX];
	for (unsigned i = decimals; i--; value /= 10)
		fraction[i] = (char)('0' + value % 10);
	size_t len = number_format(text, value);
	if (decimals)
		text[len++] = '.';
	for (unsigned i = 0; i < decimals; i++)
		text[len++] = fraction[i];
	return len;
}

static uint64_t divide_rounding(uint64_t value, uint64_t divisor)
{
	return value / divisor + (value % divisor >= (divisor + 1) / 2);
}

static size_t add_unit(char *text, size_t len, const char *unit)
{
	text[len++] = ' ';
	while (*unit)
		text[len++] = *unit++;
	return len;
}

size_t number_format_duration(char *text, uint64_t duration_ns)
{
	static const char *const units[] = { "µs", "ms", "s" };

	if (duration_ns < 1000)
		return add_unit(text, number_format(text, duration_ns), "ns");
	uint64_t step_ns = 10;
	for (size_t unit = 0; unit < ARRAY_LEN(units); unit++) {
		for (unsigned decimals = 3; decimals--; step_ns *= 10) {
			uint64_t steps = divide_rounding(duration_ns, step_ns);
			if (steps < 1000)
				return add_unit(text, number_format_fixed(text, steps, decimals), units[unit]);
		}
	}
	return add_unit(text, number_format_grouped(text, divide_rounding(duration_ns, 1000000000)), "s");
}
