/* The frames of a flame graph as SVG: each is <g><title/><rect/><text/></g>, in the order of the layout. */
#ifndef FG_RENDER_FLAME_FRAMES_H
#define FG_RENDER_FLAME_FRAMES_H

#include "render/flame/geometry.h"
#include "render/flame/layout.h"
#include "render/flame/nameattr.h"
#include "render/flame/palette-map.h"
#include "render/xml.h"

/* All that is settled before a byte is written. */
struct flame_graph {
	const struct flame_opts *opts;
	struct projection reversed;
	const struct projection *drawn; /* after --reverse */
	const struct profile *profile;  /* that of `drawn` */
	const char *title, *subtitle;   /* the subtitle may be NULL */
	struct buffer own_subtitle;
	uint64_t seed;
	struct flame_geometry geometry;
	struct flame_layout layout;
	struct nameattr_table nameattrs;
	struct palette_map palette_map;
};

/* A waker's frame is coloured as if it had the mark "_[w]". */
rgb flame_name_colour(struct flame_graph *graph, struct slice name, uint64_t seed, bool as_waker);

/* Under --cp, this adds the names that it draws to the graph's palette map. */
void flame_frames_write(struct xml *xml, struct flame_graph *graph);

#endif
