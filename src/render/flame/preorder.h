/* The nodes of a tree in the order of a depth-first walk, found by passes over their array. The walk itself would
 * wait for memory at each node of a large tree that was not read in that order. */
#ifndef FG_RENDER_FLAME_PREORDER_H
#define FG_RENDER_FLAME_PREORDER_H

#include "model/profile.h"

/* On entry `numbers` has, for each node, how many nodes of its subtree are wanted, itself included; the root is, and so
 * is the parent of any that is. It gets their places in the walk, and keeps 0 for the root and the others. Siblings go
 * by the `ranks` of their functions, which are below the number of those. Returns the node at each place, for the
 * caller to free. */
node_id *preorder_number(const struct profile *profile, const uint32_t *ranks, uint32_t *numbers);

#endif
