/* Spans and counters over time, and a pipeline's diagram, in one SVG file. */
#ifndef FG_RENDER_PLOT_PLOT_H
#define FG_RENDER_PLOT_PLOT_H

#include "io/output.h"
#include "model/model.h"
#include "model/sample-choice.h"

/* Zero means the default. */
struct plot_opts {
	const char *title;
	unsigned width_px;
	bool no_script;
};

/* Draws the series that are not hidden. The time axis counts as --time-range does, and shows no more than `range`.
 * With nothing to draw, it writes an SVG that says so. */
void plot_write(struct output *out, const struct model *model, struct time_range range, const struct plot_opts *opts);

#endif
