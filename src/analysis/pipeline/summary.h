/* What a reader of a pipeline's or a GPU's trace wants to know first. */
#ifndef FG_ANALYSIS_PIPELINE_SUMMARY_H
#define FG_ANALYSIS_PIPELINE_SUMMARY_H

#include "model/model.h"

/* Append sentences, each ending in a newline: what limits a pipeline, the latency from end to
 * end, and the queues that run full or empty; or each process's late frames and slowest GPU batches. Nothing is
 * appended for what the model does not show. */
void summary_describe(struct buffer *text, const struct model *model);

#endif
