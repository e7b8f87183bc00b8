/* How fast the sources give buffers, and where those are held up on their way. Pads are named ELEMENT_PAD. A zeroed one
 * is empty. */
#ifndef FG_COLLAPSE_GST_SOURCES_H
#define FG_COLLAPSE_GST_SOURCES_H

#include "model/pipeline.h"
#include "model/trace.h"

struct gst_sources {
	struct strtab names; /* numbered as `pads` is */
	VECTOR(struct source_pad) pads;
	VECTOR(struct source_path) paths;
	struct intmap path_by_pads;
};

void gst_sources_release(struct gst_sources *sources);

/* The time between two buffers on any pad. */
/* Only those `in_range` count, but all tell whether a clock sets the pace. */
void gst_sources_add_gap(struct gst_sources *sources, struct slice name, uint32_t thread, struct span gap,
                         bool in_range);
/* A buffer's time from a source's pad to another. */
void gst_sources_add_delay(struct gst_sources *sources, struct slice from, struct slice to, uint64_t delay_ns);

/* Once the pipeline knows its queues. */
void gst_sources_conclude(struct gst_sources *sources, struct pipeline *pipeline);

#endif
