/* `perf script` text: which lines make a sample. */
#include "collapse/format.h"
#include "collapse/perf/block.h"
#include "collapse/perf/header-cache.h"

#define COMM_LEN_MAX 15

enum state {
	BETWEEN_SAMPLES,
	IN_DROPPED_SAMPLE,
	IN_KEPT_SAMPLE,
	AFTER_DOUBTFUL_HEADER, /* `doubtful` holds it */
};

struct text_reader {
	const struct perf_opts *opts;
	struct sink *sink;
	struct perf_fold *fold;
	struct text_frames *names;
	struct line_memo *memo;
	struct block_reader *blocks;
	struct header_cache headers;

	/* What the lines of this input have been like. */
	bool has_headers, had_event, had_times;

	enum state state;
	struct buffer doubtful;
	uint64_t doubtful_line;
	struct perf_sample sample;
	VECTOR(frame_id) frames; /* innermost first */
	bool frames_are_from_header;
	size_t source_line_owner; /* the index in `frames`, plus one; or 0 */

	/* For --inline: the address of the last frames, if perf calls them inlined, and how many come before them. */
	struct buffer inlined_address;
	size_t before_inlined;
};

static bool is_tabbed_frame(struct slice line)
{
	return line.len && line.ptr[0] == '\t' && perf_parse_frame(line, &(struct perf_frame){ 0 }) != FRAME_NONE;
}

static enum probe_answer text_probe(struct probe probe)
{
	enum probe_answer answer = PROBE_NO;
	enum perf_header_kind above = HEADER_NONE;
	struct perf_header header = { 0 };
	for (struct slice line; probe_next_line(&probe, &line);) {
		struct perf_frame frame;
		enum perf_frame_kind kind = perf_parse_frame(line, &frame);
		bool is_frame = kind == FRAME_WITH_MODULE || is_tabbed_frame(line);
		if (is_frame && above >= HEADER_IF_FRAMES && (header.tid.len || header.head.has_time))
			return PROBE_CERTAIN;
		if (is_tabbed_frame(line) &&
		    (kind == FRAME_WITH_MODULE || frame.address.ptr + frame.address.len - line.ptr > 8))
			answer = PROBE_POSSIBLE;

		above = line.len && line.ptr[0] != '#' ? perf_parse_header(line, &header) : HEADER_NONE;
		if (above != HEADER_NONE && !header.head.event.len && slice_find_byte(header.head.comm, ';'))
			above = HEADER_NONE; /* folded text */
		bool has_fields = header.head.event.len || header.head.has_period || !header.payload.len;
		if (above == HEADER_RECORD && header.tid.len)
			return PROBE_CERTAIN;
		if (above == HEADER_SAMPLE && header.head.has_time && header.tid.len && has_fields)
			return PROBE_CERTAIN;
		if (above == HEADER_SAMPLE && perf_parse_header_frame(&header, &frame))
			answer = PROBE_POSSIBLE;
	}
	return answer;
}

static void *text_reader_new(const void *opts, struct sink *sink)
{
	struct text_reader *reader = mem_alloc(1, sizeof(*reader));
	reader->opts = opts;
	reader->sink = sink;
	reader->fold = perf_fold_new(opts, sink);
	reader->names = text_frames_new(opts, sink);
	reader->memo = line_memo_new(reader->names);
	reader->blocks = block_reader_new(reader->memo, sink);
	return reader;
}

static void text_reader_free(void *self)
{
	struct text_reader *reader = self;
	block_reader_free(reader->blocks);
	line_memo_free(reader->memo);
	text_frames_free(reader->names);
	perf_fold_free(reader->fold);
	buffer_release(&reader->doubtful);
	buffer_release(&reader->inlined_address);
	mem_free(reader->frames.items);
	mem_free(reader);
}

static COLD int refuse_line(struct input *in, struct slice line)
{
	if (in->line_is_cut)
		return input_malformed(in, "the last line is cut off: '%s'", DIAG_EXCERPT(slice_trim(line)));
	return input_malformed(in, "expected a sample or a frame of perf script, found '%s'", DIAG_EXCERPT(line));
}

/* The line below a doubtful header has come and is no frame. */
static COLD int refuse_doubtful_header(struct text_reader *reader, struct input *in)
{
	reader->state = BETWEEN_SAMPLES;
	return input_malformed_at(in, reader->doubtful_line, "expected a sample or a frame of perf script, found '%s'",
	                          DIAG_EXCERPT(buffer_slice(&reader->doubtful)));
}

static int end_sample(struct text_reader *reader)
{
	bool is_kept = reader->state == IN_KEPT_SAMPLE;
	reader->state = BETWEEN_SAMPLES;
	if (!is_kept)
		return 0;
	for (size_t i = reader->frames.count; i--;)
		reader->sample.sample.stack =
			sink_child(reader->sink, reader->sample.sample.stack, reader->frames.items[i]);
	return perf_fold_add(reader->fold, &reader->sample);
}

static int add_frames(struct text_reader *reader, struct perf_named named)
{
	if (reader->frames_are_from_header) {
		reader->frames_are_from_header = false;
		reader->frames.count = 0;
		reader->sample.frames = reader->sample.unknown_frames = 0;
	}
	reader->source_line_owner = named.takes_source_line ? reader->frames.count + 1 : 0;
	for (uint32_t i = named.count; i--;)
		VECTOR_PUSH(reader->frames, named.frames[i]);
	reader->sample.frames++;
	reader->sample.unknown_frames += named.is_unknown;
	return sink_check_depth(reader->sink, reader->frames.count);
}

static int begin_sample(struct text_reader *reader, struct input *in, struct perf_header *header)
{
	if (end_sample(reader) < 0)
		return -1;
	if (header->period_too_large)
		return input_error(in, "the period is more than the limit of 2^64 - 1");
	if (perf_fold_needs_ids(reader->fold))
		perf_parse_header_ids(header);
	int kept = perf_fold_begin(reader->fold, &header->head, &reader->sample);
	reader->state = kept > 0 ? IN_KEPT_SAMPLE : IN_DROPPED_SAMPLE;
	reader->had_event |= header->head.event.len > 0;
	reader->had_times |= header->head.has_time;
	reader->frames.count = reader->source_line_owner = reader->inlined_address.len = 0;
	reader->frames_are_from_header = false;

	struct perf_frame frame;
	if (kept > 0 && header->payload.len && perf_parse_header_frame(header, &frame)) {
		kept = add_frames(reader, text_frames_resolve(reader->names, &frame, reader->sample.in_java));
		reader->frames_are_from_header = true;
	}
	return kept < 0 ? -1 : 0;
}

static int read_header(struct text_reader *reader, struct input *in, struct perf_header *header)
{
	unsigned thread = (unsigned char)slice_last(header->tid);
	if (begin_sample(reader, in, header) < 0)
		return -1;
	if (reader->state != IN_KEPT_SAMPLE || reader->opts->inlines)
		return 0;
	int status = block_reader_read(reader->blocks, in, thread, &reader->sample);
	if (status <= 0)
		return status;
	reader->frames.count = 0;
	if (!slice_starts_with(input_window(in), "\n"))
		return 0;
	input_consume(in, 1, 1);
	return end_sample(reader);
}

/* A frame line has come with no sample open. */
static int begin_late(struct text_reader *reader, struct input *in)
{
	struct perf_header header = { 0 };
	if (reader->state == AFTER_DOUBTFUL_HEADER)
		perf_parse_header(buffer_slice(&reader->doubtful), &header);
	else if (reader->has_headers)
		return 0;
	return begin_sample(reader, in, &header);
}

/* A last line that lacks its newline, and also a module where the frames above had one, was cut off. Its name is whole
 * only if an offset follows. Returns false if the line cannot be used. */
static COLD bool mend_last_frame(const struct text_reader *reader, struct slice *line)
{
	struct perf_frame frame;
	if (perf_parse_frame(*line, &frame) == FRAME_WITH_MODULE)
		return true;
	const char *offset = slice_find(*line, "+0x");
	if (offset)
		*line = slice_between(line->ptr, offset);
	return offset || !line_memo_had_module(reader->memo);
}

/* The binary gives all functions at an address, so those that the text has given already must go. */
static int add_frames_from_binary(struct text_reader *reader, struct slice line)
{
	struct perf_frame frame;
	if (perf_parse_frame(line, &frame) == FRAME_NONE)
		return 0;
	struct perf_named named = text_frames_resolve(reader->names, &frame, reader->sample.in_java);
	bool follows_inlined = slice_equal(frame.address, buffer_slice(&reader->inlined_address));
	if (!follows_inlined)
		reader->before_inlined = reader->frames_are_from_header ? 0 : reader->frames.count;
	else if (text_frames_used_binary(reader->names))
		reader->frames.count = reader->before_inlined;
	reader->inlined_address.len = 0;
	if (slice_is(frame.module, "inlined"))
		buffer_add(&reader->inlined_address, frame.address);
	return add_frames(reader, named);
}

static int read_frame(struct text_reader *reader, struct input *in, struct slice line)
{
	if ((reader->state == BETWEEN_SAMPLES || reader->state == AFTER_DOUBTFUL_HEADER) && begin_late(reader, in) < 0)
		return -1;
	if (reader->state != IN_KEPT_SAMPLE)
		return 0;
	if (in->line_is_cut && !mend_last_frame(reader, &line))
		return refuse_line(in, line);
	if (reader->opts->inlines)
		return add_frames_from_binary(reader, line);
	struct perf_named named;
	line_memo_resolve(reader->memo, line_key_of(line), line, reader->sample.in_java, &named);
	return add_frames(reader, named);
}

static void read_source_line(struct text_reader *reader, struct slice line)
{
	if (reader->state == IN_KEPT_SAMPLE && reader->source_line_owner &&
	    (reader->opts->srcline || sink_wants(reader->sink)->keeps_lines)) {
		frame_id *frame = &reader->frames.items[reader->source_line_owner - 1];
		*frame = text_frames_add_source(reader->names, *frame, line);
	}
	reader->source_line_owner = 0;
}

/* With `-F comm,ip,sym` a header is a bare command; but among fuller headers, such a line is something else. */
static bool could_be_header(const struct text_reader *reader, const struct perf_header *header)
{
	return header->tid.len || header->head.has_time ||
	       (!reader->had_times && header->head.comm.len <= COMM_LEN_MAX);
}

/* A thread may be called "#1". */
static bool is_comment(struct slice line)
{
	struct perf_header header;
	return slice_eat(&line, "#") && (!line.len || is_blank(line.ptr[0]) ||
	                                 perf_parse_header(line, &header) != HEADER_SAMPLE || !header.head.has_time);
}

static int read_line(struct text_reader *reader, struct input *in, struct slice line)
{
	struct perf_header header;
	if (likely(reader->state != AFTER_DOUBTFUL_HEADER)) {
		if (!line.len)
			return end_sample(reader);
		if (!in->line_is_cut && header_cache_get(&reader->headers, line, &header))
			return read_header(reader, in, &header);
	}
	if (is_comment(line)) {
		if (slice_is(slice_trim(line), PERF_WAITS_COMMENT))
			perf_fold_expect_waits(reader->fold);
		return 0;
	}
	if (is_tabbed_frame(line))
		return read_frame(reader, in, line);
	if (reader->state != AFTER_DOUBTFUL_HEADER && perf_is_trailer(line))
		return end_sample(reader);

	enum perf_header_kind kind = line.len ? perf_parse_header(line, &header) : HEADER_NONE;
	bool is_header = kind == HEADER_SAMPLE || kind == HEADER_RECORD;
	/* perf leaves an empty line above a header, so only there can "dd 29776" be one and not a frame. */
	bool is_between = reader->state == BETWEEN_SAMPLES && kind == HEADER_IF_FRAMES && header.tid.len;
	if (!is_header && !is_between && perf_parse_frame(line, &(struct perf_frame){ 0 }) != FRAME_NONE)
		return read_frame(reader, in, line);

	if (unlikely(reader->state == AFTER_DOUBTFUL_HEADER) && refuse_doubtful_header(reader, in) < 0)
		return -1;
	if (!line.len || kind == HEADER_RECORD)
		return end_sample(reader);
	if (kind == HEADER_SAMPLE && !(in->line_is_cut && reader->had_event && !header.head.event.len)) {
		header_cache_put(&reader->headers, line, &header);
		return read_header(reader, in, &header);
	}
	if (slice_starts_with(line, "  ") && (reader->state != BETWEEN_SAMPLES || kind != HEADER_IF_FRAMES)) {
		read_source_line(reader, line);
		return 0;
	}
	if (kind != HEADER_IF_FRAMES || reader->state != BETWEEN_SAMPLES || !could_be_header(reader, &header))
		return refuse_line(in, line);

	reader->state = AFTER_DOUBTFUL_HEADER;
	reader->doubtful_line = in->line;
	reader->doubtful.len = 0;
	buffer_add(&reader->doubtful, line);
	return 0;
}

/* `-F ip,sym` prints no header at all. Otherwise, frames with none above them are the rest of a sample that was cut. */
static bool starts_with_headers(const struct input *in)
{
	struct probe probe = { input_window(in), in->at_end };
	for (struct slice line; probe_next_line(&probe, &line);)
		if (line.len && line.ptr[0] != '\t' && line.ptr[0] != '#' &&
		    perf_parse_header(line, &(struct perf_header){ 0 }) == HEADER_SAMPLE)
			return true;
	return false;
}

static int text_read(void *self, struct input *in)
{
	struct text_reader *reader = self;
	if (!reader->opts->inlines)
		block_reader_begin(reader->blocks, in);
	reader->has_headers = reader->has_headers || starts_with_headers(in);
	reader->had_event = reader->had_times = false;

	struct slice line;
	int status;
	while ((status = input_next_line(in, &line)) > 0)
		if (read_line(reader, in, line) < 0)
			return -1;
	if (status == 0 && reader->state == AFTER_DOUBTFUL_HEADER) {
		reader->state = BETWEEN_SAMPLES;
		return refuse_line(in, buffer_slice(&reader->doubtful));
	}
	return status; /* the last sample stays open: a capture that was split may go on in the next file */
}

static int text_finish(void *self)
{
	struct text_reader *reader = self;
	if (end_sample(reader) < 0)
		return -1;
	perf_fold_report(reader->fold);
	return 0;
}

const struct format perf_text_format = {
	.name = "perf",
	.description = "the output of perf script",
	.probe = text_probe,
	.starts_lines_with_names = true,
	.options = perf_options,
	.opts_size = sizeof(struct perf_opts),
	.reader_new = text_reader_new,
	.read = text_read,
	.finish = text_finish,
	.reader_free = text_reader_free,
};
