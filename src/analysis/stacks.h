/* Stacks for the parts of a model that readers give in other shapes. */
#ifndef FG_ANALYSIS_STACKS_H
#define FG_ANALYSIS_STACKS_H

#include "model/sink.h"

/* After the last input: add the call graph, the pipeline and the GPU batches to the profile, and on a timeline the
 * batches to the trace too. Returns -1 after reporting. */
int stacks_derive(struct sink *sink);

#endif
