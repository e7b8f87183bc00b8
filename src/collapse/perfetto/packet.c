#include "collapse/perfetto/packet.h"
#include "collapse/perfetto/clocks.h"
#include "collapse/perfetto/ftrace.h"
#include "collapse/perfetto/gpu.h"
#include "collapse/perfetto/losses.h"
#include "collapse/perfetto/profiles.h"
#include "collapse/perfetto/stacks.h"
#include "collapse/perfetto/threads.h"
#include "collapse/perfetto/timeline.h"
#include "collapse/perfetto/tracks.h"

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
	PACKET_FTRACE_STATS = 34,
	PACKET_TRACE_STATS = 35,
	PACKET_HEAP_PROFILE = 37,
	PACKET_STATE_CLEARED = 41,
	PACKET_FOLLOWS_GAP = 42,
	PACKET_GPU_COUNTERS = 52,
	PACKET_RENDER_STAGE = 53,
	PACKET_HEAP_GRAPH = 56,
	PACKET_CLOCK = 58,
	PACKET_DEFAULTS = 59,
	PACKET_TRACK = 60,
	PACKET_MODULE_SYMBOLS = 61,
	PACKET_DEOBFUSCATION = 64,
	PACKET_PERF_SAMPLE = 66,
	PACKET_GPU_MEMORY = 71,
	PACKET_FRAME_TIMELINE = 76,
	PACKET_GPU_FREQUENCY = 129,
	PACKET_STACK_SAMPLE = 135,
};
enum { DEFAULTS_TRACK_EVENT = 11, DEFAULTS_PERF_SAMPLE, DEFAULTS_CLOCK = 58, PERF_DEFAULTS_TIMEBASE = 1 };
enum { ENTRY_IID = 1, ENTRY_NAME, ENTRY_FIELDS };

#define FLAG_STATE_CLEARED 1
#define FLAG_NEEDS_STATE 2

static const uint32_t interned_fields[PERFETTO_TABLES] = {
	[PERFETTO_NAMES] = 2,     [PERFETTO_CONTEXTS] = 23,  [PERFETTO_GPU_NAMES] = 24, [PERFETTO_COUNTER_SETS] = 47,
	[PERFETTO_FUNCTIONS] = 5, [PERFETTO_PATHS] = 17,     [PERFETTO_FILES] = 18,     [PERFETTO_MAPPINGS] = 19,
	[PERFETTO_FRAMES] = 6,    [PERFETTO_CALLSTACKS] = 7,
};

struct packet {
	struct protobuf_field timestamp, packed;
	uint64_t sequence, clock;
	bool clears_state, has_state, needs_state, follows_gap;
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
	{ PACKET_FRAME_TIMELINE, perfetto_read_frame_timeline },
	{ PACKET_PERF_SAMPLE, perfetto_read_perf_sample },
	{ PACKET_HEAP_PROFILE, perfetto_read_heap_profile },
	{ PACKET_MODULE_SYMBOLS, perfetto_read_module_symbols },
	{ PACKET_TRACE_STATS, perfetto_read_trace_stats },
	{ PACKET_FTRACE_STATS, perfetto_read_ftrace_stats },
	{ PACKET_HEAP_GRAPH, perfetto_count_unread },
	{ PACKET_DEOBFUSCATION, perfetto_count_unread },
	{ PACKET_STACK_SAMPLE, perfetto_count_unread },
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
		packet->needs_state |= field.number == PACKET_FLAGS && field.value & FLAG_NEEDS_STATE;
		break;
	case PACKET_FOLLOWS_GAP:
		packet->follows_gap = field.value;
		break;
	case PACKET_INTERNED:
	case PACKET_DEFAULTS:
		packet->has_state = true;
		break;
	case PACKET_CLOCK_SNAPSHOT:
		packet->snapshot = field.bytes;
		break;
	case PERFETTO_PACKET_ZLIB:
	case PERFETTO_PACKET_ZSTD:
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
	uint32_t index = PERFETTO_PLACE(trace->sequences, &trace->sequence_by_id, id);
	return &trace->sequences.items[index];
}

static void clear_state(struct perfetto_sequence *sequence)
{
	for (size_t table = 0; table < PERFETTO_TABLES; table++)
		intmap_release(&sequence->interned[table]);
	intmap_release(&sequence->stacks);
	intmap_release(&sequence->totals);
	sequence->default_clock = sequence->default_track = sequence->track_defaults = sequence->timebase = 0;
}

static uint32_t value_of_entry(struct perfetto *trace, enum perfetto_table table, struct slice message,
                               struct slice name)
{
	if (table == PERFETTO_COUNTER_SETS)
		return perfetto_declare_counters(trace, message);
	if (table == PERFETTO_CONTEXTS)
		return perfetto_declare_context(trace, message);
	return android_intern(trace->session, table >= PERFETTO_MAPPINGS ? message : name);
}

static void read_interned(struct perfetto *trace, struct slice message)
{
	for (struct protobuf_field field, entry[ENTRY_FIELDS]; perfetto_next(trace, &message, &field);)
		for (enum perfetto_table table = 0; table < PERFETTO_TABLES; table++) {
			if (field.number != interned_fields[table])
				continue;
			PERFETTO_INDEX(trace, field.bytes, entry);
			uint32_t value = value_of_entry(trace, table, field.bytes, entry[ENTRY_NAME].bytes);
			perfetto_intern(trace, table, entry[ENTRY_IID].value, value);
		}
}

static void read_defaults(struct perfetto *trace, struct slice message)
{
	trace->sequence->default_clock = trace->sequence->default_track = trace->sequence->track_defaults = 0;
	for (struct protobuf_field field, inner; perfetto_next(trace, &message, &field);)
		if (field.number == DEFAULTS_CLOCK)
			trace->sequence->default_clock = field.value;
		else if (field.number == DEFAULTS_TRACK_EVENT)
			perfetto_read_track_defaults(trace, field.bytes);
		else if (field.number == DEFAULTS_PERF_SAMPLE &&
		         perfetto_find(trace, &field.bytes, PERF_DEFAULTS_TIMEBASE, &inner))
			trace->sequence->timebase = android_intern(trace->session, inner.bytes);
}

static void read_state(struct perfetto *trace, struct slice packet)
{
	for (struct protobuf_field field; perfetto_next(trace, &packet, &field);)
		if (field.number == PACKET_INTERNED)
			read_interned(trace, field.bytes);
		else if (field.number == PACKET_DEFAULTS)
			read_defaults(trace, field.bytes);
}

struct protobuf_field perfetto_read_packet(struct perfetto *trace, struct slice bytes)
{
	struct packet packet = { 0 };
	struct slice rest = bytes;
	for (struct protobuf_field field; perfetto_next(trace, &rest, &field);)
		note_field(&packet, field);

	struct perfetto_sequence *sequence = trace->sequence = sequence_of(trace, packet.sequence);
	/* Every sequence's first packet claims to follow a gap. */
	trace->losses.gaps += packet.follows_gap && sequence->has_packets;
	sequence->has_packets = true;
	if (packet.clears_state) {
		clear_state(sequence);
		sequence->has_state = true;
	} else if (packet.follows_gap) {
		sequence->has_state = false;
	}
	if (packet.needs_state && !sequence->has_state) {
		trace->losses.stateless_packets++;
		return packet.packed;
	}
	if (packet.has_state)
		read_state(trace, bytes);
	if (packet.snapshot.len)
		perfetto_read_snapshot(trace, packet.snapshot);
	else
		trace->time_ns =
			packet.timestamp.number ? perfetto_boot_time(trace, packet.clock, packet.timestamp.value) : 0;
	trace->has_time = packet.timestamp.number;
	if (packet.read_payload)
		packet.read_payload(trace, packet.payload);
	return packet.packed;
}

void perfetto_release(struct perfetto *trace)
{
	for (size_t i = 0; i < trace->sequences.count; i++) {
		clear_state(&trace->sequences.items[i]);
		perfetto_clocks_release(&trace->sequences.items[i].clocks);
		mem_free(trace->sequences.items[i].dumps.items);
	}
	struct intmap *maps[] = { &trace->sequence_by_id,
		                  &trace->event_type_by_field,
		                  &trace->event_by_typed_field,
		                  &trace->tid_by_cpu,
		                  &trace->thread_by_tid,
		                  &trace->counter_by_id,
		                  &trace->gpu_by_set,
		                  &trace->queue_names,
		                  &trace->stage_names,
		                  &trace->pid_by_context,
		                  &trace->track_by_uuid,
		                  &trace->cpus_seen,
		                  &trace->frame_by_cookie,
		                  &trace->named_stacks,
		                  &trace->symbols_by_address,
		                  &trace->number_by_timebase,
		                  &trace->heaps };
	for (size_t i = 0; i < ARRAY_LEN(maps); i++)
		intmap_release(maps[i]);
	mem_free(trace->sequences.items);
	mem_free(trace->event_types.items);
	mem_free(trace->compact_names.items);
	mem_free(trace->threads.items);
	mem_free(trace->tracks.items);
	mem_free(trace->totals.items);
	mem_free(trace->counters.items);
	mem_free(trace->frames.items);
	mem_free(trace->samples.items);
	mem_free(trace->sites.items);
	strtab_release(&trace->stacks);
	strtab_release(&trace->site_keys);
	perfetto_clocks_release(&trace->clocks);
	buffer_release(&trace->scratch);
}
