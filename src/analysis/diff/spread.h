/* How numbered quantities, such as the totals of functions, vary between the runs of each side, and whether a change of
 * their mean is more than that. Memory does not depend on the number of runs.
 *
 * Runs vary by factors, so the test is on logarithms: of the quantity plus one sample and a thousandth of the whole, so
 * that one which a run lacks has a logarithm too. It is the stricter of Student's test, which takes the two sides to
 * vary alike, and Welch's, which does not but needs two runs on each. No such test can tell a new quantity from one
 * that comes and goes, so one that a side lacks is also held against how many others do that. */
#ifndef FG_ANALYSIS_DIFF_SPREAD_H
#define FG_ANALYSIS_DIFF_SPREAD_H

#include "base/mem.h"

enum diff_side { DIFF_BEFORE, DIFF_AFTER, DIFF_SIDES };
enum diff_basis { DIFF_SHARES, DIFF_AMOUNTS };

/* How often it is allowed that, among all quantities which are judged together, chance makes any one stand out. */
#define SPREAD_RISK 0.05
#define SPREAD_RUNS_MAX 1000

struct spread;

/* Means and intervals are in percent of each run's whole, or in the weights' own unit. */
struct spread *spread_new(enum diff_basis basis);
void spread_free(struct spread *spread);
void spread_freep(struct spread **spread);

/* `grain` is the least by which the run's weights could differ: what one sample weighs. It is above 0. */
void spread_begin_run(struct spread *spread, enum diff_side side, double whole, double grain);
/* At most once for a quantity in a run. Without this, it is 0 there. */
void spread_add(struct spread *spread, size_t quantity, double weight);
/* After the last run. */
void spread_finish(struct spread *spread);

double spread_mean(const struct spread *spread, size_t quantity, enum diff_side side);
/* How many quantities have a mean over all runs that is above `least`. Those that are equal in every run, like a
 * function and its only caller, count once. */
size_t spread_count_above(const struct spread *spread, double least);

/* The rest needs a run on each side and three in all. `risk` is the chance allowed for this quantity alone. */

/* 1 if it grew by more than chance explains, -1 if it shrank so, and otherwise 0. */
int spread_direction(const struct spread *spread, size_t quantity, double risk);

struct change_interval {
	double low, high;
};

/* What the change of its mean may truly be. This and the next are for a quantity that grew. */
struct change_interval spread_interval(const struct spread *spread, size_t quantity, double risk);

/* How many runs a side would show its growth four times in five, if that and the spread are as they seem; one more than
 * SPREAD_RUNS_MAX if those are not enough. */
size_t spread_runs_needed(const struct spread *spread, size_t quantity, double risk);

#endif
