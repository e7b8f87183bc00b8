#include "analysis/diff/student.h"

#include <math.h>

#define TERMS_MAX 10000
#define PRECISION 1e-13

/* The n-th numerator of the continued fraction 1 + d1 / (1 + d2 / (1 + ...)) of the incomplete beta function. */
static double numerator(unsigned n, double a, double b, double x)
{
	double half = floor(n / 2.0);
	return x * (n % 2 ? -(a + half) * (a + b + half) : half * (b - half)) / ((a + n - 1) * (a + n));
}

/* The regularised incomplete beta function, for an `x` below about a / (a + b), where the fraction converges quickly.
 * `rest` is 1 - x. Each convergent is rescaled to a denominator of 1, so nothing overflows. */
static double beta_below(double a, double b, double x, double rest)
{
	double fraction = 1, earlier_top = 1, earlier_bottom = 0;
	for (unsigned n = 1; n < TERMS_MAX; n++) {
		double term = numerator(n, a, b, x), bottom = 1 + term * earlier_bottom, previous = fraction;
		fraction = (previous + term * earlier_top) / bottom;
		earlier_top = previous / bottom;
		earlier_bottom = 1 / bottom;
		if (fabs(fraction - previous) < PRECISION * fabs(fraction))
			break;
	}
	return exp(a * log(x) + b * log(rest) + lgamma(a + b) - lgamma(a) - lgamma(b)) / (a * fraction);
}

double student_chance(double t, double freedom)
{
	if (isinf(freedom))
		return erfc(fabs(t) / sqrt(2));
	double a = freedom / 2, b = 0.5, x = freedom / (freedom + t * t), rest = 1 / (1 + freedom / (t * t));
	return x < (a + 1) / (a + b + 2) ? beta_below(a, b, x, rest) : 1 - beta_below(b, a, rest, x);
}

double student_bound(double chance, double freedom)
{
	double low = 0, high = 1;
	while (student_chance(high, freedom) > chance) {
		low = high;
		high *= 2;
	}
	while (high - low > 1e-9 * high) {
		double middle = (low + high) / 2;
		*(student_chance(middle, freedom) > chance ? &low : &high) = middle;
	}
	return high;
}
