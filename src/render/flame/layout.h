/* Which frames are drawn and where they lie, measured in weight and not yet in pixels. */
#ifndef FG_RENDER_FLAME_LAYOUT_H
#define FG_RENDER_FLAME_LAYOUT_H

#include "model/projection.h"

struct flame_box {
	node_id node;
	uint32_t depth;
	struct weight start;                  /* all that lies to its left, drawn or not */
	struct weight weight[METRIC_COLUMNS]; /* with descendants; METRIC_SHOWN is its width */
};

/* The root comes first, and each box is followed by its descendants, from left to right. A zeroed layout is empty. */
struct flame_layout {
	VECTOR(struct flame_box) boxes;
	uint32_t max_depth;
};

void flame_layout_release(struct flame_layout *layout);

/* Both fill an empty layout with the root and the frames that weigh at least `min_weight` and more than nothing. */

/* One box for each node. A node's self weight is leftmost, and its children follow in the byte order of their names. */
void flame_layout_tree(struct flame_layout *layout, const struct projection *projection, double min_weight);

/* The runs from left to right, with neighbours merged as far as their stacks agree. */
void flame_layout_runs(struct flame_layout *layout, const struct projection *projection, double min_weight);

/* How much a frame of a differential grew. */
static inline double flame_box_change(const struct flame_box *box)
{
	struct weight after = box->weight[METRIC_SHOWN], before = box->weight[METRIC_BEFORE];
	if (weight_compare(after, before) >= 0)
		return weight_to_double(weight_difference(after, before));
	return -weight_to_double(weight_difference(before, after));
}

#endif
