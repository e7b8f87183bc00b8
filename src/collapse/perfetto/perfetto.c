/* Perfetto's binary trace: a run of packets, some of which hold further runs in compressed form. */
#include "collapse/perfetto/state.h"

#include <inttypes.h>

#include "collapse/format.h"
#include "collapse/perfetto/losses.h"
#include "collapse/perfetto/packet.h"
#include "collapse/perfetto/profiles.h"
#include "collapse/perfetto/threads.h"
#include "collapse/perfetto/timeline.h"
#include "collapse/perfetto/unpack.h"

#define PACKET_KEY "\n" /* field 1, of bytes */
#define HEADER_MAX (1 + PROTOBUF_VARINT_MAX)
#define PROBED_PACKETS 8
#define NESTING_MAX 3

/* Of one input. */
struct reader {
	struct buffer unpacked[NESTING_MAX];
	struct perfetto trace;
	uint64_t malformed_count, first_malformed_offset;
};

static bool take_header(struct slice *rest, uint64_t *size)
{
	return slice_eat(rest, PACKET_KEY) && protobuf_varint(rest, size);
}

static bool has_binary_byte(struct slice bytes)
{
	for (size_t i = 0; i < bytes.len; i++) {
		unsigned char byte = bytes.ptr[i];
		if (byte < ' ' && !is_blank((char)byte) && byte != '\n' && byte != '\f' && byte != '\033')
			return true;
	}
	return false;
}

/* Text that starts with an empty line can pass for packets, so they must also hold a byte that text does not. */
static enum probe_answer perfetto_probe(struct probe probe)
{
	struct slice rest = probe.head;
	bool is_binary = false;
	uint64_t size;
	for (int i = 0; i < PROBED_PACKETS && take_header(&rest, &size) && size <= INPUT_RECORD_MAX; i++) {
		if (size > rest.len)
			return is_binary ? PROBE_CERTAIN : has_binary_byte(rest) ? PROBE_POSSIBLE : PROBE_NO;
		if (protobuf_index(slice_take(rest, size), NULL, 0).len)
			break;
		struct slice packet = slice_take(rest, size);
		rest = slice_skip(rest, size);
		is_binary |= has_binary_byte(packet) && (!rest.len || slice_starts_with(rest, PACKET_KEY));
	}
	return is_binary ? PROBE_CERTAIN : PROBE_NO;
}

/* Take the next packet of the innermost run that has one. */
static bool next_unpacked(struct perfetto *trace, struct slice *runs, size_t *depth, struct slice *packet)
{
	for (struct protobuf_field field; *depth; --*depth)
		if (perfetto_find(trace, &runs[*depth - 1], 1, &field)) {
			*packet = field.bytes;
			return true;
		}
	return false;
}

static int refuse_size(struct input *in, uint64_t size)
{
	return input_error(in, "byte %" PRIu64 ": a packet of %" PRIu64 " bytes is over the limit of %zu MiB",
	                   in->offset, size, INPUT_RECORD_MAX >> 20);
}

/* All the runs within one packet share one limit, as each level could otherwise multiply the size by a thousand. */
static int read_with_contents(struct reader *reader, struct input *in, struct slice packet)
{
	struct slice runs[NESTING_MAX];
	size_t depth = 0, room = PERFETTO_UNPACKED_MAX;
	reader->trace.packet_is_malformed = false;
	do {
		if (packet.len > INPUT_RECORD_MAX)
			return refuse_size(in, packet.len);
		struct protobuf_field packed = perfetto_read_packet(&reader->trace, packet);
		if (!packed.number)
			continue;
		if (depth == NESTING_MAX)
			return input_error(in, "byte %" PRIu64 ": compressed packets are nested more than %d deep",
			                   in->offset, NESTING_MAX);
		struct buffer *packets = &reader->unpacked[depth];
		const char *cause = perfetto_unpack(packed, packets, &room);
		if (cause)
			return input_error(in, "byte %" PRIu64 ": cannot unpack the compressed packets: %s", in->offset,
			                   cause);
		runs[depth++] = buffer_slice(packets);
	} while (next_unpacked(&reader->trace, runs, &depth, &packet));

	if (reader->trace.packet_is_malformed && !reader->malformed_count++)
		reader->first_malformed_offset = in->offset;
	return 0;
}

static int report_cut(struct input *in)
{
	return input_damaged(in, "byte %" PRIu64 ": the last packet is cut off", in->offset);
}

/* Returns 1 after a packet, 0 at the end, or -1 after reporting. */
static int read_next(struct reader *reader, struct input *in)
{
	if (input_fill(in, HEADER_MAX) < 0)
		return -1;
	struct slice window = input_window(in), rest = window;
	uint64_t size;
	if (!window.len)
		return 0;
	if (!take_header(&rest, &size)) {
		if (window.len < HEADER_MAX && slice_starts_with(window, PACKET_KEY))
			return report_cut(in);
		if (!in->offset)
			return input_error(in, "byte 0: expected a Perfetto packet");
		return input_damaged(in, "byte %" PRIu64 ": expected a Perfetto packet; the rest is not read",
		                     in->offset);
	}
	if (size > INPUT_RECORD_MAX)
		return refuse_size(in, size);

	size_t header_size = window.len - rest.len;
	if (input_fill(in, header_size + size) < 0)
		return -1;
	rest = slice_skip(input_window(in), header_size);
	if (rest.len < size)
		return report_cut(in);
	if (read_with_contents(reader, in, slice_take(rest, size)) < 0)
		return -1;
	input_consume(in, header_size + size, 0);
	return 1;
}

static int perfetto_read(void *session, struct input *in)
{
	struct reader reader = { .trace.session = session };
	int status = 1;
	while (status > 0)
		status = read_next(&reader, in);
	if (status == 0 && reader.malformed_count)
		status = input_damaged(
			in, "byte %" PRIu64 ": a packet is malformed and was read in part (%" PRIu64 " in all)",
			reader.first_malformed_offset, reader.malformed_count);
	perfetto_give_thread_names(&reader.trace);
	perfetto_give_frames(&reader.trace);
	perfetto_give_samples(&reader.trace);
	if (status == 0)
		perfetto_report_losses(&reader.trace, in);
	perfetto_release(&reader.trace);
	for (size_t i = 0; i < NESTING_MAX; i++)
		buffer_release(&reader.unpacked[i]);
	return status < 0 ? -1 : android_end_input(session);
}

const struct format perfetto_format = {
	.name = "perfetto",
	.description = "Perfetto's binary trace",
	.probe = perfetto_probe,
	.is_binary = true,
	.options = android_options,
	.opts_size = sizeof(struct android_opts),
	.reader_new = android_session_new,
	.read = perfetto_read,
	.reader_free = android_session_free,
};
