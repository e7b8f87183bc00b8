/* The text of `simpleperf report-sample`: entries such as "sample:", each with indented lines of KEY: VALUE. */
#include "collapse/format.h"
#include "collapse/simpleperf/reports.h"
#include "machine/options.h"
#include "model/thread.h"

enum entry_kind { ENTRY_NONE, ENTRY_META_INFO, ENTRY_SAMPLE, ENTRY_SWITCH, ENTRY_OTHER };

struct text_reader {
	struct simpleperf_reports *reports;
	struct input *in;
	enum entry_kind kind;
	struct sample_head head;
	struct buffer comm, event, path;
	uint64_t address;
	bool has_frames, is_in_frame, is_switched_on;
};

static enum probe_answer text_probe(struct probe probe)
{
	struct slice line, entry = { 0 };
	for (int i = 0; i < PROBE_HEADER_LINES_MAX && probe_next_line(&probe, &line); i++) {
		line = slice_trim(line);
		bool is_first_field = slice_starts_with(line, "event_type: ") ||
		                      (slice_is(entry, "sample:") ? slice_starts_with(line, "time: ")
		                                                  : slice_starts_with(line, "trace_offcpu: "));
		if (is_first_field && (slice_is(entry, "sample:") || slice_is(entry, "meta_info:")))
			return PROBE_CERTAIN;
		entry = line.len ? line : entry;
	}
	return PROBE_NO;
}

static int end_entry(struct text_reader *reader)
{
	struct sample_head *head = &reader->head;
	enum entry_kind kind = reader->kind;
	reader->kind = ENTRY_OTHER;
	if (kind == ENTRY_SWITCH && reader->is_switched_on)
		return simpleperf_resume(reader->reports, head->tid, head->time_ns);
	if (kind != ENTRY_SAMPLE)
		return 0;
	if (!head->has_period || !reader->has_frames || reader->is_in_frame) {
		simpleperf_drop_frames(reader->reports);
		return input_malformed(reader->in, "the sample above is cut off: it lacks its %s",
		                       head->has_period ? "last symbol" : "event_count");
	}
	head->comm = buffer_slice(&reader->comm);
	head->event = buffer_slice(&reader->event);
	return simpleperf_add_sample(reader->reports, head);
}

static int begin_entry(struct text_reader *reader, enum entry_kind kind)
{
	if (end_entry(reader) < 0)
		return -1;
	reader->kind = kind;
	reader->head = (struct sample_head){ .pid = HEAD_NO_ID, .tid = HEAD_NO_ID };
	reader->comm.len = reader->event.len = reader->path.len = 0;
	reader->has_frames = reader->is_in_frame = reader->is_switched_on = false;
	if (kind == ENTRY_META_INFO)
		simpleperf_begin(reader->reports, false);
	return 0;
}

static void set_text(struct buffer *text, struct slice value)
{
	text->len = 0;
	buffer_add(text, value);
}

/* An unknown one is printed as "*FILE[+ADDRESS]". */
static void add_symbol(struct text_reader *reader, struct slice symbol)
{
	bool is_unknown = slice_is(symbol, "unknown") || (slice_ends_with(symbol, "]") && slice_contains(symbol, "[+"));
	simpleperf_add_frame(reader->reports, is_unknown ? slice_from("") : symbol, buffer_slice(&reader->path),
	                     reader->address);
	reader->has_frames = true;
	reader->is_in_frame = false;
}

/* False if the value is not of its kind. */
static bool read_field(struct text_reader *reader, struct slice key, struct slice value)
{
	struct sample_head *head = &reader->head;
	if (slice_is(key, "vaddr_in_file")) {
		reader->is_in_frame = true;
		return slice_hex_to_u64(value, &reader->address);
	}
	if (slice_is(key, "time"))
		return head->has_time = slice_to_u64(value, &head->time_ns);
	if (slice_is(key, "event_count"))
		return head->has_period = slice_to_u64(value, &head->period);
	if (slice_is(key, "thread_id")) {
		head->tid = slice_is(value, "-1") ? -1 : thread_parse_id(value);
		return head->tid >= 0 || slice_is(value, "-1");
	}
	uint64_t lost;
	if (slice_is(key, "lost_count") && slice_to_u64(value, &lost))
		simpleperf_warn_of_loss(reader->in, lost);
	else if (slice_is(key, "file"))
		set_text(&reader->path, value);
	else if (slice_is(key, "symbol") && reader->kind == ENTRY_SAMPLE)
		add_symbol(reader, value);
	else if (slice_is(key, "thread_name"))
		set_text(&reader->comm, value);
	else if (slice_is(key, "event_type"))
		set_text(&reader->event, value);
	else if (slice_is(key, "switch_on"))
		reader->is_switched_on = slice_is(value, "true");
	else if (slice_is(key, "trace_offcpu"))
		simpleperf_begin(reader->reports, slice_is(value, "true"));
	return true;
}

static int read_line(struct text_reader *reader, struct slice line)
{
	line = slice_trim(line);
	if (slice_is(line, "sample:"))
		return begin_entry(reader, ENTRY_SAMPLE);
	if (slice_is(line, "meta_info:"))
		return begin_entry(reader, ENTRY_META_INFO);
	if (slice_is(line, "context_switch:"))
		return begin_entry(reader, ENTRY_SWITCH);
	if (slice_starts_with(line, "lost_situation:") || slice_starts_with(line, "sample_count:"))
		return begin_entry(reader, ENTRY_OTHER);
	if (!line.len || (reader->kind == ENTRY_NONE && !slice_ends_with(line, ":")) ||
	    slice_starts_with(line, "simpleperf "))
		return 0;
	struct slice value = line, key = slice_next_field(&value, ':');
	if (unlikely(reader->in->line_is_cut) && reader->kind == ENTRY_SAMPLE)
		reader->is_in_frame = true;
	else if (key.len == line.len || !read_field(reader, key, slice_trim(value)))
		return input_malformed(reader->in, "expected a field of simpleperf's, such as 'time: 123', found '%s'",
		                       DIAG_EXCERPT(line));
	return 0;
}

static int text_read(void *self, struct input *in)
{
	struct text_reader reader = { .reports = self, .in = in };
	simpleperf_begin(self, false);
	int status;
	for (struct slice line; (status = input_next_line(in, &line)) > 0;)
		if (read_line(&reader, line) < 0) {
			status = -1;
			break;
		}
	status = status < 0 ? -1 : end_entry(&reader);
	buffer_release(&reader.comm);
	buffer_release(&reader.event);
	buffer_release(&reader.path);
	return status;
}

const struct format simpleperf_text_format = {
	.name = "simpleperf",
	.description = "the text of simpleperf report-sample",
	.probe = text_probe,
	.options = perf_unlisted_options,
	.opts_size = sizeof(struct perf_opts),
	.reader_new = simpleperf_reports_new,
	.read = text_read,
	.finish = simpleperf_reports_finish,
	.reader_free = simpleperf_reports_free,
};
