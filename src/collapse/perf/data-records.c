#include "collapse/perf/data-records.h"

#include <inttypes.h>

#include "collapse/perf/data-events.h"
#include "collapse/perf/data-simpleperf.h"
#include "collapse/perf/data-unpack.h"
#include "perf/abi.h"
#include "perf/cursor.h"

/* The records that perf adds to the kernel's. */
enum tool_record_type {
	RECORD_ATTR = 64,
	RECORD_TRACING_DATA = 66,
	RECORD_BUILD_ID = 67,
	RECORD_END_OF_ROUND = 68,
	RECORD_HARDWARE_TRACE = 71,
	RECORD_EVENT_UPDATE = 78,
	RECORD_FEATURE = 80,
	RECORD_COMPRESSED = 81,
	RECORD_COMPRESSED_PADDED = 83,
};

enum step { STEP_FAILED = -1, STEP_ON, STEP_END, STEP_CUT_OFF, STEP_DAMAGED };

struct walk {
	struct input *in;
	struct decoder *decoder;
	struct data_unpacker unpacker;
	uint64_t end;
	uint64_t record_offset; /* of the current record, or of the compressed one that holds it */
	uint64_t malformed_count, first_malformed_offset;
	bool has_hardware_trace;
};

static enum step skip(struct input *in, uint64_t size)
{
	while (size) {
		if (input_fill(in, 1) < 0)
			return STEP_FAILED;
		size_t count = (size_t)MIN_OF(size, input_window(in).len);
		if (!count)
			return STEP_CUT_OFF;
		input_consume(in, count, 0);
		size -= count;
	}
	return STEP_ON;
}

static enum step stop_at_damage(struct walk *walk, const char *what, const char *cause)
{
	int status = input_damaged(walk->in, "byte %" PRIu64 ": %s is damaged (%s); what follows is not read",
	                           walk->record_offset, what, cause);
	return status < 0 ? STEP_FAILED : STEP_DAMAGED;
}

static bool describe(struct decoder *decoder, struct record_header header, struct cursor body)
{
	switch (header.type) {
	case RECORD_ATTR:
		return data_add_event_record(decoder, body.rest);
	case RECORD_BUILD_ID:
		return data_add_build_id(decoder, header.misc, body.rest);
	case RECORD_EVENT_UPDATE:
		return data_add_event_update(decoder, body.rest);
	case RECORD_FEATURE: {
		uint64_t feature = cursor_u64(&body);
		return !body.overran && data_add_feature(decoder, feature, body.rest);
	}
	default:
		return simpleperf_add_record(decoder, header.type, body.rest);
	}
}

/* A record that is complete in itself. */
static enum step take_plain(struct walk *walk, struct slice record)
{
	struct cursor cursor = { .rest = record };
	struct record_header header;
	cursor_copy(&cursor, &header, sizeof(header));
	if (header.type == RECORD_END_OF_ROUND)
		return decoder_end_round(walk->decoder) < 0 ? STEP_FAILED : STEP_ON;

	bool is_sound = header.type < RECORD_ATTR ? decoder_push(walk->decoder, record)
	                                          : describe(walk->decoder, header, cursor);
	if (!is_sound && !walk->malformed_count++)
		walk->first_malformed_offset = walk->record_offset;
	return STEP_ON;
}

static enum step take_compressed(struct walk *walk, uint32_t type, struct cursor body)
{
	if (!data_unpacker_is_available) {
		input_error(walk->in,
		            "this was recorded with -z, and this build has no libzstd; convert it with perf: "
		            "perf script -i FILE | %s",
		            walk->in->diag->tool);
		return STEP_FAILED;
	}
	struct slice packed = type == RECORD_COMPRESSED ? body.rest : cursor_bytes(&body, cursor_u64(&body)), record;
	if (body.overran)
		return stop_at_damage(walk, "a compressed record", "its data is larger than itself");
	int status;
	while ((status = data_unpacker_next(&walk->unpacker, &packed, &record)) > 0)
		if (take_plain(walk, record) == STEP_FAILED)
			return STEP_FAILED;
	return status < 0 ? stop_at_damage(walk, "a compressed record", walk->unpacker.failure) : STEP_ON;
}

/* Some kinds are followed by bytes that their size leaves out. */
static enum step take(struct walk *walk, struct record_header header, struct slice record)
{
	struct cursor body = { .rest = slice_skip(record, sizeof(header)) };
	switch (header.type) {
	case RECORD_TRACING_DATA:
		return decoder_is_of_simpleperf(walk->decoder) ? STEP_ON : skip(walk->in, cursor_u32(&body));
	case RECORD_HARDWARE_TRACE:
		walk->has_hardware_trace = true;
		return skip(walk->in, cursor_u64(&body));
	case RECORD_COMPRESSED:
	case RECORD_COMPRESSED_PADDED:
		return take_compressed(walk, header.type, body);
	default:
		if (header.type > SIMPLEPERF_FIRST_RECORD && header.misc)
			return skip(walk->in, (uint64_t)header.misc << 16);
		return take_plain(walk, record);
	}
}

static enum step take_next(struct walk *walk)
{
	struct input *in = walk->in;
	struct record_header header;
	walk->record_offset = in->offset;
	if (in->offset >= walk->end)
		return STEP_END;
	if (input_fill(in, sizeof(header)) < 0)
		return STEP_FAILED;
	if (input_window(in).len < sizeof(header))
		return !input_window(in).len && walk->end == DATA_END_UNKNOWN ? STEP_END : STEP_CUT_OFF;

	memcpy(&header, input_window(in).ptr, sizeof(header));
	if (header.size < sizeof(header))
		return stop_at_damage(walk, "a record", "it is smaller than its header");
	if (header.size > walk->end - in->offset)
		return stop_at_damage(walk, "a record", "it runs past the end of the data");
	if (input_fill(in, header.size) < 0)
		return STEP_FAILED;
	if (input_window(in).len < header.size)
		return STEP_CUT_OFF;
	struct slice record = slice_take(input_window(in), header.size);
	input_consume(in, header.size, 0);
	return take(walk, header, record);
}

static int report_end(const struct walk *walk, const struct data_extent *extent, enum step last)
{
	struct input *in = walk->in;
	if (extent->is_unfinished)
		return input_damaged(in, "perf was killed or is still running; using the samples up to byte %" PRIu64,
		                     walk->record_offset);
	if (last == STEP_CUT_OFF || (last == STEP_END && data_unpacker_is_within_record(&walk->unpacker)))
		return input_damaged(in, "the recording is cut off at byte %" PRIu64 "; using the samples before it",
		                     in->offset + (last == STEP_CUT_OFF ? input_window(in).len : 0));
	if (last == STEP_END && extent->lacks_features)
		return input_damaged(in,
		                     "the recording is cut off after byte %" PRIu64 "; it has all its samples, but may "
		                     "lack %s",
		                     extent->end,
		                     decoder_is_of_simpleperf(walk->decoder) ? "the names that simpleperf writes last"
		                                                             : "event names and build ids");
	return 0;
}

static int report_skipped(const struct walk *walk)
{
	if (walk->has_hardware_trace)
		diag_warn(walk->in->diag, "%s: its hardware trace is left out; %s can decode it", walk->in->name,
		          decoder_is_of_simpleperf(walk->decoder) ? "simpleperf inject" : "perf script --itrace=g");
	if (!walk->malformed_count)
		return 0;
	return input_damaged(walk->in,
	                     "byte %" PRIu64 ": a record does not match the description of its event (%" PRIu64
	                     " such record%s in all)",
	                     walk->first_malformed_offset, walk->malformed_count,
	                     walk->malformed_count == 1 ? "" : "s");
}

int data_records_read(struct input *in, const struct data_extent *extent, struct decoder *decoder)
{
	struct walk walk = { .in = in, .decoder = decoder, .end = extent->end };
	enum step step = skip(in, extent->begin - in->offset);
	while (step == STEP_ON)
		step = take_next(&walk);
	bool failed = step == STEP_FAILED || report_skipped(&walk) < 0 || report_end(&walk, extent, step) < 0;
	data_unpacker_release(&walk.unpacker);
	return failed ? -1 : 0;
}
