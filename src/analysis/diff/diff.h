/* The difference between two profiles. */
#ifndef FG_ANALYSIS_DIFF_DIFF_H
#define FG_ANALYSIS_DIFF_DIFF_H

#include "model/profile.h"

/* Both profiles, neither of them differential, as the two columns of a new one. With `strip_hex`, each hexadecimal
 * number in a name becomes "0x...", so that addresses do not count as changes. Nor do marks, if a side comes
 * from a picture, which has none. */
struct profile *diff_pair(const struct profile *before, const struct profile *after, bool strip_hex);

/* A copy, with the same node ids, whose first column is scaled to the total of the second. Whole counts are rounded
 * down. The first column must not be empty. */
struct profile *diff_normalize(const struct profile *pair);

/* A function's share of all weight, its callees included, in percent. */
struct share_change {
	frame_id frame;
	double before, after;
};

typedef VECTOR(struct share_change) share_changes;

/* The functions whose share grew by more than `points`, the largest growth first. Neither column may be empty. */
share_changes diff_find_growth(const struct profile *pair, double points);

#endif
