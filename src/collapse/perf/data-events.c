#include "collapse/perf/data-events.h"

#include <inttypes.h>

#include "base/buffer.h"
#include "perf/abi.h"
#include "perf/cursor.h"

#define MISC_BUILD_ID_HAS_LENGTH (1 << 15)
#define UPDATE_OF_NAME 2
#define SOFTWARE_BPF_OUTPUT 10

/* The start of a perf_event_attr. Older ones are shorter. */
struct attr {
	uint32_t type, size;
	uint64_t config, period, sample_type, read_format, flags;
	uint64_t unused[3];
	uint64_t branch_sample_type, user_register_mask;
	uint32_t unused_too[5];
	uint16_t chain_depth_max;
};

enum attr_type { TYPE_HARDWARE, TYPE_SOFTWARE, TYPE_TRACEPOINT };

enum attr_flag {
	FLAG_EXCLUDE_USER = 1 << 4,
	FLAG_EXCLUDE_KERNEL = 1 << 5,
	FLAG_FREQUENCY = 1 << 10,
	FLAG_SAMPLE_ID_ALL = 1 << 18,
};

static void make_name(const struct attr *attr, struct buffer *name)
{
	static const char *const hardware[] = {
		"cycles",        "instructions", "cache-references",        "cache-misses",           "branches",
		"branch-misses", "bus-cycles",   "stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles",
	};
	static const char *const software[] = {
		"cpu-clock",    "task-clock",   "page-faults",      "context-switches", "cpu-migrations",
		"minor-faults", "major-faults", "alignment-faults", "emulation-faults", "dummy",
	};
	uint32_t counter = (uint32_t)attr->config; /* the high half names a kind of core */

	if (attr->type == TYPE_TRACEPOINT) {
		buffer_printf(name, "tracepoint:%" PRIu64, attr->config);
		return;
	}
	if (attr->type == TYPE_HARDWARE && counter < ARRAY_LEN(hardware))
		buffer_add_string(name, hardware[counter]);
	else if (attr->type == TYPE_SOFTWARE && counter < ARRAY_LEN(software))
		buffer_add_string(name, software[counter]);
	else
		buffer_printf(name, "%" PRIu32 "/config=0x%" PRIx64 "/", attr->type, attr->config);
	if (attr->flags & (FLAG_EXCLUDE_KERNEL | FLAG_EXCLUDE_USER))
		buffer_add_string(name, attr->flags & FLAG_EXCLUDE_KERNEL ? ":u" : ":k");
}

/* For a file that is cut off before it names its architecture: the registers that perf asks for on each. */
static void guess_arch(struct decoder *decoder, uint64_t register_mask)
{
	if (register_mask == 0xff0fff)
		decoder_set_arch(decoder, ARCH_X86_64);
	else if ((register_mask & ~(UINT64_C(1) << 46)) == 0x1ffffffff) /* bit 46 is the vector length */
		decoder_set_arch(decoder, ARCH_AARCH64);
}

bool data_add_event(struct decoder *decoder, struct slice attr_bytes, struct slice ids)
{
	if (attr_bytes.len < DATA_ATTR_SIZE_MIN || ids.len % sizeof(uint64_t))
		return false;
	struct attr attr = { 0 };
	memcpy(&attr, attr_bytes.ptr, MIN_OF(sizeof(attr), attr_bytes.len));

	CLEANUP(buffer_release) struct buffer name = { 0 };
	make_name(&attr, &name);
	struct event_layout layout = {
		.name = buffer_string(&name),
		.sample_type = attr.sample_type,
		.read_format = attr.read_format,
		.branch_sample_type = attr.branch_sample_type,
		.user_register_mask = attr.user_register_mask,
		.fixed_period = attr.flags & FLAG_FREQUENCY ? 1 : attr.period,
		.chain_depth_max = attr.chain_depth_max ? attr.chain_depth_max : DECODER_USUAL_CHAIN_DEPTH,
		.ignores_period = attr.type == TYPE_TRACEPOINT, /* as in perf script */
		.is_of_bpf = attr.type == TYPE_SOFTWARE && attr.config == SOFTWARE_BPF_OUTPUT,
		.type = attr.type,
		.config = attr.config,
		.sample_id_all = attr.flags & FLAG_SAMPLE_ID_ALL,
	};
	size_t event = decoder_add_event(decoder, &layout);
	for (struct cursor cursor = { .rest = ids }; cursor.rest.len;)
		decoder_add_id(decoder, event, cursor_u64(&cursor));
	guess_arch(decoder, attr.user_register_mask);
	return true;
}

bool data_add_event_record(struct decoder *decoder, struct slice body)
{
	struct cursor cursor = { .rest = body };
	cursor_u32(&cursor); /* the type */
	uint32_t size = cursor_u32(&cursor);
	return size <= body.len && data_add_event(decoder, slice_take(body, size), slice_skip(body, size));
}

static void name_event(struct decoder *decoder, uint64_t id, struct slice name)
{
	size_t event;
	if (name.len && decoder_find_event(decoder, id, &event))
		decoder_name_event(decoder, event, name);
}

bool data_add_event_update(struct decoder *decoder, struct slice body)
{
	struct cursor cursor = { .rest = body };
	uint64_t kind = cursor_u64(&cursor), id = cursor_u64(&cursor);
	if (kind == UPDATE_OF_NAME)
		name_event(decoder, id, cursor_text(&cursor, cursor.rest.len));
	return !cursor.overran;
}

/* Before Linux 5.10, perf padded shorter ids with zeros and did not say so. */
static uint8_t unpadded_length(const uint8_t *id)
{
	static const uint8_t zeros[BUILD_ID_MAX], lengths[] = { 0, 8, 16 };
	for (size_t i = 0; i < ARRAY_LEN(lengths); i++)
		if (memcmp(id + lengths[i], zeros, BUILD_ID_MAX - lengths[i]) == 0)
			return lengths[i];
	return BUILD_ID_MAX;
}

bool data_add_build_id(struct decoder *decoder, uint16_t misc, struct slice body)
{
	struct cursor cursor = { .rest = body };
	struct build_id id;
	uint8_t len_and_spare[4];
	cursor_u32(&cursor); /* the process */
	cursor_copy(&cursor, id.bytes, sizeof(id.bytes));
	cursor_copy(&cursor, len_and_spare, sizeof(len_and_spare));
	id.len = misc & MISC_BUILD_ID_HAS_LENGTH ? MIN_OF(len_and_spare[0], BUILD_ID_MAX) : unpadded_length(id.bytes);
	memset(id.bytes + id.len, 0, sizeof(id.bytes) - id.len);
	struct slice path = cursor_text(&cursor, cursor.rest.len);

	unsigned mode = misc & MISC_MODE_MASK;
	if (mode == MISC_MODE_KERNEL && slice_starts_with(slice_basename(path), "vmlinux"))
		path = slice_from(DECODER_KERNEL_PATH);
	if (id.len && path.len && (mode == MISC_MODE_KERNEL || mode == MISC_MODE_USER))
		decoder_add_build_id(decoder, path, id);
	return !cursor.overran;
}

static void read_build_ids(struct decoder *decoder, struct cursor *cursor)
{
	while (cursor->rest.len && !cursor->overran) {
		struct record_header header;
		cursor_copy(cursor, &header, sizeof(header));
		struct slice body = cursor_bytes(cursor, (uint64_t)header.size - sizeof(header));
		cursor->overran |= !data_add_build_id(decoder, header.misc, body);
	}
}

static void read_arch(struct decoder *decoder, struct cursor *cursor)
{
	struct slice name = cursor_text(cursor, cursor_u32(cursor));
	if (slice_is(name, "x86_64"))
		decoder_set_arch(decoder, ARCH_X86_64);
	else if (slice_is(name, "aarch64") || slice_is(name, "arm64"))
		decoder_set_arch(decoder, ARCH_AARCH64);
	else if (name.len)
		decoder_set_arch(decoder, ARCH_OTHER);
}

/* Nothing else tells the first releases of simpleperf from perf. */
static void read_command(struct decoder *decoder, struct cursor cursor)
{
	cursor_u32(&cursor); /* the number of words */
	if (slice_starts_with(slice_basename(cursor_text(&cursor, cursor_u32(&cursor))), "simpleperf"))
		decoder_expect_simpleperf(decoder);
}

static void read_event_names(struct decoder *decoder, struct cursor *cursor)
{
	uint32_t count = cursor_u32(cursor), attr_size = cursor_u32(cursor);
	for (uint32_t i = 0; i < count && !cursor->overran; i++) {
		cursor_bytes(cursor, attr_size);
		uint32_t id_count = cursor_u32(cursor);
		struct slice name = cursor_text(cursor, cursor_u32(cursor));
		struct cursor ids = { .rest = cursor_array(cursor, id_count, sizeof(uint64_t)) };
		name_event(decoder, cursor_u64(&ids), name);
	}
}

bool data_feature_is_of_use(uint64_t feature)
{
	return feature == FEATURE_BUILD_IDS || feature == FEATURE_ARCH || feature == FEATURE_COMMAND ||
	       feature == FEATURE_EVENT_NAMES;
}

bool data_add_feature(struct decoder *decoder, uint64_t feature, struct slice bytes)
{
	struct cursor cursor = { .rest = bytes };
	if (feature == FEATURE_BUILD_IDS)
		read_build_ids(decoder, &cursor);
	else if (feature == FEATURE_ARCH)
		read_arch(decoder, &cursor);
	else if (feature == FEATURE_COMMAND)
		read_command(decoder, cursor);
	else if (feature == FEATURE_EVENT_NAMES)
		read_event_names(decoder, &cursor);
	return !cursor.overran;
}
