/* All that the inputs of one run held. */
#ifndef FG_MODEL_MODEL_H
#define FG_MODEL_MODEL_H

#include "model/callgraph.h"
#include "model/display.h"
#include "model/gpu.h"
#include "model/pipeline.h"
#include "model/trace.h"

struct model {
	struct profile *profile;
	struct callgraph graph; /* its names are frames of `profile`, which also has its weight as estimated stacks */
	struct trace trace;
	struct pipeline pipeline; /* `profile` has its elements' time as stacks */
	struct gpu gpu;
	struct display display;
};

static inline void model_release(struct model *model)
{
	profile_free(model->profile);
	model->profile = NULL;
	callgraph_release(&model->graph);
	trace_release(&model->trace);
	gpu_release(&model->gpu);
	display_release(&model->display);
	pipeline_release(&model->pipeline);
}

#endif
