/* In a trace viewer the slices of one thread must nest, so a lane whose spans overlap takes several tracks. */
#ifndef FG_RENDER_EXPORT_LANE_TRACKS_H
#define FG_RENDER_EXPORT_LANE_TRACKS_H

#include "model/trace.h"

/* For each span of a sorted lane, its track. Tracks are first used in the order 0, 1, 2... The caller frees the result.
 */
uint32_t *lane_assign_tracks(const struct lane *lane);

#endif
