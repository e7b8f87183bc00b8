/* Call counts by name, and which of the counted functions and arcs the selection lets through.
 *
 * The selection works on weighted stacks, so it says nothing of a function that was called but took no time. Here it
 * is applied to the call graph: something passes if some path through it would. */
#ifndef FG_ANALYSIS_CALLGRAPH_CALLS_H
#define FG_ANALYSIS_CALLGRAPH_CALLS_H

#include "model/model.h"
#include "model/selection.h"

struct function_calls {
	uint64_t count; /* of the whole run, whatever is selected */
	bool known;
	uint8_t marks;
};

/* An array by frame id, which the caller frees. The counts are those of the call graph and of the "scope" series,
 * whose names are added to the profile's. */
struct function_calls *calls_count(struct model *model, const struct selection *selection);

bool calls_function_passes(const struct function_calls *function);
bool calls_arc_passes(const struct function_calls *caller, const struct function_calls *callee);

/* Stops at 2^64 - 1. */
static inline uint64_t calls_sum(uint64_t a, uint64_t b)
{
	return a + b < a ? UINT64_MAX : a + b;
}

/* The frame that pools the smallest estimated paths, and is no function; or STRTAB_NONE. */
static inline frame_id calls_pool_frame(const struct profile *profile)
{
	return strtab_find(&profile->frames->names, slice_from(PROFILE_OTHER_PATHS));
}

#endif
