/* A pipeline as stacks that follow the data. */
#ifndef FG_ANALYSIS_PIPELINE_ELEMENTS_H
#define FG_ANALYSIS_PIPELINE_ELEMENTS_H

#include "model/sink.h"

/* Each element stands on the one that feeds it, and weighs its time, of which all but the busy part is under
 * PROFILE_WAITING. A stack starts anew at a queue, and at an element with no known feeder or with several. Returns -1
 * after reporting. */
int elements_add_stacks(struct sink *sink);

#endif
