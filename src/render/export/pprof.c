#include "render/export/pprof.h"

#include "base/pprof-schema.h"
#include "base/protobuf.h"

#define PENDING_MAX ((size_t)64 << 10)
#define ONLY_MAPPING 1

struct pprof_writer {
	struct output *out;
	struct buffer pending;        /* fields of the profile that are not yet written */
	struct buffer message, inner; /* the field being made, and one inside it */
	uint64_t string_count;
	uint32_t *ids; /* for each frame, of its function and its location; 0 until they are written */
	uint32_t id_count;
};

static void add_varint(struct buffer *to, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		buffer_add_byte(to, (char)(value | 0x80));
	buffer_add_byte(to, (char)value);
}

static void add_number(struct buffer *to, unsigned field, uint64_t value)
{
	add_varint(to, field << 3 | PROTOBUF_VARINT);
	add_varint(to, value);
}

static void add_bytes(struct buffer *to, unsigned field, struct slice bytes)
{
	add_varint(to, field << 3 | PROTOBUF_BYTES);
	add_varint(to, bytes.len);
	buffer_add(to, bytes);
}

/* Make `from` a field of `to`, and empty it. */
static void move_message(struct buffer *to, unsigned field, struct buffer *from)
{
	add_bytes(to, field, buffer_slice(from));
	from->len = 0;
}

static uint64_t add_string(struct pprof_writer *writer, struct slice text)
{
	add_bytes(&writer->pending, PPROF_STRING, text);
	return writer->string_count++;
}

static void write_pending(struct pprof_writer *writer)
{
	output_write(writer->out, buffer_slice(&writer->pending));
	writer->pending.len = 0;
}

/* pprof scales time and bytes. Anything else is a count of what the type names. */
static void add_sample_type(struct pprof_writer *writer, const struct profile *profile)
{
	const char *name = profile->traits.unit, *unit = "count";
	if (profile_is_time(profile)) {
		name = "time";
		unit = "nanoseconds";
	} else if (strcmp(name, "bytes") == 0) {
		name = "space";
		unit = "bytes";
	} else if (!name[0]) {
		name = "samples";
	}
	/* The type's field goes first, as in other producers' files, so the indexes are known before the strings. */
	add_number(&writer->message, PPROF_TYPE_NAME, 1);
	add_number(&writer->message, PPROF_TYPE_UNIT, 2);
	move_message(&writer->pending, PPROF_SAMPLE_TYPE, &writer->message);
	add_string(writer, slice_from(""));
	add_string(writer, slice_from(name));
	add_string(writer, slice_from(unit));
}

static void add_header(struct pprof_writer *writer, const struct profile *profile)
{
	add_sample_type(writer, profile);
	/* This keeps pprof from looking for a program to take names from. */
	add_number(&writer->message, PPROF_ID, ONLY_MAPPING);
	add_number(&writer->message, PPROF_MAPPING_HAS_FUNCTIONS, 1);
	move_message(&writer->pending, PPROF_MAPPING, &writer->message);
	if (profile->traits.icicle)
		add_number(&writer->pending, PPROF_COMMENT, add_string(writer, slice_from(PPROF_COMMENT_ICICLE)));
	if (profile->traits.estimated)
		add_number(&writer->pending, PPROF_COMMENT, add_string(writer, slice_from(PPROF_COMMENT_ESTIMATED)));
}

/* A function has no system name, or pprof would shorten its name. */
static uint32_t add_location(struct pprof_writer *writer, struct slice name)
{
	uint32_t id = ++writer->id_count;
	add_number(&writer->message, PPROF_ID, id);
	add_number(&writer->message, PPROF_FUNCTION_NAME, add_string(writer, name));
	move_message(&writer->pending, PPROF_FUNCTION, &writer->message);

	CLEANUP(buffer_release) struct buffer line = { 0 };
	add_number(&line, PPROF_LINE_FUNCTION, id);
	add_number(&writer->message, PPROF_ID, id);
	add_number(&writer->message, PPROF_LOCATION_MAPPING, ONLY_MAPPING);
	move_message(&writer->message, PPROF_LOCATION_LINE, &line);
	move_message(&writer->pending, PPROF_LOCATION, &writer->message);
	return id;
}

static void add_sample(struct pprof_writer *writer, const struct profile *profile, node_id node, uint64_t count)
{
	for (; node != PROFILE_ROOT; node = profile->nodes[node].parent) {
		frame_id frame = profile->nodes[node].frame;
		if (!writer->ids[frame])
			writer->ids[frame] = add_location(writer, profile_frame_name(profile, frame));
		add_varint(&writer->inner, writer->ids[frame]);
	}
	move_message(&writer->message, PPROF_SAMPLE_LOCATION, &writer->inner);
	add_number(&writer->message, PPROF_SAMPLE_VALUE, count);
	move_message(&writer->pending, PPROF_SAMPLE, &writer->message);
	if (writer->pending.len >= PENDING_MAX)
		write_pending(writer);
}

static uint64_t rounded_self(const struct profile *profile, node_id node)
{
	struct weight self = profile_self(profile, COLUMN_VALUE, node);
	return self.whole + (self.nanos >= WEIGHT_NANOS_PER_WHOLE / 2);
}

static int check_counts(const struct profile *profile, struct diag *diag)
{
	if (profile->differential)
		return diag_error(diag, "pprof cannot hold a differential; write each profile on its own, and compare "
		                        "them with pprof -diff_base");
	uint64_t total = 0;
	size_t rounded = 0, vanished = 0;
	for (node_id node = 0; node < profile->node_count; node++) {
		struct weight self = profile_self(profile, COLUMN_VALUE, node);
		uint64_t count = rounded_self(profile, node);
		if (self.whole > INT64_MAX || count > INT64_MAX - total)
			return diag_error(diag, "pprof cannot hold counts that add up to more than 2^63 - 1");
		total += count;
		rounded += self.nanos != 0;
		vanished += self.nanos && !count;
	}
	if (rounded)
		diag_warn(diag, "pprof holds only whole counts: %zu rounded, %zu of them to zero", rounded, vanished);
	return 0;
}

int pprof_write(struct output *out, const struct profile *profile, struct diag *diag)
{
	if (check_counts(profile, diag) < 0)
		return -1;
	struct pprof_writer writer = { .out = out };
	output_compress(out);
	writer.ids = mem_alloc(profile->names->count + 1, sizeof(*writer.ids));

	add_header(&writer, profile);
	for (node_id node = 0; node < profile->node_count; node++) {
		uint64_t count = rounded_self(profile, node);
		if (count)
			add_sample(&writer, profile, node, count);
	}
	write_pending(&writer);

	mem_free(writer.ids);
	buffer_release(&writer.pending);
	buffer_release(&writer.message);
	buffer_release(&writer.inner);
	return 0;
}
