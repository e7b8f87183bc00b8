/* Cutting a plot's charts down to what one file may hold. */
#ifndef FG_RENDER_PLOT_BUDGET_H
#define FG_RENDER_PLOT_BUDGET_H

#include "render/plot/charts.h"

/* Leave out the tracks of the lowest rank, set the time axis, which is `width_px` wide, lay out the boxes, and give the
 * bytes that they leave to `max_points`. */
void budget_fit(struct charts *charts, double width_px);

#endif
