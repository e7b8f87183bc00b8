/* Java Flight Recorder's files, from a JDK or from async-profiler: a series of chunks, read one at a time. */
#include <inttypes.h>

#include "collapse/format.h"
#include "collapse/jfr/stacks.h"

struct recording {
	struct sink *sink;
	struct input *in;
	enum jfr_measure usual; /* JFR_MEASURES until there has been a sample */
	bool is_offered[JFR_MEASURES];
	metric_id metrics[JFR_MEASURES];
	uint64_t lost;
	bool has_types, is_damaged;
};

static enum probe_answer jfr_probe(struct probe probe)
{
	return jfr_starts_chunk(probe.head) ? PROBE_CERTAIN : PROBE_NO;
}

static enum jfr_measure first_measure(struct jfr_samples *samples, enum jfr_measure first)
{
	for (struct jfr_sample sample; jfr_samples_next(samples, &sample);)
		first = MIN_OF(first, sample.measure);
	return first;
}

/* A recording may well start with a chunk in which nothing ran, so the later ones have a say in what is shown. */
static int look_ahead(struct recording *recording, uint64_t offset)
{
	CLEANUP(buffer_release) struct buffer bytes = { 0 };
	uint64_t end;
	if (input_make_seekable(recording->in, &end) < 0)
		return -1;
	for (struct jfr_header header; offset < end && recording->usual != JFR_CPU; offset += bytes.len) {
		if (input_read_at(recording->in, offset, JFR_HEADER_SIZE, &bytes) < 0)
			return -1;
		if (!jfr_header_read(&header, buffer_slice(&bytes)))
			break;
		if (input_read_at(recording->in, offset, MIN_OF(header.size, end - offset), &bytes) < 0)
			return -1;
		if (bytes.len < JFR_HEADER_SIZE)
			break;
		CLEANUP(jfr_chunk_release) struct jfr_chunk chunk;
		CLEANUP(jfr_samples_release) struct jfr_samples samples;
		jfr_chunk_init(&chunk, header, buffer_slice(&bytes));
		jfr_samples_init(&samples, &chunk);
		recording->usual = first_measure(&samples, recording->usual);
	}
	return 0;
}

static int offer(struct recording *recording, const struct jfr_samples *samples, enum jfr_measure which)
{
	struct measure measure = jfr_samples_describe(samples, which);
	measure.role = which == recording->usual ? MEASURE_USUAL : MEASURE_OTHER;
	recording->is_offered[which] = true;
	return sink_offer(recording->sink, &measure, 1, &recording->metrics[which]);
}

static int add_samples(struct recording *recording, struct jfr_samples *samples, struct jfr_stacks *stacks)
{
	for (struct jfr_sample found; jfr_samples_next(samples, &found);) {
		sink_count_records(recording->sink, 1);
		if (!recording->is_offered[found.measure] && offer(recording, samples, found.measure) < 0)
			return -1;
		struct sample sample = { .weight = weight_of(found.weight),
			                 .count = found.count,
			                 .time_ns = found.time_ns,
			                 .span_ns = found.span_ns,
			                 .metric = recording->metrics[found.measure],
			                 .has_time = true };
		if (sample.metric != SINK_NO_METRIC &&
		    (jfr_stacks_place(stacks, &found, &sample) < 0 || sink_add(recording->sink, &sample) < 0))
			return -1;
	}
	return 0;
}

static int report_damage(struct recording *recording, const struct jfr_chunk *chunk, bool lacks_names)
{
	struct input *in = recording->in;
	const char *what = chunk->damage, *at = chunk->damage_at;
	if (chunk->header.is_unfinished || chunk->bytes.len < chunk->header.size) {
		what = chunk->header.is_unfinished ? "the recording was not finished" : "the file is cut off";
		at = slice_end(chunk->bytes);
	} else if (!what && lacks_names) {
		what = "this chunk lacks stacks or methods that its samples refer to";
		at = chunk->bytes.ptr;
	}
	if (!what)
		return 0;
	recording->is_damaged = true;
	uint64_t offset = in->offset + (uint64_t)(at - chunk->bytes.ptr);
	if (!chunk->types.list.count)
		return input_damaged(
			in, "byte %" PRIu64 ": %s; without its metadata, the chunk at byte %" PRIu64 " cannot be read",
			offset, what, in->offset);
	return input_damaged(in, "byte %" PRIu64 ": %s; using the samples that can be read%s", offset, what,
	                     lacks_names ? ", with [unknown] for what has no name" : "");
}

/* Read the chunk at the start of the window, and take it; or leave it there after looking ahead, which moves the
 * window. */
static int read_chunk(struct recording *recording, struct jfr_header header)
{
	struct input *in = recording->in;
	/* With a byte more, the window tells whether another chunk follows. */
	if (input_fill(in, MIN_OF(header.size, SIZE_MAX - 1) + 1) < 0)
		return -1;
	struct slice window = input_window(in), bytes = slice_take(window, MIN_OF(header.size, window.len));
	CLEANUP(jfr_chunk_release) struct jfr_chunk chunk;
	CLEANUP(jfr_samples_release) struct jfr_samples samples;
	jfr_chunk_init(&chunk, header, bytes);
	jfr_samples_init(&samples, &chunk);
	if (recording->usual == JFR_MEASURES) {
		recording->usual = first_measure(&samples, JFR_MEASURES);
		if (recording->usual != JFR_MEASURES && recording->usual != JFR_CPU && window.len > bytes.len)
			return look_ahead(recording, in->offset + bytes.len);
	}
	recording->has_types |= chunk.types.list.count > 0;
	recording->lost += samples.lost;
	sink_keeps_time(recording->sink, header.start_ns);
	struct jfr_stacks *stacks = jfr_stacks_new(&chunk, samples.pid, recording->sink);
	int status = add_samples(recording, &samples, stacks);
	bool lacks_names = jfr_stacks_lack_names(stacks);
	jfr_stacks_free(stacks);
	if (status < 0 || report_damage(recording, &chunk, lacks_names) < 0)
		return -1;
	input_consume(in, bytes.len, 0);
	return 0;
}

/* Pass over anything before the next chunk. Returns 1 if there is one. */
static int find_chunk(struct recording *recording, struct jfr_header *header)
{
	struct input *in = recording->in;
	uint64_t start = in->offset;
	for (;; input_consume(in, 1, 0)) {
		if (input_fill(in, JFR_HEADER_SIZE) < 0)
			return -1;
		if (jfr_header_read(header, input_window(in)) || !input_window(in).len)
			break;
	}
	recording->is_damaged |= in->offset > start;
	if (in->offset > start &&
	    input_damaged(in, "byte %" PRIu64 ": expected the header of a chunk; skipped %" PRIu64 " bytes", start,
	                  in->offset - start) < 0)
		return -1;
	return input_window(in).len > 0;
}

static int check_start(struct input *in)
{
	struct jfr_header header;
	if (input_fill(in, JFR_HEADER_SIZE) < 0)
		return -1;
	struct slice head = input_window(in);
	if (!head.len || jfr_header_read(&header, head))
		return 0;
	if (!jfr_starts_chunk(head))
		return input_error(in, "byte 0: expected FLR, with which a flight recording starts");
	if (head.len < JFR_HEADER_SIZE)
		return input_error(in, "byte %zu: the flight recording is cut off in its header", head.len);
	if (header.major == 1 || header.major == 2)
		return 0;
	return input_error(in, "byte 4: this release reads versions 1 and 2 of flight recordings, not %u.%u%s",
	                   header.major, header.minor,
	                   header.major ? "" : "; Oracle's JDK 7 and 8 wrote that, and JDK Mission Control reads it");
}

static int finish(const struct recording *recording)
{
	struct input *in = recording->in;
	if (recording->is_damaged && !recording->has_types)
		return input_error(in, "no chunk of this flight recording can be read");
	if (recording->lost && recording->is_offered[JFR_CPU_TIME] &&
	    sink_shows(recording->sink, recording->metrics[JFR_CPU_TIME]))
		diag_warn(in->diag, "%s: the JVM lost %" PRIu64 " samples of CPU time", in->name, recording->lost);
	if (recording->has_types && !recording->is_damaged && recording->usual == JFR_MEASURES)
		diag_warn(in->diag,
		          "%s has no samples of the CPU, of allocations or of locks; record with settings=profile",
		          in->name);
	return 0;
}

static int jfr_read(void *sink, struct input *in)
{
	struct recording recording = { .sink = sink, .in = in, .usual = JFR_MEASURES };
	struct jfr_header header;
	int status = check_start(in);
	while (status >= 0 && (status = find_chunk(&recording, &header)) > 0)
		status = read_chunk(&recording, header);
	return status < 0 ? -1 : finish(&recording);
}

const struct format jfr_format = {
	.name = "jfr",
	.description = "Java Flight Recorder, from a JDK or async-profiler",
	.probe = jfr_probe,
	.is_binary = true,
	.read = jfr_read,
};
