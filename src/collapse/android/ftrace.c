#include "collapse/android/ftrace.h"

#include "base/hash.h"
#include "collapse/android/ftrace-line.h"
#include "collapse/android/session-private.h"

enum ftrace_use ftrace_use_of(struct slice event)
{
	if (slice_ends_with(event, "tracing_mark_write") || slice_is(event, "0") || slice_is(event, "print") ||
	    slice_is(event, "panel_write_generic"))
		return FTRACE_MARKER;
	if (slice_is(event, "sched_switch"))
		return FTRACE_SWITCH;
	if (!android_event_find(event))
		return FTRACE_UNUSED;
	return slice_starts_with(event, "sched_wak") ? FTRACE_WAKEUP : FTRACE_FIELDS;
}

static struct ftrace_kind *kind_of(struct ftrace_reader *reader, struct slice name)
{
	name.len = MIN_OF(name.len, FTRACE_NAME_MAX);
	struct ftrace_kind *kind = &reader->kinds[hash_bytes(name) % FTRACE_KINDS_CACHED];
	if (likely(slice_equal(name, (struct slice){ kind->name, kind->name_len })))
		return kind;
	*kind = (struct ftrace_kind){ .name_len = name.len,
		                      .use = ftrace_use_of(name),
		                      .event = android_event_find(name) };
	memcpy(kind->name, name.ptr, name.len);
	return kind;
}

static int read_fields(struct ftrace_reader *reader, struct ftrace_kind *kind, const struct android_origin *origin,
                       struct slice body)
{
	struct android_field fields[FTRACE_FIELDS_MAX];
	size_t count = ftrace_parse_fields(body, fields), last_len = count ? fields[count - 1].text.len : 0;
	/* A pasted line may lack only its newline, but part of a number must not pass for the whole. */
	if (unlikely(reader->in->line_is_cut) &&
	    (count < kind->field_count ||
	     (count && count == kind->field_count && fields[count - 1].is_number && last_len < kind->last_value_len)))
		return input_malformed(reader->in, "the last line is cut off");
	kind->field_count = count;
	kind->last_value_len = last_len;
	android_add_event(reader->session, origin, kind->event, fields, count);
	return 0;
}

static void read_switch(struct android_session *session, const struct ftrace_line *line)
{
	struct ftrace_switch change;
	android_pass_time(session, line->time_ns);
	if (!ftrace_parse_switch(line->body, &change))
		return;
	android_change_state(session, line->time_ns, change.previous_tid,
	                     change.was_preempted ? ANDROID_RUNNABLE : ANDROID_BLOCKED);
	android_change_state(session, line->time_ns, change.next_tid, ANDROID_RUNNING);
}

static void read_wakeup(struct android_session *session, const struct ftrace_line *line)
{
	android_pass_time(session, line->time_ns);
	android_change_state(session, line->time_ns, ftrace_parse_woken(line->body), ANDROID_WOKEN);
}

static int read_event(struct ftrace_reader *reader, const struct ftrace_line *line, const struct android_origin *origin)
{
	struct ftrace_kind *kind = kind_of(reader, line->event);
	switch (kind->use) {
	case FTRACE_UNUSED:
		android_pass_time(reader->session, line->time_ns);
		return 0;
	case FTRACE_MARKER:
		android_add_marker(reader->session, origin, line->body);
		return 0;
	case FTRACE_SWITCH:
		read_switch(reader->session, line);
		return 0;
	case FTRACE_WAKEUP:
		read_wakeup(reader->session, line);
		if (!android_keeps_trace(reader->session) ||
		    (origin->task.len && !android_is_driver_thread(origin->task)))
			return 0;
		break;
	case FTRACE_FIELDS:
		break;
	}
	return read_fields(reader, kind, origin, line->body);
}

static void keep_source(struct ftrace_reader *reader, struct slice text)
{
	if (likely(!sink_wants(reader->sink)->keeps_source))
		return;
	buffer_add(&sink_trace(reader->sink)->source_text, text);
	buffer_add_byte(&sink_trace(reader->sink)->source_text, '\n');
}

/* atrace's own words, above a capture and so between those that were joined. */
static bool is_preamble(struct slice text)
{
	return slice_is(text, "TRACE:") || slice_is(text, "done") || slice_starts_with(text, "capturing trace...");
}

static NOINLINE int read_other_line(struct ftrace_reader *reader, struct slice text)
{
	struct slice words = slice_trim_left(text);
	uint64_t lost;
	if (slice_starts_with(words, "#")) {
		reader->has_started |=
			slice_starts_with(words, "# tracer:") || slice_starts_with(words, "# entries-in-buffer");
		lost = ftrace_parse_overwritten(words);
		if (lost)
			android_note_lost(reader->session, lost);
	} else if (ftrace_parse_loss(words, &lost)) {
		reader->has_started = true;
		android_note_lost(reader->session, lost);
	} else if (!words.len || is_preamble(words)) {
		return 0;
	} else if (reader->in->line_is_cut) {
		return input_malformed(reader->in, "the last line is cut off");
	} else {
		return input_malformed(reader->in, "expected 'TASK-TID [CPU] SECONDS: EVENT: ...', found '%s'",
		                       DIAG_EXCERPT(words));
	}
	keep_source(reader, text);
	return 0;
}

static bool is_head(const struct ftrace_head *head, struct slice start)
{
	return slice_equal(start, (struct slice){ head->text, head->len });
}

static const struct ftrace_head *find_head(struct ftrace_reader *reader, struct slice start)
{
	if (is_head(&reader->heads[reader->latest_head], start))
		return &reader->heads[reader->latest_head];
	reader->latest_head = hash_bytes(start) % FTRACE_HEADS_CACHED;
	return is_head(&reader->heads[reader->latest_head], start) ? &reader->heads[reader->latest_head] : NULL;
}

static NOINLINE int read_whole_line(struct ftrace_reader *reader, struct slice text)
{
	struct ftrace_line line;
	if (unlikely(slice_starts_with(text, "# ") || !ftrace_parse_line(text, &line)))
		return read_other_line(reader, text);
	struct android_origin origin = ftrace_origin(&line);
	struct slice start = slice_between(text.ptr, line.time);
	reader->has_started = true;
	reader->time_column = start.len;
	if (line.writer.len && start.len <= FTRACE_HEAD_MAX) {
		struct ftrace_head *head = &reader->heads[hash_bytes(start) % FTRACE_HEADS_CACHED];
		*head = (struct ftrace_head){ .tid = origin.tid,
			                      .pid = origin.pid,
			                      .len = (uint8_t)start.len,
			                      .task_start = (uint8_t)(origin.task.ptr - text.ptr),
			                      .task_len = (uint8_t)origin.task.len };
		memcpy(head->text, start.ptr, start.len);
	}
	keep_source(reader, text);
	return read_event(reader, &line, &origin);
}

static int read_after_head(struct ftrace_reader *reader, struct slice text, const struct ftrace_head *head,
                           struct ftrace_line *line)
{
	struct slice task = { text.ptr + head->task_start, head->task_len };
	struct android_origin origin = { line->time_ns, head->tid, head->pid, task };
	keep_source(reader, text);
	struct slice marker = line->body;
	if (slice_eat(&marker, "tracing_mark_write: ") && !slice_starts_with(marker, " ")) {
		android_add_marker(reader->session, &origin, marker);
		return 0;
	}
	ftrace_split_event(line);
	return read_event(reader, line, &origin);
}

/* Nearly all lines have their time in the column of the line before. Who wrote the scheduler's does not matter, and
 * the others mostly start as an earlier one did. */
int ftrace_read_line(struct ftrace_reader *reader, struct slice text)
{
	struct ftrace_line line;
	if (unlikely(!ftrace_parse_time_at(text, reader->time_column, &line) || text.ptr[0] == '#'))
		return read_whole_line(reader, text);
	if (slice_eat(&line.body, "sched_switch: ")) {
		read_switch(reader->session, &line);
	} else if (!android_keeps_trace(reader->session) && slice_eat(&line.body, "sched_waking: ")) {
		read_wakeup(reader->session, &line);
	} else {
		const struct ftrace_head *head = find_head(reader, slice_take(text, reader->time_column));
		return likely(head) ? read_after_head(reader, text, head, &line) : read_whole_line(reader, text);
	}
	keep_source(reader, text);
	return 0;
}

FLATTEN int ftrace_read_all(struct ftrace_reader *reader)
{
	int status;
	for (struct slice text = { 0 }; (status = input_next_line(reader->in, &text)) > 0;)
		if (ftrace_read_line(reader, text) < 0)
			return -1;
	return status;
}
