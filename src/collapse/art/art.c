/* The method traces of Android's runtime, versions 1 to 3. Sampled ones are written as entries and exits too.
 *
 * A text of sections (*version, *threads, *methods, *end) comes first, then a binary header and the events. A trace
 * that was streamed starts with that header, has names among its events, and ends with the text. */
#include <inttypes.h>

#include "collapse/art/calls.h"
#include "collapse/format.h"

#define MAGIC "SLOW"
#define HEADER_SIZE_MIN 16
#define VERSION_MAX 3
#define VERSION_STREAMED 0xf0
#define ACTION_MASK UINT32_C(3) /* of a method's id: entry, exit, or exit by an exception */
#define CHUNK_SIZE ((size_t)256 << 10)

enum art_packet { PACKET_METHOD = 1, PACKET_THREAD, PACKET_SUMMARY };
enum art_section { SECTION_OTHER, SECTION_VERSION, SECTION_THREADS, SECTION_METHODS, SECTION_END };

struct art {
	struct input *in;
	struct art_calls *calls;
	enum art_section section;
	enum art_clock clock;
	int64_t pid;
	uint64_t stated_events;
	bool has_overflowed, is_streamed, is_second_pass;
	size_t thread_size, event_size, time_count;

	struct buffer chunk;
	struct slice rest; /* of the chunk, from `offset` on */
	uint64_t offset, event_count;
	const char *fault; /* what ended the events at `offset` */
	bool has_failed;   /* after reporting */
};

static void art_release(struct art *trace)
{
	art_calls_free(trace->calls);
	buffer_release(&trace->chunk);
}

static void take_setting(struct art *trace, struct slice value)
{
	struct slice key = slice_next_field(&value, '=');
	if (slice_is(key, "clock"))
		trace->clock = slice_is(value, "thread-cpu")                          ? ART_CLOCK_CPU
		               : slice_is(value, "wall") || slice_is(value, "global") ? ART_CLOCK_WALL
		                                                                      : ART_CLOCK_UNKNOWN;
	else if (slice_is(key, "pid"))
		trace->pid = thread_parse_id(value);
	else if (slice_is(key, "data-file-overflow"))
		trace->has_overflowed = slice_is(value, "true");
	else if (slice_is(key, "num-method-calls") && !slice_to_u64(value, &trace->stated_events))
		trace->stated_events = 0;
}

/* ID, CLASS, NAME, SIGNATURE, FILE. The events of a method whose line is bad get a warning of their own. */
static void take_method(struct art *trace, struct slice line)
{
	struct slice number = slice_next_field(&line, '\t'), class = slice_next_field(&line, '\t');
	struct slice name = slice_trim(slice_next_field(&line, '\t'));
	uint64_t id;
	slice_eat(&number, "0x");
	if (slice_hex_to_u64(number, &id) && id <= UINT32_MAX && name.len)
		art_calls_name_method(trace->calls, (uint32_t)id & ~ACTION_MASK, class, name);
}

static void take_line(struct art *trace, struct slice line)
{
	uint64_t id;
	if (slice_eat(&line, "*"))
		trace->section = slice_is(line, "version")   ? SECTION_VERSION
		                 : slice_is(line, "threads") ? SECTION_THREADS
		                 : slice_is(line, "methods") ? SECTION_METHODS
		                 : slice_is(line, "end")     ? SECTION_END
		                                             : SECTION_OTHER;
	else if (trace->section == SECTION_VERSION)
		take_setting(trace, line);
	else if (trace->section == SECTION_METHODS)
		take_method(trace, line);
	else if (trace->section == SECTION_THREADS && slice_to_u64(slice_next_word(&line), &id) && id <= UINT32_MAX)
		art_calls_name_thread(trace->calls, (uint32_t)id, slice_trim(line));
}

static uint32_t little_endian(struct slice bytes, size_t offset, size_t size)
{
	uint32_t value = 0;
	while (size--)
		value = value << 8 | (unsigned char)bytes.ptr[offset + size];
	return value;
}

static bool stop(struct art *trace, const char *fault)
{
	trace->fault = fault;
	return false;
}

/* Whether `rest` can be made to hold `size` bytes. */
static bool need(struct art *trace, size_t size)
{
	if (likely(trace->rest.len >= size))
		return true;
	if (size > INPUT_RECORD_MAX)
		return stop(trace, "the summary is longer than the limit of 16 MiB");
	trace->has_failed = input_read_at(trace->in, trace->offset, MAX_OF(size, CHUNK_SIZE), &trace->chunk) < 0;
	trace->rest = buffer_slice(&trace->chunk);
	return !trace->has_failed && (trace->rest.len >= size || stop(trace, "the trace is cut off"));
}

static void skip(struct art *trace, size_t size)
{
	trace->rest = slice_skip(trace->rest, size);
	trace->offset += size;
}

/* After a thread id of 0: the kind, for a thread its id, and a text with its length. */
static bool read_packet(struct art *trace)
{
	if (!need(trace, 3))
		return false;
	uint32_t kind = little_endian(trace->rest, 2, 1);
	if (kind < PACKET_METHOD || kind > PACKET_SUMMARY)
		return stop(trace, "a record is of an unknown kind");
	size_t size_at = kind == PACKET_THREAD ? 5 : 3, text_at = kind == PACKET_METHOD ? 5 : 7;
	if (!need(trace, text_at))
		return false;
	size_t size = little_endian(trace->rest, size_at, text_at - size_at);
	if (!need(trace, text_at + size))
		return false;
	struct slice text = slice_take(slice_skip(trace->rest, text_at), trace->is_second_pass ? 0 : size);
	if (kind == PACKET_METHOD)
		take_method(trace, slice_next_field(&text, '\n'));
	else if (kind == PACKET_THREAD && text.len)
		art_calls_name_thread(trace->calls, little_endian(trace->rest, 3, 2), text);
	while (kind == PACKET_SUMMARY && text.len)
		take_line(trace, slice_next_field(&text, '\n'));
	skip(trace, text_at + size);
	return true;
}

static bool read_record(struct art *trace)
{
	if (!need(trace, trace->thread_size))
		return false;
	struct art_event event = { .thread = little_endian(trace->rest, 0, trace->thread_size) };
	if (trace->is_streamed && !event.thread)
		return read_packet(trace);
	if (!need(trace, trace->event_size))
		return false;
	uint32_t word = little_endian(trace->rest, trace->thread_size, 4);
	if ((word & ACTION_MASK) == ACTION_MASK)
		return stop(trace, "an event is neither an entry nor an exit");
	event.method = word & ~ACTION_MASK;
	event.is_entry = !(word & ACTION_MASK);
	for (size_t i = 0; i < trace->time_count; i++)
		event.times_us[i] = little_endian(trace->rest, trace->thread_size + 4 + 4 * i, 4);
	skip(trace, trace->event_size);
	trace->event_count++;
	trace->has_failed = (trace->is_second_pass ? art_calls_add : art_calls_survey)(trace->calls, &event) < 0;
	return !trace->has_failed;
}

static int read_records(struct art *trace, uint64_t begin, uint64_t end)
{
	trace->offset = begin;
	trace->rest = slice_from("");
	trace->event_count = 0;
	while (trace->offset < end && read_record(trace))
		continue;
	return trace->has_failed ? -1 : 0;
}

static int read_text(struct art *trace)
{
	struct slice line;
	int status = input_fill(trace->in, strlen(MAGIC));
	if (status < 0 || slice_starts_with(input_window(trace->in), MAGIC))
		return status;
	while (trace->section != SECTION_END && (status = input_next_line(trace->in, &line)) > 0)
		take_line(trace, line);
	return MIN_OF(status, 0);
}

/* The magic, the version, the header's size, the time of the start, and from version 3 the size of an event. */
static int read_header(struct art *trace)
{
	struct input *in = trace->in;
	if (input_fill(in, UINT16_MAX) < 0)
		return -1;
	struct slice header = input_window(in);
	size_t size = header.len < HEADER_SIZE_MIN ? 0 : little_endian(header, 6, 2);
	if (size < HEADER_SIZE_MIN || size > header.len || !slice_starts_with(header, MAGIC))
		return diag_error(in->diag,
		                  "%s: expected the whole header of a method trace's events (at byte %" PRIu64 ")",
		                  in->name, in->offset);
	uint32_t version = little_endian(header, 4, 2);
	trace->is_streamed = (version & VERSION_STREAMED) == VERSION_STREAMED;
	version ^= trace->is_streamed ? VERSION_STREAMED : 0;
	if (!version || version > VERSION_MAX)
		return diag_error(in->diag,
		                  "%s: this method trace is of version %" PRIu32
		                  ", and only 1 to %d are read; record with "
		                  "`am profile start --profiler-output-version 1`",
		                  in->name, version, VERSION_MAX);
	trace->thread_size = version == 1 && !trace->is_streamed ? 1 : 2;
	size_t shortest = trace->thread_size + 8;
	trace->event_size = version < 3                  ? shortest
	                    : size < HEADER_SIZE_MIN + 2 ? 0
	                                                 : little_endian(header, HEADER_SIZE_MIN, 2);
	if (trace->event_size < shortest)
		return diag_error(in->diag, "%s: an event cannot have only %zu bytes (at byte %" PRIu64 ")", in->name,
		                  trace->event_size, in->offset + HEADER_SIZE_MIN);
	trace->time_count = trace->event_size >= shortest + 4 ? 2 : 1;
	input_consume(in, size, 0);
	return 0;
}

static int report_end(struct art *trace)
{
	if (trace->has_overflowed)
		diag_warn(trace->in->diag,
		          "%s: the runtime's buffer filled up, so the trace ends early; make it larger, or record with "
		          "`am profile start --streaming`",
		          trace->in->name);
	if (!trace->fault &&
	    (trace->is_streamed ? trace->section != SECTION_END : trace->event_count < trace->stated_events))
		trace->fault = "the trace is cut off";
	if (!trace->fault)
		return 0;
	return input_damaged(trace->in, "%s (at byte %" PRIu64 "); the events before that are read", trace->fault,
	                     trace->offset);
}

static int art_read(void *sink, struct input *in)
{
	CLEANUP(art_release) struct art trace = { .in = in, .calls = art_calls_new(sink), .pid = THREAD_NO_ID };
	uint64_t size;
	if (read_text(&trace) < 0 || read_header(&trace) < 0)
		return -1;
	uint64_t begin = in->offset;
	if (input_make_seekable(in, &size) < 0 || read_records(&trace, begin, size) < 0 || report_end(&trace) < 0)
		return -1;
	sink_count_records(sink, trace.event_count);
	trace.is_second_pass = true;
	if (art_calls_begin(trace.calls, trace.time_count == 2 ? ART_CLOCK_DUAL : trace.clock, trace.pid) < 0 ||
	    read_records(&trace, begin, trace.offset) < 0)
		return -1;
	return art_calls_end(trace.calls);
}

static enum probe_answer art_probe(struct probe probe)
{
	struct slice head = probe.head;
	if (slice_eat(&head, MAGIC))
		return head.len >= 2 && head.ptr[0] && !head.ptr[1] ? PROBE_CERTAIN : PROBE_NO;
	return slice_eat(&head, "*version\n") && slice_all(slice_next_field(&head, '\n'), is_digit) ? PROBE_CERTAIN
	                                                                                            : PROBE_NO;
}

const struct format art_format = {
	.name = "art",
	.description = "a method trace of Android's runtime, traced or sampled",
	.probe = art_probe,
	.is_binary = true,
	.read = art_read,
};
