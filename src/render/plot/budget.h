/* Cutting a plot's charts down to what one file may hold. */
#ifndef FG_RENDER_PLOT_BUDGET_H
#define FG_RENDER_PLOT_BUDGET_H

#include "render/plot/charts.h"

/* Leave out the tracks of the lowest rank. */
void budget_limit_tracks(struct charts *charts);

/* Once the time axis is set: lay out the boxes, and give the bytes that they leave to `max_points`. */
void budget_share_bytes(struct charts *charts, double width_px);

#endif
