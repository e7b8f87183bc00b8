/* What chance does to the weights of a single run that was sampled. */
#ifndef FG_ANALYSIS_DIFF_SAMPLING_H
#define FG_ANALYSIS_DIFF_SAMPLING_H

#include "analysis/diff/spread.h"
#include "model/profile.h"

/* What one sample of the profile weighs, or 0 if it is not known to be made of samples. */
double sampling_weight(const struct profile *profile);

/* The weights of a function in one run of each side. None but `part` may be 0. */
struct sampled_part {
	double part[DIFF_SIDES], whole[DIFF_SIDES];
	double sample_weight[DIFF_SIDES];
};

/* How far the two would be apart with the chance `risk`, if nothing had changed: in points, or in weight. */
double sampling_margin(const struct sampled_part *sampled, enum diff_basis basis, double risk);

#endif
