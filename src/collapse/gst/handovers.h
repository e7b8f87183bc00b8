/* Which elements take their buffers on one thread and give them on another. The time between two of an element's inputs
 * follows from its proctime and its scheduletime, and equals to the nanosecond the scheduletime of the pad that feeds
 * it. A zeroed one is empty. */
#ifndef FG_COLLAPSE_GST_HANDOVERS_H
#define FG_COLLAPSE_GST_HANDOVERS_H

#include "collapse/gst/record.h"
#include "model/pipeline.h"

#define HANDOVER_GAPS_KEPT 64

struct gst_handovers {
	struct strtab names; /* numbered as `elements` is */
	VECTOR(struct handover) elements;
	struct handover_gap {
		uint64_t gap_ns;
		uint32_t thread;
	} gaps[HANDOVER_GAPS_KEPT];
	size_t gap_count; /* ever */
};

void gst_handovers_release(struct gst_handovers *handovers);
/* Takes proctime and scheduletime records. */
void gst_handovers_add(struct gst_handovers *handovers, const struct gst_record *record, uint32_t thread);
void gst_handovers_conclude(const struct gst_handovers *handovers, struct pipeline *pipeline);

#endif
