/* From the driver's events to each batch's stages, preemptions and verdict. */
#ifndef FG_ANALYSIS_ANDROID_BATCHES_H
#define FG_ANALYSIS_ANDROID_BATCHES_H

#include "model/sink.h"

/* Fill in what is worked out for each batch, say how many are incomplete, and add their stacks and, on a timeline,
 * their lanes. Returns -1 after reporting. */
int batches_analyse(struct sink *sink);

#endif
