/* Which changes in the picture of several runs are within the spread between them. */
#ifndef FG_ANALYSIS_DIFF_NOISE_H
#define FG_ANALYSIS_DIFF_NOISE_H

#include "analysis/diff/gate.h"

/* For the pair of a diff that is finished, finds noise and has a spread. What is in `grown` is known to have grown.
 * The caller frees the result, or gives it to a profile. */
struct noise *noise_find(const struct diff *diff, const growth_list *grown);

#endif
