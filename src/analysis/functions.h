/* A profile summed by function. */
#ifndef FG_ANALYSIS_FUNCTIONS_H
#define FG_ANALYSIS_FUNCTIONS_H

#include "analysis/preorder.h"

struct function_weights {
	struct weight self;
	struct weight total; /* of the stacks that hold the function, each counted once however deep it recurses */
};

/* An array by function, which the caller frees. The profile must have the column. */
struct function_weights *functions_weigh(const struct profile *profile, metric_id metric);
/* The same by the keys of the nodes, which are below `key_count`. */
struct function_weights *functions_weigh_by(const struct preorder *preorder, metric_id metric, size_t key_count);

#endif
