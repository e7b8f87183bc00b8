/* GstShark's CTF folder: `datastream` holds the events, `metadata` their layouts, and `graphic` the pipeline. */
#include <inttypes.h>
#include <math.h>

#include "collapse/format.h"
#include "collapse/gst/ctf-folder.h"

#define MAGIC "\xc1\x1f\xfc\xc1"
#define PACKET_HEADER_SIZE 40
#define COMPACT_HEADER_SIZE 6   /* u16 id, u32 microseconds */
#define EXTENDED_HEADER_SIZE 14 /* u16 ID_EXTENDED, u32 id, u64 microseconds */
#define ID_EXTENDED 0xffff
#define NS_PER_TICK 1000

#define CORES_MAX 4096
#define LOOKAHEAD_SIZE ((size_t)256 << 10)
#define LOOKAHEAD_EVENTS 8

struct stream {
	struct input *in;
	struct gst_session *session;
	struct ctf_layouts *layouts;
	uint64_t time_us; /* of the latest event */
};

struct header {
	uint32_t id;
	uint64_t time_us;
	struct slice rest;
};

/* False if the header is not all there. A compact stamp holds the low bits of a time that never goes back. */
static inline bool parse_header(struct slice bytes, uint64_t previous_us, struct header *header)
{
	if (bytes.len < COMPACT_HEADER_SIZE)
		return false;
	uint32_t id = (uint32_t)ctf_load(bytes.ptr, 2), word = (uint32_t)ctf_load(bytes.ptr + 2, 4);
	if (id != ID_EXTENDED) {
		uint32_t elapsed_us = word - (uint32_t)previous_us;
		*header = (struct header){ id, previous_us + elapsed_us, slice_skip(bytes, COMPACT_HEADER_SIZE) };
		return true;
	}
	if (bytes.len < EXTENDED_HEADER_SIZE)
		return false;
	*header = (struct header){ word, ctf_load(bytes.ptr + 6, 8), slice_skip(bytes, EXTENDED_HEADER_SIZE) };
	return true;
}

static struct ctf_layout *layout_of(const struct stream *stream, uint32_t id)
{
	struct ctf_layout *layout = id < CTF_ID_LIMIT ? &stream->layouts->by_id[id] : NULL;
	return layout && layout->use > CTF_UNDECODABLE ? layout : NULL;
}

/* Whether events start here, as far as the bytes go. The zero bytes of an idle core must not pass for `init`. */
static bool events_follow(const struct stream *stream, struct slice bytes, uint64_t time_us)
{
	for (int i = 0; i < LOOKAHEAD_EVENTS; i++) {
		struct header header;
		if (!parse_header(bytes, time_us, &header))
			return i || bytes.len < sizeof(float) ||
			       (bytes.ptr[0] && layout_of(stream, (uint32_t)ctf_load(bytes.ptr, 2)));
		struct ctf_layout *layout = layout_of(stream, header.id);
		if (!layout || header.id == CTF_ID_INIT || header.time_us - time_us > INT32_MAX)
			return false;
		const char *end = ctf_layout_decode(layout, header.rest);
		if (!end)
			break;
		bytes = slice_between(end, slice_end(bytes));
		time_us = header.time_us;
	}
	return true;
}

/* Without metadata, the cores are the fewest after whose loads the stream goes on. The window starts at the event. */
static int count_cores(struct stream *stream, struct ctf_layout *layout)
{
	struct input *in = stream->in;
	struct header header;
	if (input_fill(in, LOOKAHEAD_SIZE) < 0 || !parse_header(input_window(in), stream->time_us, &header))
		return -1;
	for (size_t cores = 1; cores <= CORES_MAX; cores++) {
		ctf_layout_set_cores(layout, cores);
		size_t size = cores * sizeof(float);
		if (size > header.rest.len || events_follow(stream, slice_skip(header.rest, size), header.time_us))
			return 0;
	}
	return input_error(in, "byte %" PRIu64 ": without the metadata, the end of this cpuusage event cannot be found",
	                   in->offset);
}

static int add_each_field(struct stream *stream, struct ctf_layout *layout, const char *bytes)
{
	struct gst_record *record = &layout->record;
	for (size_t i = 0; i < layout->fields.count; i++) {
		const struct ctf_field *field = &layout->fields.items[i];
		record->core = (unsigned)i;
		record->pad = field->name;
		record->value = ctf_field_value(field, bytes);
		if (isfinite(record->value) && gst_session_add(stream->session, record) < 0)
			return -1;
		bytes += field->size;
	}
	return 0;
}

static int refuse_event(const struct stream *stream, uint32_t id)
{
	struct input *in = stream->in;
	if (id < CTF_ID_LIMIT && stream->layouts->by_id[id].use == CTF_UNDECODABLE)
		return input_error(in, "byte %" PRIu64 ": the metadata gives the event '%s' a field of an unknown type",
		                   in->offset, DIAG_EXCERPT(stream->layouts->by_id[id].name));
	return input_error(in,
	                   "byte %" PRIu64 ": unknown event id %" PRIu32
	                   "; the datastream is damaged, or lacks the metadata of its own run",
	                   in->offset, id);
}

/* Take the complete events in the window. */
static int read_window(struct stream *stream)
{
	struct input *in = stream->in;
	for (struct header header; parse_header(input_window(in), stream->time_us, &header);) {
		struct ctf_layout *layout = layout_of(stream, header.id);
		if (unlikely(!layout))
			return refuse_event(stream, header.id);
		if (unlikely(layout->use == CTF_UNCOUNTED_CORES)) {
			if (count_cores(stream, layout) < 0)
				return -1;
			continue;
		}
		const char *end = ctf_layout_decode(layout, header.rest);
		if (!end)
			break;
		stream->time_us = header.time_us;
		layout->record.time_ns = header.time_us * NS_PER_TICK;

		int status = 0;
		if (layout->use == CTF_RECORD_PER_FIELD)
			status = add_each_field(stream, layout, header.rest.ptr);
		else if (layout->use == CTF_ONE_RECORD && isfinite(layout->record.value))
			status = gst_session_add(stream->session, &layout->record);
		else
			layout->skipped++;
		if (status < 0)
			return -1;
		input_consume(in, (size_t)(end - input_window(in).ptr), 0);
	}
	return 0;
}

static int read_events(struct stream *stream)
{
	struct input *in = stream->in;
	for (;;) {
		if (read_window(stream) < 0)
			return -1;
		size_t left = input_window(in).len;
		if (in->at_end && left)
			return input_damaged(in, "byte %" PRIu64 ": the last event is cut off", in->offset);
		if (in->at_end)
			return 0;
		if (left > INPUT_RECORD_MAX)
			return input_error(in, "byte %" PRIu64 ": the event is longer than the limit of %zu MiB",
			                   in->offset, INPUT_RECORD_MAX >> 20);
		if (input_fill(in, 2 * left + 1) < 0)
			return -1;
	}
}

static void report_skipped(const struct stream *stream)
{
	for (size_t id = CTF_ID_INIT + 1; id < CTF_ID_LIMIT; id++) {
		const struct ctf_layout *layout = &stream->layouts->by_id[id];
		if (layout->skipped)
			diag_warn(stream->in->diag,
			          "%s: skipped the events called '%s' (%" PRIu64 "), which are not understood",
			          stream->in->name, DIAG_EXCERPT(layout->name), layout->skipped);
	}
}

static int read_packet_header(struct input *in)
{
	if (input_fill(in, PACKET_HEADER_SIZE + 2) < 0)
		return -1;
	struct slice head = input_window(in);
	if (slice_starts_with(head, CTF_METADATA_MARK))
		return input_error(
			in, "this is only the metadata of a CTF trace; name the folder that also holds its datastream");
	if (!slice_starts_with(head, MAGIC))
		return input_error(in, "byte 0: not a CTF datastream, which starts with c1 1f fc c1");
	if (head.len < PACKET_HEADER_SIZE)
		return input_error(in, "byte %zu: the datastream ends within its header", head.len);
	if (head.len >= PACKET_HEADER_SIZE + 2 && ctf_load(head.ptr + PACKET_HEADER_SIZE, 2) != ID_EXTENDED)
		return input_error(in, "byte %d: no init event; of CTF traces, only GstShark's can be read",
		                   PACKET_HEADER_SIZE);
	input_consume(in, PACKET_HEADER_SIZE, 0);
	return 0;
}

static int ctf_read(void *session, struct input *in)
{
	CLEANUP(ctf_layouts_freep) struct ctf_layouts *layouts = ctf_layouts_new();
	struct stream stream = { .in = in, .session = session, .layouts = layouts };
	if (read_packet_header(in) < 0 || ctf_folder_read_metadata(in, layouts) < 0 || read_events(&stream) < 0)
		return -1;
	report_skipped(&stream);
	ctf_folder_suggest_pipeline(in, session);
	return 0;
}

/* Metadata is claimed so that the error can say what is missing. */
static enum probe_answer ctf_probe(struct probe probe)
{
	bool is_ctf = slice_starts_with(probe.head, MAGIC) || slice_starts_with(probe.head, CTF_METADATA_MARK);
	return is_ctf ? PROBE_CERTAIN : PROBE_NO;
}

const struct format gst_ctf_format = {
	.name = "gst-ctf",
	.description = "GstShark's CTF folder, or either of its files",
	.probe = ctf_probe,
	.is_binary = true,
	.folder_members = (const char *const[]){ "datastream", "metadata", "graphic", NULL },
	.options = gst_options,
	.opts_size = sizeof(struct gst_opts),
	.reader_new = gst_session_new,
	.read = ctf_read,
	.finish = gst_session_finish,
	.reader_free = gst_session_free,
};
