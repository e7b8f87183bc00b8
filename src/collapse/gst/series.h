/* Tracer records as the spans and counters of a trace. It starts zeroed. */
#ifndef FG_COLLAPSE_GST_SERIES_H
#define FG_COLLAPSE_GST_SERIES_H

#include "collapse/gst/record.h"
#include "model/sink.h"

struct gst_series {
	struct buffer name;
	/* The cores of the current tick of cpuusage. */
	struct counter_point load_sum;
	unsigned cores, last_core;
};

void gst_series_release(struct gst_series *series);

/* Returns -1 after reporting. */
int gst_series_add(struct gst_series *series, struct sink *sink, const struct gst_record *record);

/* Once the sink's pipeline is complete, and so tells which elements only hold buffers or wait. */
void gst_series_finish(struct gst_series *series, struct sink *sink);

#endif
