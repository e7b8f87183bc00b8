/* A tracer's record in a GStreamer debug log: NAME, KEY=(TYPE)VALUE, ...; */
#ifndef FG_COLLAPSE_GST_LOG_RECORD_H
#define FG_COLLAPSE_GST_LOG_RECORD_H

#include "collapse/gst/session.h"

/* Room for the names that are not in the line as they stand. A zeroed one is ready. */
#define GST_NAMES_MAX 4
struct gst_names {
	struct buffer unescaped[GST_NAMES_MAX], from, pad;
};

void gst_names_release(struct gst_names *names);

enum gst_message { GST_MESSAGE_FOREIGN, GST_MESSAGE_DAMAGED, GST_MESSAGE_RECORD };

/* Take a record, through its ';'. Its names borrow from `message` and `names`. Anything else is left in place. */
enum gst_message gst_eat_record(struct slice *message, struct gst_record *record, struct gst_names *names);

#endif
