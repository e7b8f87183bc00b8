/* What limits a pipeline. docs/gstshark.md states these rules. */
#ifndef FG_ANALYSIS_PIPELINE_VERDICT_H
#define FG_ANALYSIS_PIPELINE_VERDICT_H

#include "base/buffer.h"
#include "model/pipeline.h"

/* Set the pipeline's `verdict`. It can be a source only if the trace was kept. */
void verdict_find(struct pipeline *pipeline);

/* Append it as sentences. Nothing is appended unless a pipeline was traced. */
void verdict_describe(struct buffer *text, const struct pipeline *pipeline);

#endif
