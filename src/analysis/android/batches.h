/* From the driver's events to each batch's stages, preemptions and verdict. */
#ifndef FG_ANALYSIS_ANDROID_BATCHES_H
#define FG_ANALYSIS_ANDROID_BATCHES_H

#include "base/diag.h"
#include "model/model.h"

/* Fill in what is worked out for each batch of `model->gpu`, say how many are incomplete, and add the GPU's stacks to
 * the profile and, `with_lanes`, its lanes to the trace. Returns -1 after reporting. */
int batches_analyse(struct model *model, bool with_lanes, struct diag *diag);

#endif
