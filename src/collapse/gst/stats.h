/* GStreamer's stats tracer, which declares elements and pads by number and then reports each push. From those come the
 * links, the classes, and each element's time as proctime would give it. A zeroed one is empty. */
#ifndef FG_COLLAPSE_GST_STATS_H
#define FG_COLLAPSE_GST_STATS_H

#include "base/buffer.h"
#include "collapse/gst/record.h"
#include "collapse/gst/sources.h"

struct gst_stats {
	struct strtab names;
	VECTOR(struct stats_object) objects;
	struct intmap elements, pads; /* from a process and a number to the index, plus one */
	struct intmap pusher_by_thread;
	struct buffer from, to;
};

void gst_stats_release(struct gst_stats *stats);

/* Takes an element or a pad. */
void gst_stats_declare(struct gst_stats *stats, const struct gst_record *record);

/* Give a buffer's record its `element`, its `pad`, and as `duration_ns` the time since that element's latest input, or
 * GST_NONE. False if a bin only passes it on. */
bool gst_stats_push(struct gst_stats *stats, struct gst_record *record, uint32_t thread, struct pipeline *pipeline,
                    struct gst_sources *sources, bool in_range);

/* After an input's last record: an element that took buffers and gave none is a sink. */
void gst_stats_find_sinks(struct gst_stats *stats, struct gst_sources *sources);

#endif
