/* A profile summed by function. */
#ifndef FG_ANALYSIS_FUNCTIONS_H
#define FG_ANALYSIS_FUNCTIONS_H

#include "model/profile.h"

struct function_weights {
	struct weight self;
	struct weight total; /* of the stacks that hold the function, each counted once however deep it recurses */
};

/* An array by function, which the caller frees. The profile must have the column. */
struct function_weights *functions_weigh(const struct profile *profile, metric_id metric);
/* The same by any key of the nodes, which is below `key_count`. `keys` is by node id. */
struct function_weights *functions_weigh_by(const struct profile *profile, metric_id metric, const uint32_t *keys,
                                            size_t key_count);

#endif
