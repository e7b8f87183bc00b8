#include "perf/record.h"

#include "perf/cursor.h"

#define WORD sizeof(uint64_t)
#define BRANCH_SIZE (3 * WORD)
#define TRAILER_FIELDS (SAMPLE_TID | SAMPLE_TIME | SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU | SAMPLE_IDENTIFIER)

/* The size of fields that take one word each. */
static size_t size_of_fields(uint64_t fields)
{
	return (size_t)__builtin_popcountll(fields) * WORD;
}

uint64_t record_event_id(const struct event_layout *layout, uint32_t type, struct slice body)
{
	uint64_t fields = layout->sample_type;
	bool has_identifier = fields & SAMPLE_IDENTIFIER;
	if (!has_identifier && !(fields & SAMPLE_ID))
		return 0;

	struct cursor cursor = { .rest = body };
	if (type == RECORD_SAMPLE) {
		uint64_t before = has_identifier ? 0 : fields & (SAMPLE_IP | SAMPLE_TID | SAMPLE_TIME | SAMPLE_ADDR);
		cursor_bytes(&cursor, size_of_fields(before));
		return cursor_u64(&cursor);
	}
	size_t from_end = WORD + size_of_fields(has_identifier ? 0 : fields & (SAMPLE_STREAM_ID | SAMPLE_CPU));
	if (!layout->sample_id_all || body.len < from_end)
		return 0;
	cursor_bytes(&cursor, body.len - from_end);
	return cursor_u64(&cursor);
}

static void read_thread(struct cursor *cursor, struct perf_record *record)
{
	record->pid = (pid_t)cursor_u32(cursor);
	record->tid = (pid_t)cursor_u32(cursor);
}

static void read_thread_and_time(struct cursor *cursor, uint64_t fields, struct perf_record *record)
{
	if (fields & SAMPLE_TID)
		read_thread(cursor, record);
	record->has_time = fields & SAMPLE_TIME;
	if (record->has_time)
		record->time_ns = cursor_u64(cursor);
}

static void skip_counter_values(struct cursor *cursor, uint64_t format)
{
	uint64_t count = format & READ_GROUP ? cursor_u64(cursor) : 1;
	cursor_bytes(cursor, size_of_fields(format & (READ_TIME_ENABLED | READ_TIME_RUNNING)));
	cursor_array(cursor, count, WORD + size_of_fields(format & (READ_ID | READ_LOST)));
}

static void skip_branches(struct cursor *cursor, uint64_t branch_type)
{
	uint64_t count = cursor_u64(cursor);
	cursor_bytes(cursor, size_of_fields(branch_type & BRANCH_HW_INDEX));
	cursor_array(cursor, count, BRANCH_SIZE + size_of_fields(branch_type & BRANCH_COUNTERS));
}

static struct slice read_stack(struct cursor *cursor)
{
	struct cursor room = { .rest = cursor_bytes(cursor, cursor_u64(cursor)) };
	struct slice filled = cursor_bytes(&room, room.rest.len ? cursor_u64(cursor) : 0);
	cursor->overran |= room.overran;
	return filled;
}

static void read_sample(struct cursor *cursor, const struct event_layout *layout, struct perf_record *record)
{
	uint64_t fields = layout->sample_type;
	cursor_bytes(cursor, size_of_fields(fields & SAMPLE_IDENTIFIER));
	if (fields & SAMPLE_IP)
		record->sample.ip = cursor_u64(cursor);
	read_thread_and_time(cursor, fields, record);
	cursor_bytes(cursor, size_of_fields(fields & (SAMPLE_ADDR | SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU)));
	record->sample.period = fields & SAMPLE_PERIOD ? cursor_u64(cursor) : layout->fixed_period;
	if (fields & SAMPLE_READ)
		skip_counter_values(cursor, layout->read_format);
	if (fields & SAMPLE_CALLCHAIN)
		record->parts[PART_CHAIN] = cursor_array(cursor, cursor_u64(cursor), WORD);
	if (fields & SAMPLE_RAW) {
		struct slice raw = cursor_bytes(cursor, cursor_u32(cursor));
		record->parts[PART_TEXT] = slice_take(raw, layout->is_of_bpf ? raw.len : 0);
	}
	if (fields & SAMPLE_BRANCH_STACK)
		skip_branches(cursor, layout->branch_sample_type);
	record->sample.register_abi = fields & SAMPLE_REGS_USER ? cursor_u64(cursor) : REGISTER_ABI_NONE;
	if (record->sample.register_abi != REGISTER_ABI_NONE)
		record->parts[PART_REGISTERS] = cursor_bytes(cursor, size_of_fields(layout->user_register_mask));
	if (fields & SAMPLE_STACK_USER)
		record->parts[PART_STACK] = read_stack(cursor);
}

/* Takes the sample fields that end every other kind of record off its body. */
static void read_trailer(struct cursor *cursor, const struct event_layout *layout, struct perf_record *record)
{
	size_t size = size_of_fields(layout->sample_type & TRAILER_FIELDS);
	if (size > cursor->rest.len) {
		cursor->overran = true;
		return;
	}
	cursor->rest.len -= size;
	read_thread_and_time(&(struct cursor){ .rest = { slice_end(cursor->rest), size } }, layout->sample_type,
	                     record);
}

static void read_file_identity(struct cursor *cursor, struct perf_record *record)
{
	if (record->misc & MISC_MMAP_BUILD_ID) {
		uint8_t len_and_spare[4];
		cursor_copy(cursor, len_and_spare, sizeof(len_and_spare));
		cursor_copy(cursor, record->map.build_id.bytes, BUILD_ID_MAX);
		record->map.build_id.len = MIN_OF(len_and_spare[0], BUILD_ID_MAX);
	} else {
		cursor_u64(cursor); /* the device */
		record->map.inode = cursor_u64(cursor);
		record->map.inode_generation = cursor_u64(cursor);
	}
	record->map.protection = cursor_u32(cursor);
	cursor_u32(cursor); /* flags */
}

static void read_map(struct cursor *cursor, struct perf_record *record)
{
	read_thread(cursor, record);
	record->map.start = cursor_u64(cursor);
	record->map.length = cursor_u64(cursor);
	record->map.file_offset = cursor_u64(cursor);
	if (record->type == RECORD_MMAP2)
		read_file_identity(cursor, record);
	record->parts[PART_TEXT] = cursor_text(cursor, cursor->rest.len);
}

static void read_body(struct cursor *cursor, struct perf_record *record)
{
	switch (record->type) {
	case RECORD_MMAP:
	case RECORD_MMAP2:
		read_map(cursor, record);
		break;
	case RECORD_COMM:
		read_thread(cursor, record);
		record->parts[PART_TEXT] = cursor_text(cursor, cursor->rest.len);
		break;
	case RECORD_FORK:
	case RECORD_EXIT:
		record->pid = (pid_t)cursor_u32(cursor);
		record->parent.pid = (pid_t)cursor_u32(cursor);
		record->tid = (pid_t)cursor_u32(cursor);
		record->parent.tid = (pid_t)cursor_u32(cursor);
		break;
	case RECORD_LOST:
		cursor_u64(cursor); /* the event's id */
		record->lost = cursor_u64(cursor);
		break;
	case RECORD_DEFERRED_CHAIN:
		record->cookie = cursor_u64(cursor);
		record->parts[PART_CHAIN] = cursor_array(cursor, cursor_u64(cursor), WORD);
		break;
	case RECORD_LOST_SAMPLES:
		record->lost = cursor_u64(cursor);
		break;
	default:
		break;
	}
}

bool record_is_of_use(uint32_t type)
{
	const uint32_t types = 1 << RECORD_MMAP | 1 << RECORD_LOST | 1 << RECORD_COMM | 1 << RECORD_EXIT |
	                       1 << RECORD_THROTTLE | 1 << RECORD_FORK | 1 << RECORD_SAMPLE | 1 << RECORD_MMAP2 |
	                       1 << RECORD_LOST_SAMPLES | 1 << RECORD_SWITCH | 1 << RECORD_SWITCH_CPU_WIDE |
	                       1 << RECORD_DEFERRED_CHAIN;
	return type < 32 && (types >> type & 1);
}

bool record_parse(const struct event_layout *layout, struct record_header header, struct slice body,
                  struct perf_record *record)
{
	memset(record, 0, sizeof(*record));
	record->type = header.type;
	record->misc = header.misc;
	record->pid = record->tid = -1;

	struct cursor cursor = { .rest = body };
	if (header.type == RECORD_SAMPLE) {
		read_sample(&cursor, layout, record);
	} else {
		if (layout->sample_id_all)
			read_trailer(&cursor, layout, record);
		read_body(&cursor, record);
	}
	return !cursor.overran;
}

bool record_read_off_cpu(const struct perf_record *sample, struct perf_record *wait)
{
	struct cursor cursor = { .rest = sample->parts[PART_TEXT] };
	*wait = (struct perf_record){ RECORD_SAMPLE, MISC_MODE_USER, sample->has_time, sample->event,
		                      .time_ns = sample->time_ns };
	read_thread(&cursor, wait);
	wait->sample.period = cursor_u64(&cursor);
	struct cursor chain = { .rest = wait->parts[PART_CHAIN] = cursor_array(&cursor, cursor_u64(&cursor), WORD) };
	cursor_u64(&cursor); /* the cgroup */
	return !cursor.overran && cursor_u64(&chain) == CHAIN_USER;
}

size_t record_parts_size(const struct perf_record *record)
{
	size_t size = 0;
	for (int part = 0; part < PART_COUNT; part++)
		size += record->parts[part].len;
	return size;
}

struct perf_record record_copy(const struct perf_record *record, char *room)
{
	struct perf_record copy = *record;
	for (int part = 0; part < PART_COUNT; part++) {
		if (record->parts[part].len)
			memcpy(room, record->parts[part].ptr, record->parts[part].len);
		copy.parts[part].ptr = room;
		room += copy.parts[part].len;
	}
	return copy;
}
