/* Whole numbers. They become text without printf and with no NUL, and each such function returns the length written. */
#ifndef FG_BASE_NUMBER_H
#define FG_BASE_NUMBER_H

#include <stddef.h>
#include <stdint.h>

/* Room for any result. */
#define NUMBER_TEXT_MAX 48

/* 1234567 */
size_t number_format(char *text, uint64_t value);
/* 1,234,567 */
size_t number_format_grouped(char *text, uint64_t value);
/* `value` / 10^decimals with exactly that many decimals (at most 19): 1205 and 2 give 12.05 */
size_t number_format_fixed(char *text, uint64_t value, unsigned decimals);
/* Three significant digits and the largest unit that fits: 950 ns, 12.5 µs, 310 ms, 1.21 s; 1,234 s from there up. */
size_t number_format_duration(char *text, uint64_t duration_ns);

static inline uint64_t number_gcd(uint64_t a, uint64_t b)
{
	while (b) {
		uint64_t rest = a % b;
		a = b;
		b = rest;
	}
	return a;
}

#endif
