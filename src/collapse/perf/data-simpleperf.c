#include "collapse/perf/data-simpleperf.h"

#include "base/protobuf.h"
#include "collapse/simpleperf/reports.h"
#include "perf/cursor.h"

enum { FEATURE_FILES = SIMPLEPERF_FIRST_FEATURE, FEATURE_META_INFO, FEATURE_FILE_MESSAGES = 132 };
enum { RECORD_EVENT_IDS = SIMPLEPERF_FIRST_RECORD + 6 };
enum file_type { TYPE_KERNEL, TYPE_MODULE, TYPE_ELF, TYPE_DEX };

enum { FILE_PATH = 1, FILE_TYPE, FILE_FIRST_ADDRESS, FILE_SYMBOL, FILE_ELF = 6, FILE_MODULE, FILE_FIELDS };
enum { SYMBOL_START = 1, SYMBOL_SIZE, SYMBOL_NAME, SYMBOL_FIELDS };
enum { PLACE_OFFSET = 1, PLACE_FIELDS };

#define NO_OFFSET UINT64_MAX

/* `offset` is where the code's first address lies, in the file or in a module's memory. Old recordings lack it. */
static void place_file(struct carried_names *carried, struct carried_file *file, uint64_t type, uint64_t first_address,
                       uint64_t offset)
{
	if (type == TYPE_KERNEL)
		carried->kernel = file;
	if (type == TYPE_ELF || type == TYPE_MODULE) {
		file->base = offset == NO_OFFSET ? CARRIED_FROM_MAPPING : CARRIED_FROM_FILE;
		file->bias = first_address - (offset == NO_OFFSET ? 0 : offset);
	} else {
		file->base = type == TYPE_DEX ? CARRIED_FROM_FILE : CARRIED_FROM_ZERO;
	}
}

static struct slice take_string(struct cursor *cursor)
{
	const char *end = slice_find_byte(cursor->rest, '\0');
	return cursor_text(cursor, end ? (size_t)(end - cursor->rest.ptr) + 1 : cursor->rest.len + 1);
}

static bool read_file(struct carried_names *carried, struct slice bytes)
{
	struct cursor cursor = { .rest = bytes };
	struct carried_file *file = carried_add_file(carried, take_string(&cursor));
	uint32_t type = cursor_u32(&cursor);
	uint64_t first_address = cursor_u64(&cursor);
	for (uint32_t count = cursor_u32(&cursor); count && !cursor.overran; count--) {
		struct carried_symbol symbol = { .start = cursor_u64(&cursor) };
		symbol.size = cursor_u32(&cursor);
		symbol.name = take_string(&cursor);
		carried_add_symbol(carried, file, symbol);
	}
	place_file(carried, file, type, first_address,
	           type != TYPE_DEX && cursor.rest.len ? cursor_u64(&cursor) : NO_OFFSET);
	return !cursor.overran;
}

static bool read_file_message(struct carried_names *carried, struct slice message)
{
	struct protobuf_field fields[FILE_FIELDS], field, symbol[SYMBOL_FIELDS], place[PLACE_FIELDS];
	bool is_sound = !protobuf_index(message, fields, FILE_FIELDS).len;
	struct carried_file *file = carried_add_file(carried, fields[FILE_PATH].bytes);
	while (protobuf_next(&message, &field)) {
		if (field.number != FILE_SYMBOL)
			continue;
		is_sound &= !protobuf_index(field.bytes, symbol, SYMBOL_FIELDS).len;
		carried_add_symbol(carried, file,
		                   (struct carried_symbol){ symbol[SYMBOL_START].value, symbol[SYMBOL_SIZE].value,
		                                            symbol[SYMBOL_NAME].bytes });
	}
	field = fields[fields[FILE_ELF].number ? FILE_ELF : FILE_MODULE];
	is_sound &= !protobuf_index(field.bytes, place, PLACE_FIELDS).len;
	place_file(carried, file, fields[FILE_TYPE].value, fields[FILE_FIRST_ADDRESS].value,
	           field.number ? place[PLACE_OFFSET].value : NO_OFFSET);
	return is_sound;
}

/* Lines of NAME,TYPE,CONFIG. */
static void name_events(struct decoder *decoder, struct slice lines)
{
	while (lines.len) {
		struct slice line = slice_next_field(&lines, '\n'), name = slice_next_field(&line, ',');
		uint64_t type, config;
		if (!slice_to_u64(slice_next_field(&line, ','), &type) || !slice_to_u64(line, &config))
			continue;
		for (size_t event = 0; event < decoder_event_count(decoder); event++) {
			const struct event_layout *layout = decoder_event(decoder, event);
			const char *scope = strrchr(layout->name, ':');
			if (layout->type != type || layout->config != config || !name.len)
				continue;
			CLEANUP(buffer_release) struct buffer scoped = { 0 };
			buffer_add(&scoped, name);
			buffer_add_string(
				&scoped,
				scope && is_letter(scope[1]) && !scope[2] && !slice_find_byte(name, ':') ? scope : "");
			decoder_name_event(decoder, event, buffer_slice(&scoped));
		}
	}
}

static void take_as_wall_time(struct decoder *decoder)
{
	for (size_t event = 0; event < decoder_event_count(decoder); event++) {
		struct event_layout *layout = decoder_event(decoder, event);
		layout->lasts_until_next = true;
		layout->marks_waits = strcmp(layout->name, SIMPLEPERF_SWITCH_EVENT) == 0;
		decoder_name_event(decoder, event, slice_from(SIMPLEPERF_TIME_EVENT));
	}
}

static bool read_meta_info(struct decoder *decoder, struct slice bytes)
{
	bool has_waits = false, has_names = false;
	struct cursor cursor = { .rest = bytes };
	while (cursor.rest.len && !cursor.overran) {
		struct slice key = take_string(&cursor), value = take_string(&cursor);
		if (slice_is(key, "event_type_info") && !has_names &&
		    decoder_event_count(decoder) <= SIMPLEPERF_EVENTS_MAX)
			name_events(decoder, value);
		has_names |= slice_is(key, "event_type_info");
		has_waits |= slice_is(key, "trace_offcpu") && slice_is(value, "true");
	}
	if (has_waits)
		take_as_wall_time(decoder);
	return !cursor.overran;
}

bool simpleperf_feature_is_of_use(unsigned feature)
{
	return feature == FEATURE_FILES || feature == FEATURE_META_INFO || feature == FEATURE_FILE_MESSAGES;
}

bool simpleperf_add_feature(struct decoder *decoder, unsigned feature, struct slice bytes)
{
	if (feature == FEATURE_META_INFO)
		return read_meta_info(decoder, bytes);
	struct carried_names *carried = decoder_expect_simpleperf(decoder);
	struct cursor cursor = { .rest = bytes };
	while (cursor.rest.len && !cursor.overran) {
		struct slice file = cursor_bytes(&cursor, cursor_u32(&cursor));
		cursor.overran |=
			!(feature == FEATURE_FILES ? read_file(carried, file) : read_file_message(carried, file));
	}
	return !cursor.overran;
}

/* The ids of events that were opened later, as when a processor came online. */
bool simpleperf_add_record(struct decoder *decoder, uint32_t type, struct slice body)
{
	struct cursor cursor = { .rest = body };
	for (uint64_t count = type == RECORD_EVENT_IDS ? cursor_u64(&cursor) : 0; count; count--) {
		uint64_t event = cursor_u64(&cursor), id = cursor_u64(&cursor);
		if (cursor.overran || event >= decoder_event_count(decoder))
			return false;
		decoder_add_id(decoder, (size_t)event, id);
	}
	return !cursor.overran;
}
