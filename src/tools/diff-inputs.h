/* Reading the runs of fg-diff, and checking that they can be compared. */
#ifndef FG_TOOLS_DIFF_INPUTS_H
#define FG_TOOLS_DIFF_INPUTS_H

#include "analysis/diff/diff.h"
#include "tools/filter.h"

/* The first `count` operands are runs, and those from `first_after` on are AFTER's. */
struct diff_inputs {
	size_t first_after, count;
	bool normalizes;
};

/* Add them to a new diff, and finish it. Returns STATUS_DONE, or after reporting the status to exit with. */
int diff_inputs_load(const struct diff_inputs *inputs, struct filter *filter, struct diff *diff);

#endif
