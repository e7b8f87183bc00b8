/* From a call graph to estimated stacks. A function's weight is shared among its callers by their numbers of calls, and
 * its shares add up to exactly its own weight. */
#ifndef FG_ANALYSIS_CALLGRAPH_PATHS_H
#define FG_ANALYSIS_CALLGRAPH_PATHS_H

#include "base/diag.h"
#include "model/callgraph.h"

/* Add the stacks to `profile`, whose names the graph uses, and say how much was pooled. Returns -1 after reporting. */
int paths_add(struct profile *profile, const struct callgraph *graph, struct diag *diag);

#endif
