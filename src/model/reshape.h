/* New profiles from old ones. Each result shares the names of its source, keeps its runs in order, and belongs to the
 * caller. */
#ifndef FG_MODEL_RESHAPE_H
#define FG_MODEL_RESHAPE_H

#include "model/profile.h"

#define RESHAPE_DROP UINT32_MAX

/* Add the weight of each node of `source` to the node `destination[node]` of `target`, unless that is RESHAPE_DROP.
 * Returns false if a total would pass 2^64 - 1, which cannot happen when `target` starts with no weight. */
bool reshape_move_weights(struct profile *target, const struct profile *source, const node_id *destination);

/* Every stack turned round, so that leaves become roots. */
struct profile *reshape_reverse(const struct profile *source);

#endif
