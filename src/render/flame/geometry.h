/* From weights and depths to pixels. Sizes and margins are those of flamegraph.pl. */
#ifndef FG_RENDER_FLAME_GEOMETRY_H
#define FG_RENDER_FLAME_GEOMETRY_H

#include "render/flame/options.h"

#define FLAME_LABEL_INDENT_PX 3

/* Lengths are in pixels. */
struct flame_geometry {
	double width, height;
	double row_height, frame_height;
	double font_size, glyph_width;
	double header_height;
	double root_y, row_step; /* the step is negative when stacks grow upwards */
	double label_baseline;   /* below a frame's top */
	bool icicle;
	struct weight total; /* what spans the width */
	double px_per_weight;
	double min_weight; /* lighter frames are not drawn */
};

/* Settle all but the height and the rows' places, which need the layout. */
void flame_geometry_init(struct flame_geometry *geometry, const struct flame_opts *opts, struct weight total,
                         bool icicle, bool has_subtitle);
void flame_geometry_set_depth(struct flame_geometry *geometry, uint32_t max_depth);

static inline double flame_geometry_x(const struct flame_geometry *geometry, struct weight position)
{
	return FLAME_MARGIN_PX + weight_to_double(position) * geometry->px_per_weight;
}

/* The top of a frame. */
static inline double flame_geometry_y(const struct flame_geometry *geometry, uint32_t depth)
{
	return geometry->root_y + depth * geometry->row_step;
}

/* Coordinates are written to a tenth of a pixel. */
static inline uint64_t flame_tenths(double px)
{
	return px > 0 ? ((uint64_t)(px * 20) + 1) / 2 : 0;
}

#endif
