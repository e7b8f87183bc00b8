/* The format "atrace": ftrace text, as it is or in the containers of atrace and systrace. */
#include "collapse/android/atrace-unpack.h"
#include "collapse/android/ftrace-line.h"
#include "collapse/android/session-private.h"
#include "collapse/android/systrace.h"
#include "collapse/format.h"

#define HEAD_SIZE 4096

/* perf script comes close: it may print "COMM -1 [CPU] SECONDS: cycles: ...", or start with the time. */
static enum probe_answer probe_line(struct slice text)
{
	struct ftrace_line line;
	if (!ftrace_parse_line(text, &line) || slice_find_byte(line.event, ' ') || slice_find_byte(line.writer, ';'))
		return PROBE_NO;
	enum ftrace_use use = ftrace_use_of(line.event);
	if (use != FTRACE_UNUSED && use != FTRACE_SWITCH)
		return PROBE_CERTAIN;
	struct slice writer = slice_trim(line.writer);
	if (!writer.len || !line.event.len || slice_ends_with(writer, " -1") || slice_ends_with(writer, "/-1"))
		return PROBE_NO;
	return slice_last(writer) == ')' || slice_find_byte(line.event, '_') ? PROBE_CERTAIN : PROBE_POSSIBLE;
}

static bool is_systrace(struct slice head)
{
	return systrace_is_html(head) && systrace_recognise(head);
}

static enum probe_answer atrace_probe(struct probe probe)
{
	if (atrace_preamble_len(probe.head) || is_systrace(probe.head))
		return PROBE_CERTAIN;
	if (slice_find_byte(slice_take(probe.head, MIN_OF(probe.head.len, HEAD_SIZE)), '\0'))
		return PROBE_NO;
	enum probe_answer best = PROBE_NO;
	struct slice text;
	for (int i = 0; i < PROBE_HEADER_LINES_MAX && best != PROBE_CERTAIN && probe_next_line(&probe, &text); i++) {
		enum probe_answer answer = slice_starts_with(text, "# tracer: ") ? PROBE_CERTAIN : probe_line(text);
		best = MAX_OF(best, answer);
	}
	return best;
}

static int atrace_read(void *self, struct input *in)
{
	struct android_session *session = self;
	CLEANUP(mem_freep) struct ftrace_reader *reader = mem_alloc(1, sizeof(*reader));
	reader->session = session;
	reader->sink = session->sink;
	reader->in = in;
	if (atrace_unpack(in) < 0 || input_fill(in, PROBE_SIZE_MAX) < 0)
		return -1;
	if ((systrace_is_html(input_window(in)) ? systrace_read(reader) : ftrace_read_all(reader)) < 0)
		return -1;
	if (!reader->has_started)
		return diag_error(in->diag, "%s: no ftrace text; capture with, for example, adb shell atrace gfx view",
		                  in->name);
	if (!sink_records(reader->sink) && !in->malformed_count)
		diag_warn(in->diag, "%s: the trace has no events; name categories, as in atrace gfx view", in->name);
	return android_end_input(session);
}

const struct format atrace_format = {
	.name = "atrace",
	.description = "Android's atrace (also -z), systrace HTML, or any ftrace text",
	.probe = atrace_probe,
	.starts_lines_with_names = true,
	.options = android_options,
	.opts_size = sizeof(struct android_opts),
	.reader_new = android_session_new,
	.read = atrace_read,
	.reader_free = android_session_free,
};
