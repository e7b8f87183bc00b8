/* Student's t distribution, in both tails at once. The degrees of freedom are above 0, and need not be whole; INFINITY
 * gives the normal distribution. */
#ifndef FG_ANALYSIS_DIFF_STUDENT_H
#define FG_ANALYSIS_DIFF_STUDENT_H

/* The chance of a value further from 0 than `t`. */
double student_chance(double t, double freedom);
/* The `t` that has this chance, which is between 0 and 1. */
double student_bound(double chance, double freedom);

#endif
