/* Which functions grew by more than a limit, and whether chance explains it. */
#ifndef FG_ANALYSIS_DIFF_GATE_H
#define FG_ANALYSIS_DIFF_GATE_H

#include "analysis/diff/diff.h"

/* A function with its callees. */
struct growth {
	frame_id function;
	double mean[DIFF_SIDES]; /* in percent of the whole, or in weight */
	double points;           /* the difference; that of weights is in percent of the whole before */
	bool is_inherited;       /* most of it is better told by others of the same list: as a rule, its callees */
};

/* Those in which growth arises come before those that inherit it, and then the largest comes first. */
typedef VECTOR(struct growth) growth_list;

struct gate {
	growth_list grown;
	growth_list doubtful; /* over the limit too, but within the spread between runs */
	double risk;          /* that allowed for each function */
	double points_per_unit;
};

/* The diff is finished and gates, and none of its runs is empty. */
void gate_judge(struct gate *gate, const struct diff *diff, double limit_points);
void gate_release(struct gate *gate);

/* In points. The diff must have a spread. */
struct change_interval gate_interval(const struct gate *gate, const struct diff *diff, const struct growth *growth);
/* For one run a side: the points that sampling alone may give, or 0 if that is not known. */
double gate_sampling_error(const struct gate *gate, const struct diff *diff, const struct growth *growth);

#endif
