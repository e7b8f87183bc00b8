#include "collapse/android/systrace.h"

#include <strings.h>

#include "collapse/android/ftrace-line.h"
#include "collapse/banner.h"

#define BLOCK_START "<script class=\"trace-data\""
#define STRING_START "var linuxPerfData = \"\\"
/* PPID VSZ RSS WCHAN PC S */
#define COLUMNS_BEFORE_NAME 6

enum part {
	PART_OTHER,
	PART_BLOCK_START,
	PART_PROCESSES,
	PART_THREADS,
	PART_FTRACE,
	PART_STRING, /* the page of 2012 has the text in a JavaScript string */
};

static bool starts_with_tag(struct slice text, const char *tag)
{
	return text.len >= strlen(tag) && strncasecmp(text.ptr, tag, strlen(tag)) == 0;
}

static bool starts_page(struct slice text)
{
	return starts_with_tag(text, "<!doctype html") || starts_with_tag(text, "<html") ||
	       starts_with_tag(text, "<!-- BEGIN TRACE") || starts_with_tag(text, BLOCK_START);
}

bool systrace_is_html(struct slice head)
{
	return banner_skip(&head, starts_page);
}

bool systrace_recognise(struct slice head)
{
	return slice_contains(head, "<title>Android System Trace") || slice_contains(head, BLOCK_START) ||
	       slice_contains(head, STRING_START);
}

static bool eat_id(struct slice *row, int32_t *id)
{
	uint64_t number;
	if (!slice_to_u64(slice_next_word(row), &number) || number > INT32_MAX)
		return false;
	*id = (int32_t)number;
	return true;
}

/* NAME is the program's first argument, or a kernel thread's name in brackets. */
static void name_process(struct android_session *session, int32_t pid, struct slice row)
{
	for (int i = 0; i < COLUMNS_BEFORE_NAME; i++)
		slice_next_word(&row);
	struct slice name = slice_next_word(&row);
	if (slice_eat(&name, "["))
		slice_chop(&name, "]");
	if (name.len)
		android_name_process(session, pid, name);
}

/* Rows are USER PID PPID VSZ RSS WCHAN PC S NAME COMM, and after the second heading USER PID TID CMD. */
static void read_table_row(struct android_session *session, struct slice row, enum part *part)
{
	int32_t pid, tid;
	if (slice_is(slice_next_word(&row), "USER"))
		*part = slice_contains(row, " TID ") ? PART_THREADS : PART_PROCESSES;
	else if (!eat_id(&row, &pid))
		return;
	else if (*part == PART_PROCESSES)
		name_process(session, pid, row);
	else if (eat_id(&row, &tid))
		android_name_thread(session, tid, pid, slice_trim(row));
}

static enum part part_starting_with(struct slice text)
{
	struct ftrace_line line;
	text = slice_trim(text);
	if (!text.len || slice_is(text, "TRACE:"))
		return PART_BLOCK_START;
	if (slice_is(text, "PROCESS DUMP"))
		return PART_PROCESSES;
	if (slice_starts_with(text, "{") || slice_starts_with(text, "[{"))
		return PART_OTHER;
	return slice_starts_with(text, "#") || ftrace_parse_line(text, &line) ? PART_FTRACE : PART_OTHER;
}

static int read_block_line(struct ftrace_reader *reader, struct slice text, enum part *part)
{
	bool is_last = slice_chop(&text, "</script>");
	int status = 0;
	if (*part == PART_BLOCK_START)
		*part = part_starting_with(text);
	if (*part == PART_FTRACE)
		status = ftrace_read_line(reader, slice_trim_right(text));
	else if (*part == PART_PROCESSES || *part == PART_THREADS)
		read_table_row(reader->session, text, part);
	if (is_last)
		*part = PART_OTHER;
	return status;
}

static int read_page_line(struct ftrace_reader *reader, struct slice text, enum part *part)
{
	if (*part == PART_STRING) {
		if (!slice_chop(&text, "\\n\\") && (slice_chop(&text, "\\n\";") || slice_chop(&text, "\";")))
			*part = PART_OTHER;
		return ftrace_read_line(reader, slice_trim_right(text));
	}
	if (*part != PART_OTHER)
		return read_block_line(reader, text, part);
	text = slice_trim_left(text);
	if (slice_is(text, STRING_START)) {
		*part = PART_STRING;
	} else if (slice_eat(&text, BLOCK_START)) {
		*part = PART_BLOCK_START;
		slice_next_field(&text, '>');
		return read_block_line(reader, text, part);
	}
	return 0;
}

int systrace_read(struct ftrace_reader *reader)
{
	enum part part = PART_OTHER;
	int status;
	for (struct slice text; (status = input_next_line(reader->in, &text)) > 0;)
		if (read_page_line(reader, text, &part) < 0)
			return -1;
	if (status == 0 && part != PART_OTHER)
		return input_damaged(reader->in, "the page is cut off within its trace data");
	return status;
}
