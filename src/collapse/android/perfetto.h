/* What the parts of the Perfetto reader share. Each part names the field numbers of its messages in enums, whose last
 * member is the size of an array for PERFETTO_INDEX. */
#ifndef FG_COLLAPSE_ANDROID_PERFETTO_H
#define FG_COLLAPSE_ANDROID_PERFETTO_H

#include "base/intmap.h"
#include "base/protobuf.h"
#include "collapse/android/session.h"

#define PERFETTO_CLOCK_MONOTONIC_RAW 5
#define PERFETTO_CLOCK_BOOT 6
#define PERFETTO_EVENT_FIELDS_MAX 32

enum { PERFETTO_PACKET_ZLIB = 50, PERFETTO_PACKET_ZSTD = 133 };

struct perfetto_clock {
	uint64_t offset_ns; /* to boot time, modulo 2^64 */
	uint64_t unit_ns, last;
	bool is_incremental;
};

struct perfetto_clocks {
	VECTOR(struct perfetto_clock) list;
	struct intmap by_id; /* like every map to a list here: to the index, plus one */
};

enum perfetto_table { PERFETTO_NAMES, PERFETTO_CONTEXTS, PERFETTO_GPU_NAMES, PERFETTO_COUNTER_SETS, PERFETTO_TABLES };

/* What one writer's packets leave for its later ones. */
struct perfetto_sequence {
	struct intmap interned[PERFETTO_TABLES]; /* to an android_name; for a context, to its pid plus one */
	struct perfetto_clocks clocks;
	uint64_t default_clock, default_track;
};

/* A kernel event that the trace describes itself. */
struct perfetto_event_type {
	android_name descriptor;
	android_event event;
	struct slice keys[PERFETTO_EVENT_FIELDS_MAX]; /* by field number */
};

struct perfetto_thread {
	int32_t tid;
	struct slice name; /* kept by the session */
	uint64_t named_ns; /* the latest name wins */
};

struct perfetto_counter {
	android_name name;
	const char *unit;
};

struct perfetto_track {
	android_name name;
	int32_t pid, tid;
	uint64_t parent;
	bool is_incremental;
	double total;
	uint64_t open_count; /* of slices, unless it is a thread's */
};

/* The state of one input. */
struct perfetto {
	struct android_session *session;
	struct buffer scratch;
	bool packet_is_malformed;

	VECTOR(struct perfetto_sequence) sequences;
	struct intmap sequence_by_id;
	struct perfetto_clocks clocks;
	/* Of the current packet. */
	struct perfetto_sequence *sequence;
	uint64_t time_ns;

	VECTOR(struct perfetto_event_type) event_types;
	struct intmap event_type_by_field;
	struct intmap event_by_typed_field; /* to the android_event */
	android_event wakeup_event;
	VECTOR(struct slice) compact_names;
	struct intmap tid_by_cpu; /* of the running thread, plus one */
	VECTOR(struct perfetto_thread) threads;
	struct intmap thread_by_tid;
	uint32_t recent_threads[1024]; /* a guess at the index, by the low bits of the tid */

	VECTOR(struct perfetto_counter) counters;
	struct intmap counter_by_id;            /* within its set */
	struct intmap gpu_by_set;               /* plus one */
	struct intmap queue_names, stage_names; /* of the older render stages: from the index to an android_name */
	struct intmap pid_by_context;           /* and from their context to the pid, plus one */

	VECTOR(struct perfetto_track) tracks;
	struct intmap track_by_uuid;
};

/* protobuf_next and protobuf_index, which also note a malformed message. */
static inline bool perfetto_next(struct perfetto *trace, struct slice *rest, struct protobuf_field *field)
{
	if (rest->len && protobuf_next(rest, field))
		return true;
	trace->packet_is_malformed |= rest->len > 0;
	return false;
}

#define PERFETTO_INDEX(trace, message, fields)                                                                         \
	((trace)->packet_is_malformed |= protobuf_index(message, fields, ARRAY_LEN(fields)).len > 0)

/* Take fields up to the next of this number. */
static inline bool perfetto_find(struct perfetto *trace, struct slice *rest, uint32_t number,
                                 struct protobuf_field *field)
{
	while (perfetto_next(trace, rest, field))
		if (field->number == number)
			return true;
	return false;
}

/* What the current sequence has interned; 0 if nothing. */
static inline uint32_t perfetto_interned(const struct perfetto *trace, enum perfetto_table table, uint64_t iid)
{
	return intmap_get(&trace->sequence->interned[table], iid);
}

/* The index in `vector` of the item that `map` has for `key`. A zeroed item is added for a new key. */
#define PERFETTO_PLACE(vector, map, key)                                                                               \
	__extension__({                                                                                                \
		uint32_t *place = intmap_put(map, key);                                                                \
		if (!*place) {                                                                                         \
			VECTOR_PUSH(vector, (__typeof__(*(vector).items)){ 0 });                                       \
			*place = (uint32_t)(vector).count;                                                             \
		}                                                                                                      \
		*place - 1;                                                                                            \
	})

/* A value that has one field for an integer and another for a double. */
static inline double perfetto_number(struct protobuf_field integer, struct protobuf_field real)
{
	return real.number ? protobuf_double(real) : (double)(int64_t)integer.value;
}

/* 0 for an empty name. */
static inline android_name perfetto_name(struct perfetto *trace, struct slice name)
{
	return name.len ? android_intern(trace->session, name) : 0;
}

/* perfetto-packet.c. Returns the packet's field of compressed packets, if it has one. */
struct protobuf_field perfetto_read_packet(struct perfetto *trace, struct slice bytes);
void perfetto_release(struct perfetto *trace);

/* perfetto-clocks.c. Times are turned into boot time. */
void perfetto_read_snapshot(struct perfetto *trace, struct slice snapshot);
/* `id` is one of the clocks that all sequences share. */
uint64_t perfetto_clock_offset(const struct perfetto *trace, uint64_t id);
/* A packet's time stamp on the clock `id`, or with 0 on that of its sequence. */
uint64_t perfetto_boot_time(struct perfetto *trace, uint64_t id, uint64_t timestamp);
void perfetto_clocks_release(struct perfetto_clocks *clocks);

/* perfetto-unpack.c. Replace `packets` with what the field holds, and take its size from `*room`. Returns NULL, or the
 * cause of the failure. */
#define PERFETTO_UNPACKED_MAX ((size_t)64 << 20)
const char *perfetto_unpack(struct protobuf_field packed, struct buffer *packets, size_t *room);

/* perfetto-threads.c. Names are gathered, and given to the session at the end. */
#define PERFETTO_NAMED_BY_TABLE UINT64_MAX
void perfetto_name_thread(struct perfetto *trace, int32_t tid, struct slice name, uint64_t time_ns);
void perfetto_give_thread_names(struct perfetto *trace);
void perfetto_add_wakeup(struct perfetto *trace, struct android_origin waker, uint64_t woken_tid);
void perfetto_read_process_tree(struct perfetto *trace, struct slice message);
void perfetto_read_compact_sched(struct perfetto *trace, struct slice message, uint64_t cpu, uint64_t offset_ns);

/* perfetto-ftrace.c */
void perfetto_read_ftrace(struct perfetto *trace, struct slice message);
void perfetto_read_gpu_memory(struct perfetto *trace, struct slice message);

/* perfetto-gpu.c. The first two take an interned message, and return what its table is to hold. */
android_name perfetto_declare_counters(struct perfetto *trace, struct slice message);
uint32_t perfetto_declare_context(struct perfetto *trace, struct slice message);
void perfetto_read_gpu_counters(struct perfetto *trace, struct slice message);
void perfetto_read_render_stage(struct perfetto *trace, struct slice message);
void perfetto_read_gpu_frequency(struct perfetto *trace, struct slice message);
void perfetto_read_system_stats(struct perfetto *trace, struct slice message);

/* perfetto-tracks.c */
void perfetto_read_track(struct perfetto *trace, struct slice message);
void perfetto_read_track_event(struct perfetto *trace, struct slice message);

#endif
