/* Stacks for the parts of a model that readers give in other shapes. */
#ifndef FG_ANALYSIS_STACKS_H
#define FG_ANALYSIS_STACKS_H

#include "base/diag.h"
#include "model/model.h"

/* Add the call graph, the pipeline and the GPU batches to the profile; `with_lanes`, the batches to the trace too.
 * Returns -1 after reporting. */
int stacks_derive(struct model *model, bool with_lanes, struct diag *diag);

#endif
