#include "collapse/gst/log-perf.h"

#include <math.h>

#include "collapse/gst/log-syntax.h"

#define BITS_PER_BYTE 8

enum copy { COPY_PRINTED, COPY_LOGGED, COPY_COUNT };

/* The times of one element's reports that each kind of line has covered. */
struct gst_perf_history {
	struct {
		bool is_seen;
		uint64_t first_ns, last_ns;
	} copies[COPY_COUNT];
};

struct report {
	struct slice element;
	uint64_t clock_ns;
	double bps, fps, mean_fps, cpu; /* NAN if not given */
};

void gst_perf_release(struct gst_perf *perf)
{
	strtab_release(&perf->elements);
	mem_free(perf->histories.items);
}

/* [perf: NAME; ]timestamp: TIME; bps: ..., with capitals in the first release. Leaves the values in `line`. */
static bool eat_start(struct slice *line, struct report *report)
{
	const char *key = slice_find(*line, "imestamp: ");
	if (!key || key == line->ptr || (key[-1] != 't' && key[-1] != 'T'))
		return false;
	struct slice before = slice_between(line->ptr, key - 1);
	*line = slice_between(key + strlen("imestamp: "), slice_end(*line));
	if (!gst_eat_time(line, &report->clock_ns) || !slice_eat(line, "; ") ||
	    !(slice_starts_with(*line, "bps: ") || slice_starts_with(*line, "Bps: ")))
		return false;
	const char *name = slice_chop(&before, "; ") ? slice_find(before, "perf: ") : NULL;
	report->element = name ? slice_between(name + strlen("perf: "), slice_end(before)) : slice_from("perf");
	return true;
}

bool gst_perf_is_report(struct slice line)
{
	struct report report;
	return eat_start(&line, &report);
}

static bool read_values(struct slice values, bool is_cut, struct report *report)
{
	bool is_first_release = slice_starts_with(values, "Bps");
	report->bps = report->fps = report->mean_fps = report->cpu = NAN;
	while (values.len) {
		struct slice key = slice_trim(slice_next_field(&values, ':'));
		values = slice_trim_left(values);
		double value;
		if (!gst_eat_real(&values, &value))
			break;
		/* The ';' shows that no digit is missing, but a report may lack the last one. */
		bool may_end = slice_is(key, "mean_fps") || (is_first_release && !is_cut);
		if (!slice_eat(&values, ";") && (values.len || !may_end))
			return false;
		if (slice_is(key, "bps") || slice_is(key, "Bps"))
			report->bps = is_first_release ? value * BITS_PER_BYTE : value;
		else if (slice_is(key, "fps"))
			report->fps = value;
		else if (slice_is(key, "mean_fps"))
			report->mean_fps = value;
		else if (slice_is(key, "cpu") || slice_is(key, "CPU"))
			report->cpu = value;
	}
	return !isnan(report->bps) && !isnan(report->fps);
}

/* The two copies of a report may be far apart, as they go to different streams. */
static bool is_repeat(struct gst_perf_history *history, enum copy copy, uint64_t clock_ns)
{
	__auto_type same = &history->copies[copy];
	__auto_type other = &history->copies[copy == COPY_PRINTED ? COPY_LOGGED : COPY_PRINTED];
	bool was_seen = (same->is_seen && clock_ns == same->last_ns) ||
	                (other->is_seen && clock_ns >= other->first_ns && clock_ns <= other->last_ns);
	same->first_ns = same->is_seen ? MIN_OF(same->first_ns, clock_ns) : clock_ns;
	same->last_ns = clock_ns;
	same->is_seen = true;
	return was_seen;
}

static int add_value(struct gst_session *session, struct gst_record *record, enum gst_tracer tracer, double value)
{
	record->tracer = tracer;
	record->value = value;
	return isnan(value) ? 0 : gst_session_add(session, record);
}

int gst_perf_read(struct gst_perf *perf, struct slice line, uint64_t log_time_ns, struct gst_session *session,
                  struct sink *sink)
{
	struct report report;
	struct slice values = line;
	if (!eat_start(&values, &report))
		return 0;
	if (!read_values(values, sink_input(sink)->line_is_cut, &report))
		return input_malformed(sink_input(sink), "a gst-perf report is cut off or damaged: '%s'",
		                       DIAG_EXCERPT(values));
	sink_count_records(sink, 1);
	if (!sink_has_unit(sink) && sink_unit(sink, slice_from(METRIC_UNIT_NS)) < 0)
		return -1;

	struct gst_record record = { .element = report.element, .time_ns = log_time_ns };
	const char *category = slice_find(line, " perf gstperf.c:");
	bool is_stamped = category && gst_parse_columns(slice_between(line.ptr, category), &record);
	if (is_stamped || !perf->knows_clock || (int64_t)(report.clock_ns + perf->clock_offset_ns) < 0)
		perf->clock_offset_ns = record.time_ns - report.clock_ns;
	perf->knows_clock = true;
	record.time_ns = report.clock_ns + perf->clock_offset_ns;

	uint32_t element = strtab_intern(&perf->elements, report.element);
	bool is_first = element == perf->histories.count;
	if (is_first)
		VECTOR_PUSH(perf->histories, (struct gst_perf_history){ 0 });
	if (is_repeat(&perf->histories.items[element], category ? COPY_LOGGED : COPY_PRINTED, report.clock_ns))
		return 0;
	/* An element reports zeros on its first buffer, before it has measured anything. */
	if (report.fps == 0 && report.bps == 0 && (is_first || report.mean_fps == 0))
		report.fps = report.bps = NAN;
	if (add_value(session, &record, GST_PERF_FPS, report.fps) < 0 ||
	    add_value(session, &record, GST_PERF_BPS, report.bps) < 0)
		return -1;
	return add_value(session, &record, GST_PERF_CPU, report.cpu);
}
