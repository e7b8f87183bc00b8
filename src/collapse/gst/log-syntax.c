#include "collapse/gst/log-syntax.h"

#include <math.h>

bool gst_eat_time(struct slice *text, uint64_t *time_ns)
{
	uint64_t hours;
	return gst_eat_integer(text, &hours) && gst_eat_after_hours(text, hours, time_ns);
}

bool gst_eat_real(struct slice *text, double *value)
{
	bool is_negative = slice_eat(text, "-");
	if (slice_eat(text, "nan") || slice_eat(text, "inf")) {
		*value = NAN;
		return true;
	}
	uint64_t whole;
	if (!gst_eat_integer(text, &whole))
		return false;
	double digits = (double)whole, scale = 1;
	if (text->len > 1 && (text->ptr[0] == '.' || text->ptr[0] == ',') && is_digit(text->ptr[1])) {
		for (*text = slice_skip(*text, 1); text->len && is_digit(text->ptr[0]); *text = slice_skip(*text, 1)) {
			digits = digits * 10 + (text->ptr[0] - '0');
			scale *= 10;
		}
	}
	*value = (is_negative ? -digits : digits) / scale;
	return true;
}

FLATTEN bool gst_eat_stamp(struct slice *text, struct gst_record *record)
{
	uint64_t time_ns, pid;
	if (!gst_eat_time(text, &time_ns) || time_ns == GST_NONE || !slice_eat(text, " "))
		return false;
	*text = slice_trim_left(*text);
	if (!gst_eat_integer(text, &pid) || pid > UINT32_MAX)
		return false;
	record->time_ns = time_ns;
	record->pid = (uint32_t)pid;
	record->thread = *text;
	return true;
}

bool gst_parse_columns(struct slice columns, struct gst_record *record)
{
	const char *start = columns.ptr;
	struct slice level = slice_last_word(&columns), thread = slice_last_word(&columns);
	slice_eat(&thread, "0x");
	if (!slice_all(level, is_letter) || !slice_all(thread, is_hex_digit))
		return false;
	struct slice pid = slice_last_word(&columns), time = slice_last_word(&columns);
	if (!pid.len || time.len <= GST_AFTER_HOURS_LEN)
		return false;

	const char *hours_end = slice_end(time) - GST_AFTER_HOURS_LEN, *hours = hours_end;
	while (hours > time.ptr && is_digit(hours[-1]))
		hours--;
	if (hours > start && !is_blank(hours[-1])) {
		const char *earliest = hours;
		hours = hours_end - 1;
		for (uint64_t known = record->time_ns / GST_NS_PER_HOUR; known >= 10 && hours > earliest; known /= 10)
			hours--;
	}
	struct slice stamp = slice_between(hours, slice_end(pid));
	if (!gst_eat_stamp(&stamp, record) || stamp.len)
		return false;
	record->thread = thread;
	return true;
}
