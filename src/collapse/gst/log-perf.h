/* The reports of the gst-perf element, which gst-launch prints and the debug category "perf" repeats. */
#ifndef FG_COLLAPSE_GST_LOG_PERF_H
#define FG_COLLAPSE_GST_LOG_PERF_H

#include "collapse/gst/session.h"

/* A zeroed one is ready. */
struct gst_perf {
	struct strtab elements;
	VECTOR(struct gst_perf_history) histories; /* numbered as `elements` is */
	uint64_t clock_offset_ns;                  /* from the reports' clock to the log's, modulo 2^64 */
	bool knows_clock;
};

void gst_perf_release(struct gst_perf *perf);

bool gst_perf_is_report(struct slice line);

/* Add the report in `line`, if there is one and it is new. `log_time_ns` is the latest time that the log has given.
 * Returns -1 after reporting. */
int gst_perf_read(struct gst_perf *perf, struct slice line, uint64_t log_time_ns, struct gst_session *session,
                  struct sink *sink);

#endif
