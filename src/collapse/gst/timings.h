/* The spans that tracers give for elements, and the part of each that is the element's own.
 *
 * A span ends when a buffer leaves. It starts when that buffer came in (element-latency) or when the latest one did
 * (the others), so spans may overlap, and may hold the work of other elements on the same thread. */
#ifndef FG_COLLAPSE_GST_TIMINGS_H
#define FG_COLLAPSE_GST_TIMINGS_H

#include "collapse/gst/record.h"
#include "model/sink.h"

struct gst_timings {
	struct sink *sink;
	unsigned first_timer;
	VECTOR(struct element_times) elements;
	VECTOR(struct station) stations;
	VECTOR(struct timed_thread) threads;
	struct intmap station_by_key, thread_by_key;
	bool has_any, has_several_processes;
};

void gst_timings_init(struct gst_timings *timings, struct sink *sink);
void gst_timings_release(struct gst_timings *timings);
/* The records that follow are on another clock. */
void gst_timings_restart(struct gst_timings *timings);

/* Give it every span, but it counts only those in range. `thread` is 0 if unknown. Both return -1 after reporting. */
int gst_timings_add(struct gst_timings *timings, const struct gst_record *record, uint32_t thread, bool in_range,
                    uint64_t *own_ns);
/* Add to the pipeline's elements, once its run's length is known. */
int gst_timings_conclude(struct gst_timings *timings);

#endif
