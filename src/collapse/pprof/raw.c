/* The text of `go tool pprof -raw`. Samples come before the locations that they refer to, and are held until then. */
#include "collapse/format.h"
#include "collapse/pprof/labels.h"
#include "collapse/pprof/samples.h"
#include "model/pprof-format.h"

enum raw_section { RAW_OUTSIDE, RAW_TYPES, RAW_SAMPLES, RAW_LOCATIONS };

struct held_sample {
	size_t first_id, id_count, first_value;
	struct sample origin;
};

struct raw_reader {
	struct input *in;
	enum raw_section section;
	struct pprof_samples samples;
	VECTOR(struct held_sample) held;
	VECTOR(uint64_t) ids, values;
	size_t usual_type;
	struct pprof_labels labels; /* of the last sample */
	struct arena texts;
	uint64_t address; /* of the latest location */
};

static enum probe_answer raw_probe(struct probe probe)
{
	bool has_period = false;
	struct slice line;
	for (int i = 0; i < PROBE_HEADER_LINES_MAX && probe_next_line(&probe, &line); i++) {
		has_period |= slice_starts_with(line, "PeriodType:") || slice_starts_with(line, "Period: ");
		if (slice_is(line, "Samples:") && probe_next_line(&probe, &line))
			return has_period || slice_starts_with(line, "samples/count") ? PROBE_CERTAIN : PROBE_NO;
	}
	return PROBE_NO;
}

/* "samples/count cpu/nanoseconds". Samples are counted where there are any, as stackcollapse-go.pl does. */
static int read_types(struct raw_reader *reader, struct slice line)
{
	line = arena_copy(&reader->texts, line);
	bool is_settled = false;
	for (struct slice unit; (unit = slice_next_word(&line)).len;) {
		bool is_default = slice_chop(&unit, "[dflt]");
		struct slice name = slice_next_field(&unit, '/');
		if (!is_settled)
			reader->usual_type = reader->samples.types.count;
		is_settled |= is_default || slice_is(name, "samples");
		VECTOR_PUSH(reader->samples.types, (struct pprof_type){ .name = name, .unit = unit });
	}
	reader->section = RAW_SAMPLES;
	return 0;
}

static enum weight_syntax parse_values(struct raw_reader *reader, struct slice values)
{
	size_t column = 0;
	for (struct slice word; (word = slice_next_word(&values)).len; column++) {
		bool is_negative = slice_eat(&word, "-");
		uint64_t value;
		if (!slice_to_u64(word, &value) || value > INT64_MAX)
			return slice_all(word, is_digit) ? WEIGHT_TOO_LARGE : WEIGHT_NOT_A_NUMBER;
		VECTOR_PUSH(reader->values, is_negative ? -value : value);
		if (column < reader->samples.types.count && sink_wants(reader->samples.sink)->keeps_metrics)
			reader->samples.types.items[column].has_negatives |= is_negative;
	}
	return column == reader->samples.types.count ? WEIGHT_VALID : WEIGHT_NOT_A_NUMBER;
}

static void end_labels(struct raw_reader *reader)
{
	if (reader->labels.list.count)
		reader->held.items[reader->held.count - 1].origin =
			pprof_labels_take(&reader->labels, reader->samples.sink);
}

/* "bytes:[64] KEY:[TEXT] time:[5 nanoseconds]" */
static void read_labels(struct raw_reader *reader, struct slice line)
{
	struct sink *sink = reader->samples.sink;
	if (!reader->held.count || !(sink_wants_threads(sink) || sink_wants_labels(sink) || reader->labels.has_times))
		return;
	line = arena_copy(&reader->texts, line);
	for (const char *open; (open = slice_find(line, ":["));) {
		struct label label = { .key = slice_trim(slice_between(line.ptr, open)) };
		line = slice_between(open + strlen(":["), slice_end(line));
		const char *next = slice_find(line, "] "),
			   *end = next ? next : slice_end(line) - (slice_last(line) == ']');
		label.value = label.unit = slice_between(line.ptr, end);
		line = slice_between(next ? next + 1 : slice_end(line), slice_end(line));
		struct slice number = slice_next_word(&label.unit);
		label.is_number = slice_all(number, is_digit) && slice_is(label.unit, " " PPROF_NANOSECONDS);
		label.unit = label.is_number ? slice_trim(label.unit) : slice_from("");
		label.value = label.is_number ? number : label.value;
		VECTOR_PUSH(reader->labels.list, label);
	}
}

/* "6 60000000: 1 2 3", or under it labels. */
static int read_sample(struct raw_reader *reader, struct slice line)
{
	if (slice_contains(line, ":[")) {
		read_labels(reader, line);
		return 0;
	}
	end_labels(reader);
	struct held_sample sample = { .first_id = reader->ids.count, .first_value = reader->values.count };
	enum weight_syntax syntax = WEIGHT_NOT_A_NUMBER;
	if (slice_find_byte(line, ':'))
		syntax = parse_values(reader, slice_next_field(&line, ':'));
	if (syntax == WEIGHT_TOO_LARGE)
		return input_error(reader->in, "a value is over pprof's limit of 2^63 - 1");
	if (syntax != WEIGHT_VALID)
		return input_malformed(reader->in, "expected a value for each sample type, and a colon");
	for (struct slice word; (word = slice_next_word(&line)).len; sample.id_count++) {
		uint64_t id;
		if (!slice_to_u64(word, &id))
			return input_malformed(reader->in, "'%s' is not the number of a location", DIAG_EXCERPT(word));
		VECTOR_PUSH(reader->ids, id);
	}
	VECTOR_PUSH(reader->held, sample);
	return sink_check_depth(reader->samples.sink, sample.id_count);
}

/* From "NAME FILE:LINE s=START(SYSTEM NAME)", where both the name and the file may have blanks, and newer releases add
 * ":COLUMN" to the line. */
static struct frame parse_function(struct raw_reader *reader, struct slice text)
{
	struct sink *sink = reader->samples.sink;
	const char *start_line = slice_find(text, " s=");
	struct slice name, place = slice_from("");
	if (start_line) {
		text = slice_between(text.ptr, start_line);
		const char *path = slice_find(text, " /");
		if (!path)
			path = slice_find_last_byte(text, ' ');
		name = slice_between(text.ptr, path ? path : text.ptr);
		place = slice_trim(slice_skip(text, name.len));
	} else {
		name = slice_next_word(&text);
	}
	uint64_t line = 0, number;
	for (const char *colon; (colon = slice_find_last_byte(place, ':')) &&
	                        slice_to_u64(slice_between(colon + 1, slice_end(place)), &number);) {
		line = number;
		place = slice_between(place.ptr, colon);
	}
	bool has_name = name.len && !slice_is(name, "??");
	return (struct frame){ reader->address,
		               has_name ? sink_frame(sink, name)
		                        : pprof_address_name(&reader->samples, reader->address),
		               .file = sink_file(sink, place), .line = line <= INT32_MAX ? (uint32_t)line : 0 };
}

/* "1: 0x4a1b20 M=1 FUNCTION", and under it each function into which that one was inlined. */
static int read_location(struct raw_reader *reader, struct slice line)
{
	struct slice rest = line, number = slice_next_word(&rest);
	uint64_t id;
	if (slice_chop(&number, ":") && slice_to_u64(number, &id)) {
		struct slice address = slice_next_word(&rest);
		if (!slice_eat(&address, "0x") || !slice_hex_to_u64(address, &reader->address))
			return input_malformed(reader->in, "expected the address of a location");
		pprof_add_location(&reader->samples, id);
		line = slice_trim(rest);
		if (slice_starts_with(line, "M="))
			slice_next_word(&line);
		line = slice_trim(line);
		slice_eat(&line, "[F]");
	} else if (!reader->samples.locations.count || !(slice_contains(line, " s=") || slice_is(line, "??"))) {
		return input_malformed(reader->in, "expected a location or an inlined function");
	}
	pprof_add_function(&reader->samples, parse_function(reader, slice_trim(line)));
	return 0;
}

static void forget_profile(struct raw_reader *reader)
{
	pprof_samples_release(&reader->samples);
	mem_free(reader->held.items);
	mem_free(reader->ids.items);
	mem_free(reader->values.items);
	pprof_labels_release(&reader->labels);
	arena_release(&reader->texts);
	*reader = (struct raw_reader){ .in = reader->in, .samples.sink = reader->samples.sink };
}

static int end_profile(struct raw_reader *reader)
{
	end_labels(reader);
	if (reader->samples.types.count && pprof_offer_types(&reader->samples, reader->usual_type) < 0)
		return -1;
	for (size_t i = 0; i < reader->held.count; i++) {
		struct held_sample sample = reader->held.items[i];
		const uint64_t *ids = sample.id_count ? reader->ids.items + sample.first_id : NULL;
		if (pprof_add_sample(&reader->samples, ids, sample.id_count, reader->values.items + sample.first_value,
		                     sample.origin) < 0)
			return -1;
	}
	pprof_report(&reader->samples);
	forget_profile(reader);
	return 0;
}

static int read_line(struct raw_reader *reader, struct slice line)
{
	if (!line.len || line.ptr[0] == '#')
		return 0;
	if (slice_is(line, "Mappings"))
		return end_profile(reader);
	if (slice_is(line, "Samples:")) {
		int status = reader->section == RAW_OUTSIDE ? 0 : end_profile(reader);
		reader->section = RAW_TYPES;
		return status;
	}
	if (reader->section == RAW_OUTSIDE) {
		if (slice_eat(&line, "Comment: "))
			pprof_labels_note_comment(&reader->labels, line, reader->samples.sink);
		return 0;
	}
	if (slice_is(line, "Locations")) {
		reader->section = RAW_LOCATIONS;
		return 0;
	}
	if (reader->section == RAW_TYPES)
		return read_types(reader, line);
	return reader->section == RAW_SAMPLES ? read_sample(reader, line) : read_location(reader, line);
}

static int raw_read(void *sink, struct input *in)
{
	CLEANUP(forget_profile) struct raw_reader reader = { .in = in, .samples.sink = sink };
	bool has_profile = false;
	int status;
	for (struct slice line; (status = input_next_line(in, &line)) > 0;) {
		if (read_line(&reader, slice_trim(line)) < 0)
			return -1;
		has_profile |= reader.section != RAW_OUTSIDE;
	}
	if (status < 0)
		return -1;
	if (!has_profile && in->line)
		return input_error(in, "no line says 'Samples:', so this is not the text of go tool pprof -raw");
	return end_profile(&reader);
}

const struct format go_format = {
	.name = "go",
	.description = "the text of go tool pprof -raw",
	.probe = raw_probe,
	.read = raw_read,
};
