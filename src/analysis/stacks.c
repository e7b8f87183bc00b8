#include "analysis/stacks.h"

#include "analysis/android/batches.h"
#include "analysis/callgraph/paths.h"
#include "analysis/pipeline/elements.h"

int stacks_derive(struct model *model, bool with_lanes, struct diag *diag)
{
	if (paths_add(model->profile, &model->graph, diag) < 0 ||
	    elements_add_stacks(model->profile, &model->pipeline, diag) < 0)
		return -1;
	return batches_analyse(model, with_lanes, diag);
}
