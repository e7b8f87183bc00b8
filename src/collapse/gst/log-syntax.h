/* The columns and the numbers in a line of a GStreamer debug log:
 *
 *     TIME PID THREAD LEVEL CATEGORY PLACE MESSAGE
 *
 * The gst_eat functions take something from the start of `text`, and say whether it was there. */
#ifndef FG_COLLAPSE_GST_LOG_SYNTAX_H
#define FG_COLLAPSE_GST_LOG_SYNTAX_H

#include "collapse/gst/session.h"

#define GST_TRACER_CATEGORY " GST_TRACER "
#define GST_NS_PER_SECOND UINT64_C(1000000000)
#define GST_NS_PER_HOUR (3600 * GST_NS_PER_SECOND)
#define GST_AFTER_HOURS_LEN (sizeof(":MM:SS.nnnnnnnnn") - 1)

static inline bool gst_eat_integer(struct slice *text, uint64_t *value)
{
	size_t len = 0;
	uint64_t sum = 0;
	for (; len < text->len && is_digit(text->ptr[len]); len++)
		sum = sum * 10 + (uint64_t)(text->ptr[len] - '0');
	*value = sum;
	if (!len || (len >= strlen("18446744073709551615") && !slice_to_u64(slice_take(*text, len), value)))
		return false;
	*text = slice_skip(*text, len);
	return true;
}

static inline bool gst_read_digits(const char *digits, size_t count, uint64_t *value)
{
	uint64_t sum = 0;
	bool are_digits = true;
#pragma GCC unroll 9
	for (size_t i = 0; i < count; i++) {
		are_digits &= is_digit(digits[i]);
		sum = sum * 10 + (uint64_t)(digits[i] - '0');
	}
	*value = sum;
	return are_digits;
}

/* The rest of a time whose hours have been taken. */
static inline bool gst_eat_after_hours(struct slice *text, uint64_t hours, uint64_t *time_ns)
{
	const char *at = text->ptr;
	uint64_t minutes, seconds, ns;
	if (text->len < GST_AFTER_HOURS_LEN || at[0] != ':' || at[3] != ':' || (at[6] != '.' && at[6] != ',') ||
	    !gst_read_digits(at + 1, 2, &minutes) || !gst_read_digits(at + 4, 2, &seconds) ||
	    !gst_read_digits(at + 7, 9, &ns))
		return false;
	*text = slice_skip(*text, GST_AFTER_HOURS_LEN);
	if (unlikely(minutes >= 60 || seconds >= 60)) {
		*time_ns = GST_NONE;
		return hours == 99 && minutes == 99 && seconds == 99;
	}
	return !__builtin_mul_overflow(hours, GST_NS_PER_HOUR, time_ns) &&
	       !__builtin_add_overflow(*time_ns, (minutes * 60 + seconds) * GST_NS_PER_SECOND + ns, time_ns);
}

/* H:MM:SS.nnnnnnnnn; GST_NONE for 99:99:99.999999999. */
bool gst_eat_time(struct slice *text, uint64_t *time_ns);
/* With a decimal point or comma. */
bool gst_eat_real(struct slice *text, double *value);
/* TIME PID */
bool gst_eat_stamp(struct slice *text, struct gst_record *record);

/* Read TIME PID THREAD LEVEL from the end of `columns`, which is what precedes a category. Anything may precede them.
 * Where that ends in digits, the time in `record`, of an earlier line, tells how many digits are hours. */
bool gst_parse_columns(struct slice columns, struct gst_record *record);

#endif
