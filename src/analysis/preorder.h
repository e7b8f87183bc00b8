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

/* All nodes, with the root first and siblings in no particular order. `keys` is by node id; with NULL, a node's key is
 * its function. The caller frees the array. */
struct preorder_node *preorder_of(const struct profile *profile, const uint32_t *keys);

#endif
