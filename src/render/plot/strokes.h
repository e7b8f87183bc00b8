/* The colour and the dashes of each series. An element has one colour in all charts, for its pads too. */
#ifndef FG_RENDER_PLOT_STROKES_H
#define FG_RENDER_PLOT_STROKES_H

#include "io/output.h"
#include "model/pipeline.h"
#include "render/plot/charts.h"

void strokes_choose(struct charts *charts, const struct pipeline *pipeline);
/* Its classes of plot.css. */
void strokes_write(struct output *out, const struct track *track);

#endif
