/* Where a pipeline's elements stand: on a grid, each to the right of what feeds it, wrapping as text does. Elements
 * without links come last. The gaps between rows and columns stay free for the links. Lengths are in pixels. */
#ifndef FG_RENDER_PLOT_DIAGRAM_LAYOUT_H
#define FG_RENDER_PLOT_DIAGRAM_LAYOUT_H

#include "model/pipeline.h"

#define DIAGRAM_BOXES_MAX 200
#define DIAGRAM_BOX_HEIGHT 52
#define DIAGRAM_COLUMN_GAP 30
#define DIAGRAM_ROW_GAP 22
#define DIAGRAM_MARGIN 32

struct diagram_box {
	element_id element;
	unsigned step, lane; /* along and across the flow, before wrapping */
	int x, y;
};

struct diagram_layout {
	struct diagram_box boxes[DIAGRAM_BOXES_MAX]; /* of too many elements, the costliest */
	size_t box_count;
	VECTOR(struct link) links; /* between indexes of `boxes` */
	int box_width, height;
};

void diagram_layout_init(struct diagram_layout *layout, const struct pipeline *pipeline, double width);
void diagram_layout_release(struct diagram_layout *layout);

#endif
