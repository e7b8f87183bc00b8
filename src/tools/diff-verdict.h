/* What fg-diff says of its gate, and of how far its runs can be trusted. */
#ifndef FG_TOOLS_DIFF_VERDICT_H
#define FG_TOOLS_DIFF_VERDICT_H

#include "analysis/diff/gate.h"
#include "base/diag.h"

/* Name the functions that grew, and warn of what could not be told. */
void diff_verdict_report(const struct gate *gate, const struct diff *diff, double limit_points, struct diag *diag);

/* For a diff that has a spread. */
void diff_verdict_warn_of_few_runs(const struct diff *diff, struct diag *diag);

#endif
