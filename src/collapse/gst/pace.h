/* Whether a clock sets the times at which buffers leave a place. A zeroed pace has seen none. */
#ifndef FG_COLLAPSE_GST_PACE_H
#define FG_COLLAPSE_GST_PACE_H

#include "model/pipeline.h"
#include "model/trace.h"

struct gst_pace {
	VECTOR(struct span) stays; /* of the first buffers, from entering to leaving */
	uint64_t count, last_ns;
};

#define GST_PACE_KEPT 256

static inline void gst_pace_add(struct gst_pace *pace, struct span stay)
{
	if (pace->count++ < GST_PACE_KEPT)
		VECTOR_PUSH(pace->stays, stay);
	pace->last_ns = stay.start_ns + stay.duration_ns;
}

/* The rate at which they leave, or 0 if they keep to no clock. A stream that keeps to one for most of the run paces the
 * pipeline. */
double gst_pace_find(const struct gst_pace *pace, struct pipeline *pipeline);

/* Whether it is this place that waits for the clock: the later a buffer comes, the shorter it stays. */
bool gst_pace_is_kept_here(const struct gst_pace *pace, double hz);

#endif
