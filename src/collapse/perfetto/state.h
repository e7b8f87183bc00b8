/* What the parts of the Perfetto reader share. Each part names the field numbers of its messages in enums, whose last
 * member is the size of an array for PERFETTO_INDEX. */
#ifndef FG_COLLAPSE_PERFETTO_STATE_H
#define FG_COLLAPSE_PERFETTO_STATE_H

#include "base/intmap.h"
#include "base/protobuf.h"
#include "collapse/android/session.h"

#define PERFETTO_CLOCK_MONOTONIC_COARSE 4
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

enum perfetto_table {
	PERFETTO_NAMES,
	PERFETTO_CONTEXTS,
	PERFETTO_GPU_NAMES,
	PERFETTO_COUNTER_SETS,
	PERFETTO_FUNCTIONS,
	PERFETTO_PATHS,
	PERFETTO_FILES,
	/* These keep the whole message. */
	PERFETTO_MAPPINGS,
	PERFETTO_FRAMES,
	PERFETTO_CALLSTACKS,
	PERFETTO_TABLES,
};

/* What one writer's packets leave for its later ones. */
struct perfetto_sequence {
	struct intmap interned[PERFETTO_TABLES]; /* to an android_name; for a context, to its pid plus one */
	struct intmap stacks;                    /* from the iid to the number, of those that were asked for */
	struct intmap totals;                    /* from an incremental counter's track to its place in `totals` */
	android_name track_defaults;             /* the message */
	uint64_t default_clock, default_track;
	android_name timebase; /* what its samples count */
	bool has_state;        /* it was cleared, and not lost since */

	/* These outlast the state. */
	struct perfetto_clocks clocks;
	VECTOR(android_name) dumps; /* of a heap profile that goes on in a later packet */
	bool has_packets;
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
	bool looks_forward;
};

struct perfetto_track {
	android_name name;
	int32_t pid, tid;
	uint64_t parent;
	bool is_incremental;
	double multiplier;
};

struct perfetto_frame {
	struct android_timeline_frame frame;
	uint64_t end_ns;
	bool has_start;
};

/* A stack that allocates, as of the latest dump. */
struct perfetto_site {
	uint64_t time_ns, bytes, count, live_bytes, live_count;
	int32_t pid;
	android_name heap; /* 0 for the C library's */
	uint32_t stack;
};

struct perfetto_losses {
	uint64_t gaps, stateless_packets, samples, unknown_stacks, cut_heaps;
	uint64_t overwritten_bytes, overwritten_chunks, discarded_chunks, writer_gaps;
	uint64_t legacy_events, unread_profiles;
	uint64_t earlier_kernel_events; /* that were lost before the trace, plus one */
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
	VECTOR(double) totals;
	bool has_time; /* the current packet */
	struct perfetto_losses losses;

	VECTOR(struct perfetto_event_type) event_types;
	struct intmap event_type_by_field;
	struct intmap event_by_typed_field; /* to the android_event */
	android_event wakeup_event;
	VECTOR(struct slice) compact_names;
	struct intmap tid_by_cpu; /* of the running thread, plus one */
	struct intmap cpus_seen;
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

	VECTOR(struct perfetto_frame) frames;
	struct intmap frame_by_cookie;

	struct strtab stacks;
	struct intmap named_stacks, symbols_by_address; /* to android_names */
	VECTOR(struct android_sample) samples;          /* whose `frames` are numbers of `stacks`, plus one */
	struct intmap number_by_timebase, heaps;
	struct strtab site_keys; /* numbered as `sites` is */
	VECTOR(struct perfetto_site) sites;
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

/* A repeated number, packed or not. */
struct perfetto_numbers {
	struct slice rest, packed;
	uint32_t field;
	bool are_doubles; /* each is given as its bits */
};

static inline bool perfetto_next_number(struct perfetto *trace, struct perfetto_numbers *numbers, uint64_t *value)
{
	for (struct protobuf_field field;; numbers->packed = field.bytes) {
		if (numbers->packed.ptr &&
		    (numbers->are_doubles ? protobuf_fixed(&numbers->packed, sizeof(double), value)
		                          : protobuf_varint(&numbers->packed, value)))
			return true;
		if (!perfetto_find(trace, &numbers->rest, numbers->field, &field))
			return false;
		*value = field.value;
		if (field.type != PROTOBUF_BYTES)
			return true;
	}
}

/* What the current sequence has interned; 0 if nothing. */
static inline uint32_t perfetto_interned(const struct perfetto *trace, enum perfetto_table table, uint64_t iid)
{
	return intmap_get(&trace->sequence->interned[table], iid);
}

static inline void perfetto_intern(struct perfetto *trace, enum perfetto_table table, uint64_t iid, uint32_t value)
{
	uint32_t *place = intmap_put(&trace->sequence->interned[table], iid);
	bool changes_stacks = *place && *place != value && table >= PERFETTO_FUNCTIONS;
	*place = value;
	if (changes_stacks)
		intmap_release(&trace->sequence->stacks);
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

#endif
