/* From a call graph to estimated stacks. A function's weight is shared among its callers by their numbers of calls, and
 * its shares add up to exactly its own weight. */
#ifndef FG_ANALYSIS_CALLGRAPH_PATHS_H
#define FG_ANALYSIS_CALLGRAPH_PATHS_H

#include "model/sink.h"

/* Add the stacks of the sink's call graph, and say how much was pooled. Returns -1 after reporting. */
int paths_add(struct sink *sink);

#endif
