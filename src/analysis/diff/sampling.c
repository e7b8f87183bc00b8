#include "analysis/diff/sampling.h"

#include <math.h>

#include "analysis/diff/student.h"

/* From 100 kHz to 40 Hz. */
#define PERIOD_MIN_NS 10000
#define PERIOD_MAX_NS 25000000

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
	while (b) {
		uint64_t rest = a % b;
		a = b;
		b = rest;
	}
	return a;
}

/* Folded text does not count its samples, but times that a clock has sampled are all multiples of its period. */
static double find_period(const struct profile *profile)
{
	uint64_t period_ns = 0;
	for (node_id node = 0; node < profile->node_count; node++)
		period_ns = common_divisor(profile_self(profile, METRIC_SHOWN, node).whole, period_ns);
	return period_ns >= PERIOD_MIN_NS && period_ns <= PERIOD_MAX_NS ? (double)period_ns : 0;
}

double sampling_weight(const struct profile *profile)
{
	if (profile->traits.sample_weight > 0)
		return profile->traits.sample_weight;
	if (profile_has_fractions(profile))
		return 0;
	if (!profile_unit(profile)[0])
		return 1;
	return profile_is_time(profile) ? find_period(profile) : 0;
}

double sampling_margin(const struct sampled_part *sampled, enum diff_basis basis, double risk)
{
	const double *part = sampled->part, *whole = sampled->whole, *one = sampled->sample_weight;
	double bound = student_bound(risk, INFINITY);
	if (basis == DIFF_AMOUNTS) {
		double amount = (part[0] / one[0] + part[1] / one[1]) / (1 / one[0] + 1 / one[1]);
		return bound * sqrt(amount * (one[0] + one[1]));
	}
	double share = (part[0] / one[0] + part[1] / one[1]) / (whole[0] / one[0] + whole[1] / one[1]);
	return 100 * bound * sqrt(share * (1 - share) * (one[0] / whole[0] + one[1] / whole[1]));
}
