/* A profile's nodes depth first, in an array. Following the tree's links waits for memory at every node of a large
 * profile; the passes that make this array, and those over it, do not. */
#ifndef FG_ANALYSIS_PREORDER_H
#define FG_ANALYSIS_PREORDER_H

#include "model/profile.h"

#define PREORDER_ROOT_KEY UINT32_MAX

struct preorder_node {
	node_id node;
	uint32_t end; /* the position that follows its last descendant */
	uint32_t key, parent_key;
};

struct preorder {
	const struct profile *profile;
	struct preorder_node *nodes;                 /* the root first, and siblings in no particular order */
	struct weight_column totals[METRIC_COLUMNS]; /* by node id */
};

/* `keys` is by node id; with NULL, a node's key is its function. */
struct preorder preorder_of(const struct profile *profile, const uint32_t *keys);
void preorder_release(struct preorder *preorder);

#endif
