/* A pipeline as boxes and arrows, coloured by cost. It needs no style sheet; for themes, text outside the boxes has the
 * class "ink", and lines, which are only stroked, have "link". */
#ifndef FG_RENDER_PLOT_DIAGRAM_H
#define FG_RENDER_PLOT_DIAGRAM_H

#include "model/pipeline.h"
#include "render/xml.h"

/* The diagram covers x from 0 to `width`, margins included, and y from `top` for the height that is returned. */
double plot_diagram_write(struct xml *xml, const struct pipeline *pipeline, double top, double width);

#endif
