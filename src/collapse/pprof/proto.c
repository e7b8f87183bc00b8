/* pprof's profile.proto. Its tables may come in any order, so the whole input is held and gone through for each. */
#include <inttypes.h>

#include "base/demangle.h"
#include "base/protobuf.h"
#include "collapse/format.h"
#include "collapse/pprof/labels.h"
#include "collapse/pprof/late-names.h"
#include "collapse/pprof/samples.h"
#include "model/pprof-format.h"

#define PROBED_FIELDS 32
#define INDEXED_FIELDS 7
#define FILL_SIZE ((size_t)1 << 20)

typedef VECTOR(uint64_t) number_list;

struct proto_string {
	struct slice text;
	bool has_frame; /* made on first use, as many lines may name one function */
	frame_id frame;
};

struct proto_function {
	uint32_t name;       /* the index of a string */
	bool is_exact;       /* that string is a system name that spells the name's bytes */
	bool may_be_mangled; /* it has no other name than the system's */
	file_id file;
};

struct proto_reader {
	struct input *in;
	struct slice whole;
	struct pprof_samples samples;
	VECTOR(struct proto_string) strings;
	VECTOR(struct proto_function) functions;
	struct intmap function_numbers; /* from an id to the index, plus 1 */
	struct intmap modules;          /* and to a module_id, plus 1 */
	struct pprof_labels labels;
	struct late_names *late_names;
	size_t usual_type;
	struct slice default_type, drop_frames, keep_frames;
	number_list ids, values; /* of the current sample */
};

static bool is_value_type(struct slice message)
{
	for (struct protobuf_field field; protobuf_next(&message, &field);)
		if (field.type != PROTOBUF_VARINT || field.number > PPROF_TYPE_UNIT)
			return false;
	return !message.len;
}

static bool fits_schema(struct protobuf_field field)
{
	if (field.number == PPROF_SAMPLE_TYPE || field.number == PPROF_PERIOD_TYPE)
		return field.type == PROTOBUF_BYTES && is_value_type(field.bytes);
	if (field.number <= PPROF_FUNCTION)
		return field.type == PROTOBUF_BYTES && !protobuf_index(field.bytes, NULL, 0).len;
	if (field.number == PPROF_STRING)
		return field.type == PROTOBUF_BYTES;
	return field.number <= PPROF_DOC_URL && (field.type == PROTOBUF_VARINT || field.number == PPROF_COMMENT);
}

/* There is no magic number. The first fields must fit, and hold a byte that text does not. */
static enum probe_answer proto_probe(struct probe probe)
{
	struct slice rest = probe.head;
	bool has_type = false, has_table = false;
	int count = 0;
	for (struct protobuf_field field; count < PROBED_FIELDS && protobuf_next(&rest, &field); count++) {
		if (!fits_schema(field))
			return PROBE_NO;
		has_type |= field.number == PPROF_SAMPLE_TYPE && field.bytes.len;
		has_table |= field.number >= PPROF_SAMPLE && field.number <= PPROF_STRING;
	}
	if (!has_table || (!has_type && count < PROBED_FIELDS))
		return PROBE_NO;
	for (const char *at = probe.head.ptr; at < rest.ptr; at++)
		if ((unsigned char)*at < '\t')
			return PROBE_CERTAIN;
	return PROBE_NO;
}

static int refuse_at(struct proto_reader *reader, struct slice rest)
{
	return input_error(reader->in, "the pprof profile is cut off or damaged at byte %zu",
	                   (size_t)(rest.ptr - reader->whole.ptr));
}

static int index_fields(struct proto_reader *reader, struct slice message, struct protobuf_field fields[INDEXED_FIELDS])
{
	struct slice rest = protobuf_index(message, fields, INDEXED_FIELDS);
	return rest.len ? refuse_at(reader, rest) : 0;
}

static int get_string(struct proto_reader *reader, uint64_t index, struct slice *string)
{
	*string = slice_from("");
	if (index >= reader->strings.count)
		return input_error(reader->in, "the pprof profile lacks string %" PRIu64 "; is it cut off?", index);
	*string = reader->strings.items[index].text;
	return 0;
}

/* A repeated field is packed, or comes once for each number. */
static int add_numbers(struct proto_reader *reader, number_list *list, struct protobuf_field field)
{
	if (field.type != PROTOBUF_BYTES) {
		VECTOR_PUSH(*list, field.value);
		return 0;
	}
	for (uint64_t value; field.bytes.len;) {
		if (!protobuf_varint(&field.bytes, &value))
			return refuse_at(reader, field.bytes);
		VECTOR_PUSH(*list, value);
	}
	return 0;
}

static int read_string(struct proto_reader *reader, struct protobuf_field field)
{
	VECTOR_PUSH(reader->strings, (struct proto_string){ .text = field.bytes });
	return 0;
}

static int read_type(struct proto_reader *reader, struct protobuf_field field)
{
	struct protobuf_field fields[INDEXED_FIELDS];
	struct pprof_type type = { 0 };
	if (index_fields(reader, field.bytes, fields) < 0 ||
	    get_string(reader, fields[PPROF_TYPE_NAME].value, &type.name) < 0 ||
	    get_string(reader, fields[PPROF_TYPE_UNIT].value, &type.unit) < 0)
		return -1;
	VECTOR_PUSH(reader->samples.types, type);
	return 0;
}

static int read_default_type(struct proto_reader *reader, struct protobuf_field field)
{
	return get_string(reader, field.value, &reader->default_type);
}

static int read_dropping(struct proto_reader *reader, struct protobuf_field field)
{
	return get_string(reader, field.value,
	                  field.number == PPROF_DROP_FRAMES ? &reader->drop_frames : &reader->keep_frames);
}

static int read_comments(struct proto_reader *reader, struct protobuf_field field)
{
	reader->values.count = 0;
	if (add_numbers(reader, &reader->values, field) < 0)
		return -1;
	for (size_t i = 0; i < reader->values.count; i++) {
		struct slice comment;
		if (get_string(reader, reader->values.items[i], &comment) < 0)
			return -1;
		pprof_labels_note_comment(&reader->labels, comment, reader->samples.sink);
	}
	return 0;
}

static int read_mapping(struct proto_reader *reader, struct protobuf_field field)
{
	struct protobuf_field fields[INDEXED_FIELDS];
	if (index_fields(reader, field.bytes, fields) < 0)
		return -1;
	struct module module = { .start = fields[PPROF_MAPPING_START].value,
		                 .end = fields[PPROF_MAPPING_END].value,
		                 .file_offset = fields[PPROF_MAPPING_OFFSET].value };
	if (get_string(reader, fields[PPROF_MAPPING_PATH].value, &module.path) < 0 ||
	    get_string(reader, fields[PPROF_MAPPING_BUILD_ID].value, &module.build_id) < 0)
		return -1;
	*intmap_put(&reader->modules, fields[PPROF_ID].value) = 1 + sink_module(reader->samples.sink, module);
	late_names_add_mapping(reader->late_names, fields[PPROF_ID].value, module);
	return 0;
}

static int read_function(struct proto_reader *reader, struct protobuf_field field)
{
	struct protobuf_field fields[INDEXED_FIELDS];
	struct slice name, system_name, file;
	if (index_fields(reader, field.bytes, fields) < 0 ||
	    get_string(reader, fields[PPROF_FUNCTION_NAME].value, &name) < 0 ||
	    get_string(reader, fields[PPROF_FUNCTION_SYSTEM_NAME].value, &system_name) < 0 ||
	    get_string(reader, fields[PPROF_FUNCTION_FILE].value, &file) < 0)
		return -1;
	bool is_exact = slice_eat(&system_name, PPROF_EXACT_NAME) && slice_all(system_name, is_hex_digit) &&
	                slice_contains(name, "\\x");
	uint64_t index = fields[is_exact || !fields[PPROF_FUNCTION_NAME].value ? PPROF_FUNCTION_SYSTEM_NAME
	                                                                       : PPROF_FUNCTION_NAME]
	                         .value;
	VECTOR_PUSH(reader->functions,
	            (struct proto_function){ (uint32_t)index, is_exact, !name.len || slice_equal(name, system_name),
	                                     sink_file(reader->samples.sink, file) });
	*intmap_put(&reader->function_numbers, fields[PPROF_ID].value) = (uint32_t)reader->functions.count;
	return 0;
}

static frame_id exact_name(struct sink *sink, struct slice digits)
{
	CLEANUP(buffer_release) struct buffer name = { 0 };
	slice_eat(&digits, PPROF_EXACT_NAME);
	for (uint64_t byte; digits.len >= 2 && slice_hex_to_u64(slice_take(digits, 2), &byte);
	     digits = slice_skip(digits, 2))
		buffer_add_byte(&name, (char)byte);
	return sink_frame(sink, buffer_slice(&name));
}

static frame_id name_of(struct proto_reader *reader, const struct proto_function *function)
{
	struct sink *sink = reader->samples.sink;
	struct proto_string *name = &reader->strings.items[function->name];
	CLEANUP(buffer_release) struct buffer readable = { 0 };
	if (function->may_be_mangled && slice_starts_with(name->text, "_") && demangle_within(&readable, name->text))
		return sink_frame(sink, buffer_slice(&readable));
	if (!name->has_frame)
		name->frame = (function->is_exact ? exact_name : sink_frame)(sink, name->text);
	name->has_frame = true;
	return name->frame;
}

/* `frame` has the location's address and module. */
static int read_line(struct proto_reader *reader, struct slice line, struct frame frame)
{
	struct protobuf_field fields[INDEXED_FIELDS];
	if (index_fields(reader, line, fields) < 0)
		return -1;
	uint64_t id = fields[PPROF_LINE_FUNCTION].value;
	uint32_t number = intmap_get(&reader->function_numbers, id);
	if (id && !number)
		return input_error(reader->in, "the pprof profile lacks function %" PRIu64 "; is it cut off?", id);
	const struct proto_function *function = number ? &reader->functions.items[number - 1] : NULL;
	const struct proto_string *name = function ? &reader->strings.items[function->name] : NULL;
	if (!name || (!name->text.len && frame.address)) {
		frame.function = pprof_address_name(&reader->samples, frame.address);
	} else {
		frame.function = name_of(reader, function);
		frame.file = function->file;
		frame.line =
			fields[PPROF_LINE_NUMBER].value <= INT32_MAX ? (uint32_t)fields[PPROF_LINE_NUMBER].value : 0;
	}
	pprof_add_function(&reader->samples, frame);
	return 0;
}

/* One that has a line, or inlined functions, has been named in full. */
static bool name_late(struct proto_reader *reader, struct slice message, const struct protobuf_field fields[])
{
	struct saved_location location = { fields[PPROF_ID].value, fields[PPROF_LOCATION_MAPPING].value,
		                           fields[PPROF_LOCATION_ADDRESS].value, slice_from("") };
	size_t lines = 0;
	for (struct protobuf_field part; protobuf_next(&message, &part);) {
		struct protobuf_field line[INDEXED_FIELDS];
		if (part.number != PPROF_LOCATION_LINE)
			continue;
		if (lines++ || protobuf_index(part.bytes, line, INDEXED_FIELDS).len || line[PPROF_LINE_NUMBER].value)
			return false;
		uint32_t number = intmap_get(&reader->function_numbers, line[PPROF_LINE_FUNCTION].value);
		if (number)
			location.name = reader->strings.items[reader->functions.items[number - 1].name].text;
	}
	struct perf_named named = late_names_resolve(reader->late_names, location);
	for (size_t i = named.count; i--;)
		pprof_add_frame(&reader->samples, named.frames[i]);
	return named.count > 0;
}

static int read_location(struct proto_reader *reader, struct protobuf_field field)
{
	struct protobuf_field fields[INDEXED_FIELDS];
	if (index_fields(reader, field.bytes, fields) < 0)
		return -1;
	uint32_t module = intmap_get(&reader->modules, fields[PPROF_LOCATION_MAPPING].value);
	struct frame frame = { .address = fields[PPROF_LOCATION_ADDRESS].value, .module = module ? module - 1 : 0 };
	if (frame.module &&
	    slice_starts_with(sink_profile(reader->samples.sink)->frames->modules.items[frame.module - 1].path,
	                      "[kernel"))
		frame.kind = FRAME_KERNEL;
	size_t frames_before = reader->samples.frames.count;
	pprof_add_location(&reader->samples, fields[PPROF_ID].value);
	if (name_late(reader, field.bytes, fields))
		return 0;
	for (struct protobuf_field part; protobuf_next(&field.bytes, &part);)
		if (part.number == PPROF_LOCATION_LINE && read_line(reader, part.bytes, frame) < 0)
			return -1;
	if (reader->samples.frames.count == frames_before) {
		frame.function = pprof_address_name(&reader->samples, frame.address);
		pprof_add_function(&reader->samples, frame);
	}
	return 0;
}

static int read_label(struct proto_reader *reader, struct slice message)
{
	struct protobuf_field fields[INDEXED_FIELDS];
	struct label label = { 0 };
	if (index_fields(reader, message, fields) < 0 ||
	    get_string(reader, fields[PPROF_LABEL_KEY].value, &label.key) < 0 ||
	    get_string(reader, fields[PPROF_LABEL_TEXT].value, &label.value) < 0 ||
	    get_string(reader, fields[PPROF_LABEL_UNIT].value, &label.unit) < 0)
		return -1;
	if (label.value.len || (!label.unit.len && !fields[PPROF_LABEL_NUMBER].value))
		VECTOR_PUSH(reader->labels.list, label);
	else
		pprof_labels_add_number(&reader->labels, label.key, (int64_t)fields[PPROF_LABEL_NUMBER].value,
		                        label.unit);
	return 0;
}

static int read_parts(struct proto_reader *reader, struct slice sample, bool with_ids, bool with_labels)
{
	reader->ids.count = reader->values.count = 0;
	for (struct protobuf_field part; protobuf_next(&sample, &part);)
		if ((part.number == PPROF_SAMPLE_LOCATION && with_ids && add_numbers(reader, &reader->ids, part) < 0) ||
		    (part.number == PPROF_SAMPLE_VALUE && add_numbers(reader, &reader->values, part) < 0) ||
		    (part.number == PPROF_SAMPLE_LABEL && with_labels && read_label(reader, part.bytes) < 0))
			return -1;
	if (sample.len)
		return refuse_at(reader, sample);
	if (reader->values.count != reader->samples.types.count)
		return input_error(reader->in, "a sample has %zu values for the profile's %zu sample types",
		                   reader->values.count, reader->samples.types.count);
	return 0;
}

static int find_negatives(struct proto_reader *reader, struct protobuf_field field)
{
	if (read_parts(reader, field.bytes, false, false) < 0)
		return -1;
	for (size_t i = 0; i < reader->values.count; i++)
		reader->samples.types.items[i].has_negatives |= reader->values.items[i] > INT64_MAX;
	return 0;
}

static int read_sample(struct proto_reader *reader, struct protobuf_field field)
{
	struct sink *sink = reader->samples.sink;
	bool with_labels = sink_wants_threads(sink) || sink_wants_labels(sink) || reader->labels.has_times;
	if (read_parts(reader, field.bytes, true, with_labels) < 0)
		return -1;
	if (reader->ids.count)
		late_names_count(reader->late_names, reader->ids.items[0], reader->values.items[reader->usual_type]);
	return pprof_add_sample(&reader->samples, reader->ids.items, reader->ids.count, reader->values.items,
	                        with_labels ? pprof_labels_take(&reader->labels, sink) : (struct sample){ 0 });
}

static int read_each(struct proto_reader *reader, uint32_t number,
                     int (*read_field)(struct proto_reader *, struct protobuf_field))
{
	struct slice rest = reader->whole;
	for (struct protobuf_field field; protobuf_next(&rest, &field);)
		if (field.number == number && read_field(reader, field) < 0)
			return -1;
	return 0;
}

/* As in pprof: the one that the profile names, or the last. */
static size_t usual_type(const struct proto_reader *reader)
{
	size_t index = 0;
	while (index + 1 < reader->samples.types.count &&
	       !(reader->default_type.len &&
	         slice_equal(reader->samples.types.items[index].name, reader->default_type)))
		index++;
	return index;
}

static int read_tables(struct proto_reader *reader)
{
	const struct sink_opts *wanted = sink_wants(reader->samples.sink);
	if (read_each(reader, PPROF_STRING, read_string) < 0 || read_each(reader, PPROF_SAMPLE_TYPE, read_type) < 0 ||
	    read_each(reader, PPROF_DEFAULT_TYPE, read_default_type) < 0 ||
	    (wanted->keeps_metrics && reader->samples.types.count > 1 &&
	     read_each(reader, PPROF_SAMPLE, find_negatives) < 0) ||
	    pprof_offer_types(&reader->samples, reader->usual_type = usual_type(reader)) < 0 ||
	    read_each(reader, PPROF_MAPPING, read_mapping) < 0 || read_each(reader, PPROF_COMMENT, read_comments) < 0 ||
	    read_each(reader, PPROF_FUNCTION, read_function) < 0 ||
	    read_each(reader, PPROF_LOCATION, read_location) < 0 ||
	    read_each(reader, PPROF_DROP_FRAMES, read_dropping) < 0 ||
	    read_each(reader, PPROF_KEEP_FRAMES, read_dropping) < 0)
		return -1;
	if (!dropping_init(&reader->samples.dropping, reader->drop_frames, reader->keep_frames))
		diag_warn(sink_diag(reader->samples.sink),
		          "%s: no frame is dropped, since its drop_frames or keep_frames is too intricate: '%s'",
		          reader->in->name, DIAG_EXCERPT(reader->drop_frames));
	return read_each(reader, PPROF_SAMPLE, read_sample);
}

static int refuse_long_field(struct proto_reader *reader, size_t offset)
{
	return input_error(reader->in, "byte %zu: a record is longer than the limit of %zu MiB", offset,
	                   INPUT_RECORD_MAX >> 20);
}

/* Whether the field that starts `rest`, whole or not, says that it is longer than the limit. */
static bool starts_long_field(struct slice rest)
{
	uint64_t key, len = 0;
	return protobuf_varint(&rest, &key) && (key & 7) == PROTOBUF_BYTES && protobuf_varint(&rest, &len) &&
	       len > INPUT_RECORD_MAX;
}

/* The outermost fields are checked as they arrive, so that an endless stream of something else ends soon. */
static int hold_input(struct proto_reader *reader)
{
	struct input *in = reader->in;
	for (size_t checked = 0;;) {
		if (input_fill(in, input_window(in).len + FILL_SIZE) < 0)
			return -1;
		reader->whole = input_window(in);
		struct slice rest = slice_skip(reader->whole, checked);
		while (!starts_long_field(rest) && protobuf_next(&rest, &(struct protobuf_field){ 0 }))
			continue;
		checked = reader->whole.len - rest.len;
		if (starts_long_field(rest))
			return refuse_long_field(reader, checked);
		if (in->at_end || rest.len > INPUT_RECORD_MAX + (size_t)2 * PROTOBUF_VARINT_MAX)
			return rest.len ? refuse_at(reader, rest) : 0;
	}
}

static int proto_read(void *sink, struct input *in)
{
	struct proto_reader reader = { .in = in, .samples.sink = sink };
	if (hold_input(&reader) < 0)
		return -1;
	reader.late_names = late_names_new(sink);
	int status = reader.whole.len ? read_tables(&reader) : 0;
	if (status == 0) {
		late_names_report(reader.late_names);
		pprof_report(&reader.samples);
	}
	late_names_free(reader.late_names);
	input_consume(in, reader.whole.len, 0);
	pprof_samples_release(&reader.samples);
	pprof_labels_release(&reader.labels);
	intmap_release(&reader.function_numbers);
	intmap_release(&reader.modules);
	mem_free(reader.functions.items);
	mem_free(reader.strings.items);
	mem_free(reader.ids.items);
	mem_free(reader.values.items);
	return status;
}

const struct format pprof_format = {
	.name = "pprof",
	.description = "pprof's profile.proto, from Go and many other profilers",
	.probe = proto_probe,
	.is_binary = true,
	.is_saved_form = true,
	.read = proto_read,
};
