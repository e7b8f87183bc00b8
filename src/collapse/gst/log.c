/* GStreamer's debug log: the records of GstShark's tracers and of GStreamer's own, and gst-perf's reports, among any
 * other output. */
#include "collapse/format.h"
#include "collapse/gst/log-perf.h"
#include "collapse/gst/log-record.h"
#include "collapse/gst/log-syntax.h"
#include "io/decode.h"

#define BEFORE_RECORD GST_TRACER_CATEGORY ":0:: "
#define ADVICE                                                                                                         \
	"run with GST_DEBUG=GST_TRACER:7 and GST_TRACERS=\"proctime;interlatency;framerate\" (GstShark), or "          \
	"GST_TRACERS=\"latency(flags=pipeline+element)\" (built in)"

struct log_reader {
	struct gst_session *session;
	struct sink *sink;
	struct gst_record record; /* the latest */
	struct gst_names names;
	struct gst_perf perf;
	size_t record_column; /* where the latest record began in its line */
	bool strips_colour;   /* of the current input */
	bool has_records;
	const char *empty_input; /* the first without records */
};

/* Leave in `text` the next message of the tracers' category, and in `columns` what precedes the category. */
static bool find_message(struct slice *text, struct slice *columns)
{
	for (const char *category; (category = slice_find(*text, GST_TRACER_CATEGORY));) {
		*columns = slice_between(text->ptr, category);
		*text = slice_skip(*text, columns->len + strlen(GST_TRACER_CATEGORY));
		struct slice message = *text;
		if (slice_find_byte(slice_next_word(&message), ':')) {
			*text = slice_trim_left(message);
			return true;
		}
	}
	return false;
}

static bool is_debug_line(struct slice line)
{
	struct gst_record record;
	line = slice_trim_left(line);
	return gst_eat_stamp(&line, &record) && slice_starts_with(slice_next_word(&line), "0") &&
	       slice_all(slice_next_word(&line), is_letter);
}

/* A copy of `text` without colours, which is the whole window of the result. */
static struct input *without_colour(struct slice text)
{
	struct input *plain = input_from_bytes("", text, NULL);
	decode_strip_colour(plain);
	(void)input_fill(plain, text.len); /* memory cannot fail to be read */
	return plain;
}

static enum probe_answer log_probe(struct probe probe)
{
	CLEANUP(input_freep) struct input *plain = decode_has_colour(probe.head) ? without_colour(probe.head) : NULL;
	if (plain)
		probe.head = input_window(plain);
	CLEANUP(gst_names_release) struct gst_names names = { 0 };
	struct gst_record record = { 0 };
	enum probe_answer answer = PROBE_NO;
	for (struct slice line; probe_next_line(&probe, &line);) {
		if (gst_perf_is_report(line))
			return PROBE_CERTAIN;
		if (is_debug_line(line))
			answer = PROBE_POSSIBLE;
		for (struct slice columns; find_message(&line, &columns) && gst_parse_columns(columns, &record);) {
			if (gst_eat_record(&line, &record, &names) != GST_MESSAGE_FOREIGN)
				return PROBE_CERTAIN;
			answer = PROBE_POSSIBLE;
		}
	}
	return answer;
}

static void *log_new(const void *opts, struct sink *sink)
{
	struct log_reader *reader = mem_alloc(1, sizeof(*reader));
	reader->session = gst_session_new(opts, sink);
	reader->sink = sink;
	reader->record_column = strlen(BEFORE_RECORD);
	return reader;
}

static void log_free(void *self)
{
	struct log_reader *reader = self;
	gst_session_free(reader->session);
	gst_names_release(&reader->names);
	gst_perf_release(&reader->perf);
	mem_free(reader);
}

/* Whether the line is one record and nothing else, in the same columns as the one before: nearly all are. */
static bool parse_usual_line(struct log_reader *reader, struct slice line)
{
	if (line.len < reader->record_column)
		return false;
	struct slice columns = slice_take(line, reader->record_column), message = slice_skip(line, columns.len);
	return slice_ends_with(columns, BEFORE_RECORD) && gst_eat_stamp(&columns, &reader->record) &&
	       gst_eat_record(&message, &reader->record, &reader->names) == GST_MESSAGE_RECORD && !message.len;
}

static COLD int skip_damaged(struct input *in, struct slice message)
{
	struct slice fields = message, name = slice_next_field(&fields, ',');
	bool is_cut = slice_last(message) != ';' || slice_contains(message, GST_TRACER_CATEGORY);
	return input_malformed(in, "the %s record %s: '%s'", DIAG_EXCERPT(name),
	                       is_cut ? "is cut off" : "has a wrong or missing field",
	                       DIAG_EXCERPT(slice_trim_left(fields)));
}

/* A record that was cut off must not be sought through all those after it, which would take quadratic time. */
static enum gst_message eat_record_before_next(struct log_reader *reader, struct slice *rest)
{
	const char *next = slice_find(*rest, GST_TRACER_CATEGORY);
	struct slice message = next ? slice_between(rest->ptr, next) : *rest;
	enum gst_message kind = gst_eat_record(&message, &reader->record, &reader->names);
	*rest = slice_between(message.ptr, slice_end(*rest));
	return kind;
}

/* Output that lacks its newline, such as a progress display or a record that was cut off, may precede a record. */
static int read_plain_line(struct log_reader *reader, struct input *in, struct slice line)
{
	struct slice rest = line;
	if (in->line_is_cut && line.len > 1 && is_digit(line.ptr[0]) && line.ptr[1] == ':' &&
	    !slice_contains(line, "=("))
		return input_malformed(in, "the last line is cut off");
	for (struct slice columns; find_message(&rest, &columns);) {
		size_t column = (size_t)(rest.ptr - line.ptr);
		enum gst_message kind = eat_record_before_next(reader, &rest);
		if (kind == GST_MESSAGE_DAMAGED && skip_damaged(in, rest) < 0)
			return -1;
		if (kind != GST_MESSAGE_RECORD)
			continue;
		if (!gst_parse_columns(columns, &reader->record)) {
			if (input_malformed(
				    in, "expected a time, a pid, a thread and a level before the record, found '%s'",
				    DIAG_EXCERPT(slice_trim(columns))) < 0)
				return -1;
			continue;
		}
		reader->record_column = column;
		if (gst_session_add(reader->session, &reader->record) < 0)
			return -1;
	}
	return gst_perf_read(&reader->perf, rest, reader->record.time_ns, reader->session, reader->sink);
}

/* Detection removes colours only if they show early. */
static NOINLINE int read_other_line(struct log_reader *reader, struct input *in, struct slice line)
{
	if (!decode_has_colour(line))
		return read_plain_line(reader, in, line);
	CLEANUP(input_freep) struct input *plain = without_colour(line);
	if (!reader->strips_colour)
		decode_strip_colour(in);
	reader->strips_colour = true;
	return read_plain_line(reader, in, slice_trim_right(input_window(plain)));
}

static int log_read(void *self, struct input *in)
{
	struct log_reader *reader = self;
	reader->strips_colour = false;
	int status;
	for (struct slice line; (status = input_next_line(in, &line)) > 0;) {
		if (likely(parse_usual_line(reader, line)))
			status = gst_session_add(reader->session, &reader->record);
		else
			status = read_other_line(reader, in, line);
		if (status < 0)
			return -1;
	}
	if (sink_records(reader->sink))
		reader->has_records = true;
	else if (!reader->empty_input)
		reader->empty_input = in->name;
	return status;
}

static int log_finish(void *self)
{
	struct log_reader *reader = self;
	struct diag *diag = sink_diag(reader->sink);
	if (!reader->has_records)
		return diag_error(diag, "%s: a GStreamer log without tracer records; " ADVICE, reader->empty_input);
	if (reader->empty_input)
		diag_warn(diag, "%s: a GStreamer log without tracer records", reader->empty_input);
	return gst_session_finish(reader->session);
}

const struct format gst_log_format = {
	.name = "gst-log",
	.description = "GStreamer debug log with GstShark's tracers, latency, stats, rusage or gst-perf",
	.probe = log_probe,
	.options = gst_options,
	.opts_size = sizeof(struct gst_opts),
	.reader_new = log_new,
	.read = log_read,
	.finish = log_finish,
	.reader_free = log_free,
};
