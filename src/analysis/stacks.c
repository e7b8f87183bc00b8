#include "analysis/stacks.h"

#include "analysis/android/batches.h"
#include "analysis/callgraph/paths.h"
#include "analysis/pipeline/elements.h"
#include "analysis/pipeline/verdict.h"

int stacks_derive(struct sink *sink)
{
	sink_end_inputs(sink);
	verdict_find(sink_pipeline(sink));
	return paths_add(sink) < 0 || elements_add_stacks(sink) < 0 ? -1 : batches_analyse(sink);
}
