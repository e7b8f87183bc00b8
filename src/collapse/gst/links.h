/* The links that a trace proves. The tracers share their clock readings, so where A feeds B, a buffer's delay from the
 * source at B's output, less B's processing time, equals its delay at A's output to the nanosecond. A zeroed prover is
 * empty. */
#ifndef FG_COLLAPSE_GST_LINKS_H
#define FG_COLLAPSE_GST_LINKS_H

#include "base/intmap.h"
#include "collapse/gst/record.h"
#include "model/pipeline.h"

#define LINK_DELAYS_KEPT 256

struct link_prover {
	struct strtab names; /* of elements */
	VECTOR(struct link_witness) witnesses;
	struct link_delay {
		uint32_t pid, element;
		uint64_t delay_ns;
	} delays[LINK_DELAYS_KEPT];
	size_t delay_count;  /* ever */
	struct intmap votes; /* for each pair of elements */
	uint64_t records_since_news;
};

void link_prover_release(struct link_prover *prover);

/* Takes proctime and interlatency records. */
void link_prover_add(struct link_prover *prover, const struct gst_record *record);

void link_prover_conclude(const struct link_prover *prover, struct pipeline *pipeline);

#endif
