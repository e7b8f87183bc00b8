/* What surrounds a packet's payload: its sequence, interned data, defaults and clock. */
#include "collapse/android/perfetto.h"

enum {
	PACKET_FTRACE = 1,
	PACKET_PROCESS_TREE = 2,
	PACKET_CLOCK_SNAPSHOT = 6,
	PACKET_SYSTEM_STATS = 7,
	PACKET_TIMESTAMP = 8,
	PACKET_SEQUENCE = 10,
	PACKET_TRACK_EVENT = 11,
	PACKET_INTERNED = 12,
	PACKET_FLAGS = 13,
	PACKET_STATE_CLEARED = 41,
	PACKET_ZLIB = 50,
	PACKET_GPU_COUNTERS = 52,
	PACKET_RENDER_STAGE = 53,
	PACKET_CLOCK = 58,
	PACKET_DEFAULTS = 59,
	PACKET_TRACK = 60,
	PACKET_GPU_MEMORY = 71,
	PACKET_GPU_FREQUENCY = 129,
	PACKET_ZSTD = 133,
};
enum { DEFAULTS_TRACK_EVENT = 11, DEFAULTS_CLOCK = 58, TRACK_DEFAULTS_UUID = 11 };
enum { SNAPSHOT_CLOCK = 1 };
enum { READING_ID = 1, READING_TIMESTAMP, READING_IS_INCREMENTAL, READING_UNIT, READING_FIELDS };
enum { ENTRY_IID = 1, ENTRY_NAME, ENTRY_FIELDS };

#define FLAG_STATE_CLEARED 1
#define FIRST_PRIVATE_CLOCK 64
#define LAST_PRIVATE_CLOCK 127

static const uint32_t interned_fields[PERFETTO_TABLES] = {
	[PERFETTO_NAMES] = 2,
	[PERFETTO_CONTEXTS] = 23,
	[PERFETTO_GPU_NAMES] = 24,
	[PERFETTO_COUNTER_SETS] = 47,
};

struct packet {
	struct protobuf_field timestamp, packed;
	uint64_t sequence, clock;
	bool clears_state, has_state;
	struct slice snapshot, payload;
	void (*read_payload)(struct perfetto *trace, struct slice message);
};

static const struct {
	uint32_t number;
	void (*read)(struct perfetto *trace, struct slice message);
} payloads[] = {
	{ PACKET_FTRACE, perfetto_read_ftrace },
	{ PACKET_TRACK_EVENT, perfetto_read_track_event },
	{ PACKET_GPU_COUNTERS, perfetto_read_gpu_counters },
	{ PACKET_RENDER_STAGE, perfetto_read_render_stage },
	{ PACKET_PROCESS_TREE, perfetto_read_process_tree },
	{ PACKET_SYSTEM_STATS, perfetto_read_system_stats },
	{ PACKET_TRACK, perfetto_read_track },
	{ PACKET_GPU_MEMORY, perfetto_read_gpu_memory },
	{ PACKET_GPU_FREQUENCY, perfetto_read_gpu_frequency },
};

static void note_field(struct packet *packet, struct protobuf_field field)
{
	switch (field.number) {
	case PACKET_TIMESTAMP:
		packet->timestamp = field;
		break;
	case PACKET_SEQUENCE:
		packet->sequence = field.value;
		break;
	case PACKET_CLOCK:
		packet->clock = field.value;
		break;
	case PACKET_FLAGS:
	case PACKET_STATE_CLEARED:
		packet->clears_state |= field.value & FLAG_STATE_CLEARED;
		break;
	case PACKET_INTERNED:
	case PACKET_DEFAULTS:
		packet->has_state = true;
		break;
	case PACKET_CLOCK_SNAPSHOT:
		packet->snapshot = field.bytes;
		break;
	case PACKET_ZLIB:
	case PACKET_ZSTD:
		packet->packed = field;
		break;
	default:
		for (size_t i = 0; i < ARRAY_LEN(payloads); i++)
			if (payloads[i].number == field.number) {
				packet->payload = field.bytes;
				packet->read_payload = payloads[i].read;
			}
	}
}

static struct perfetto_sequence *sequence_of(struct perfetto *trace, uint64_t id)
{
	uint32_t *index = intmap_put(&trace->sequence_by_id, id);
	if (!*index) {
		VECTOR_PUSH(trace->sequences, (struct perfetto_sequence){ 0 });
		*index = (uint32_t)trace->sequences.count;
	}
	return &trace->sequences.items[*index - 1];
}

static void clear_state(struct perfetto_sequence *sequence)
{
	for (size_t table = 0; table < PERFETTO_TABLES; table++)
		intmap_release(&sequence->interned[table]);
	*sequence = (struct perfetto_sequence){ .clocks = sequence->clocks };
}

static void read_interned(struct perfetto *trace, struct slice message)
{
	for (struct protobuf_field field, entry[ENTRY_FIELDS]; perfetto_next(trace, &message, &field);)
		for (size_t table = 0; table < PERFETTO_TABLES; table++) {
			if (field.number != interned_fields[table])
				continue;
			PERFETTO_INDEX(trace, field.bytes, entry);
			uint32_t kept = perfetto_keep(trace, field.bytes);
			*intmap_put(&trace->sequence->interned[table], entry[ENTRY_IID].value) = kept;
			if (table == PERFETTO_COUNTER_SETS)
				perfetto_declare_counters(trace, kept);
		}
}

struct slice perfetto_interned_name(struct perfetto *trace, enum perfetto_table table, uint64_t iid)
{
	struct protobuf_field entry[ENTRY_FIELDS];
	PERFETTO_INDEX(trace, perfetto_kept(trace, intmap_get(&trace->sequence->interned[table], iid)), entry);
	return entry[ENTRY_NAME].bytes;
}

static void read_defaults(struct perfetto *trace, struct slice message)
{
	trace->sequence->default_clock = trace->sequence->default_track = 0;
	for (struct protobuf_field field, uuid; perfetto_next(trace, &message, &field);)
		if (field.number == DEFAULTS_CLOCK)
			trace->sequence->default_clock = field.value;
		else if (field.number == DEFAULTS_TRACK_EVENT &&
		         perfetto_find(trace, &field.bytes, TRACK_DEFAULTS_UUID, &uuid))
			trace->sequence->default_track = uuid.value;
}

static void read_state(struct perfetto *trace, struct slice packet)
{
	for (struct protobuf_field field; perfetto_next(trace, &packet, &field);)
		if (field.number == PACKET_INTERNED)
			read_interned(trace, field.bytes);
		else if (field.number == PACKET_DEFAULTS)
			read_defaults(trace, field.bytes);
}

static struct perfetto_clocks *owner_of_clock(struct perfetto *trace, uint64_t id)
{
	return id >= FIRST_PRIVATE_CLOCK && id <= LAST_PRIVATE_CLOCK ? &trace->sequence->clocks : &trace->clocks;
}

static struct perfetto_clock *find_clock(const struct perfetto_clocks *clocks, uint64_t id)
{
	uint32_t index = intmap_get(&clocks->by_id, id);
	return index ? &clocks->list.items[index - 1] : NULL;
}

static void set_clock(struct perfetto_clocks *clocks, uint64_t id, struct perfetto_clock clock)
{
	uint32_t *index = intmap_put(&clocks->by_id, id);
	if (!*index) {
		VECTOR_PUSH(clocks->list, clock);
		*index = (uint32_t)clocks->list.count;
	}
	clocks->list.items[*index - 1] = clock;
}

uint64_t perfetto_clock_offset(const struct perfetto *trace, uint64_t id)
{
	const struct perfetto_clock *clock = find_clock(&trace->clocks, id);
	return clock ? clock->offset_ns : 0;
}

static bool next_reading(struct perfetto *trace, struct slice *snapshot, uint64_t *id, struct perfetto_clock *clock)
{
	struct protobuf_field field, reading[READING_FIELDS];
	if (!perfetto_find(trace, snapshot, SNAPSHOT_CLOCK, &field))
		return false;
	PERFETTO_INDEX(trace, field.bytes, reading);
	*id = reading[READING_ID].value;
	*clock = (struct perfetto_clock){ .unit_ns = MAX_OF(reading[READING_UNIT].value, 1),
		                          .last = reading[READING_TIMESTAMP].value,
		                          .is_incremental = reading[READING_IS_INCREMENTAL].value };
	return true;
}

/* The boot time of a snapshot: as it says, or else by way of a shared clock that an earlier one tied to it. */
static bool find_boot_time(struct perfetto *trace, struct slice snapshot, uint64_t *boot_ns)
{
	bool is_found = false;
	uint64_t id;
	for (struct perfetto_clock clock; next_reading(trace, &snapshot, &id, &clock);) {
		if (id == PERFETTO_CLOCK_BOOT) {
			*boot_ns = clock.last * clock.unit_ns;
			return true;
		}
		if (id < FIRST_PRIVATE_CLOCK && (!is_found || find_clock(&trace->clocks, id))) {
			*boot_ns = clock.last * clock.unit_ns + perfetto_clock_offset(trace, id);
			is_found = true;
		}
	}
	return is_found;
}

static void read_snapshot(struct perfetto *trace, struct slice snapshot)
{
	uint64_t id, boot_ns = 0;
	bool is_tied = find_boot_time(trace, snapshot, &boot_ns);
	for (struct perfetto_clock clock; next_reading(trace, &snapshot, &id, &clock);) {
		clock.offset_ns = is_tied ? boot_ns - clock.last * clock.unit_ns : 0;
		set_clock(owner_of_clock(trace, id), id, clock);
	}
}

static uint64_t time_of(struct perfetto *trace, const struct packet *packet)
{
	uint64_t id = packet->clock ? packet->clock : trace->sequence->default_clock;
	struct perfetto_clock *clock = find_clock(owner_of_clock(trace, id), id);
	if (!clock || !packet->timestamp.number)
		return packet->timestamp.value;
	clock->last = packet->timestamp.value + (clock->is_incremental ? clock->last : 0);
	return clock->last * clock->unit_ns + clock->offset_ns;
}

struct protobuf_field perfetto_read_packet(struct perfetto *trace, struct slice bytes)
{
	struct packet packet = { 0 };
	struct slice rest = bytes;
	for (struct protobuf_field field; perfetto_next(trace, &rest, &field);)
		note_field(&packet, field);

	trace->sequence = sequence_of(trace, packet.sequence);
	if (packet.clears_state)
		clear_state(trace->sequence);
	if (packet.has_state)
		read_state(trace, bytes);
	if (packet.snapshot.len)
		read_snapshot(trace, packet.snapshot);
	else
		trace->time_ns = time_of(trace, &packet);
	if (packet.read_payload)
		packet.read_payload(trace, packet.payload);
	return packet.packed;
}

static void release_clocks(struct perfetto_clocks *clocks)
{
	mem_free(clocks->list.items);
	intmap_release(&clocks->by_id);
}

void perfetto_release(struct perfetto *trace)
{
	for (size_t i = 0; i < trace->sequences.count; i++) {
		clear_state(&trace->sequences.items[i]);
		release_clocks(&trace->sequences.items[i].clocks);
	}
	for (size_t i = 0; i < trace->tracks.count; i++)
		mem_free(trace->tracks.items[i].open.items);
	struct intmap *maps[] = { &trace->sequence_by_id, &trace->event_type_by_field, &trace->event_by_typed_field,
		                  &trace->tid_by_cpu,     &trace->thread_by_tid,       &trace->counter_specs,
		                  &trace->queue_names,    &trace->stage_names,         &trace->context_specs,
		                  &trace->track_by_uuid };
	for (size_t i = 0; i < ARRAY_LEN(maps); i++)
		intmap_release(maps[i]);
	mem_free(trace->sequences.items);
	mem_free(trace->event_types.items);
	mem_free(trace->compact_names.items);
	mem_free(trace->threads.items);
	mem_free(trace->tracks.items);
	release_clocks(&trace->clocks);
	strtab_release(&trace->kept);
	buffer_release(&trace->scratch);
}
