/* The lines of a GStreamer debug log, and the tracers' records in them:
 *
 *     TIME PID THREAD LEVEL CATEGORY PLACE NAME, KEY=(TYPE)VALUE, ...;
 *
 * The gst_eat functions take something from the start of `text`, and say whether it was there. */
#ifndef FG_COLLAPSE_GST_LOG_SYNTAX_H
#define FG_COLLAPSE_GST_LOG_SYNTAX_H

#include "base/buffer.h"
#include "collapse/gst/session.h"

#define GST_TRACER_CATEGORY " GST_TRACER "

/* H:MM:SS.nnnnnnnnn; GST_NONE for 99:99:99.999999999. */
bool gst_eat_time(struct slice *text, uint64_t *time_ns);
/* With a decimal point or comma. */
bool gst_eat_real(struct slice *text, double *value);
/* TIME PID */
bool gst_eat_stamp(struct slice *text, struct gst_record *record);

/* Read TIME PID THREAD LEVEL from the end of `columns`, which is what precedes a category. Anything may precede them.
 * Where that ends in digits, the time in `record`, of an earlier line, tells how many digits are hours. */
bool gst_parse_columns(struct slice columns, struct gst_record *record);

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
