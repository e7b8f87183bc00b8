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
	struct intmap interned[PERFETTO_TABLES]; /* to kept messages */
	struct perfetto_clocks clocks;
	uint64_t default_clock, default_track;
};

/* A kernel event that the trace describes itself. */
struct perfetto_event_type {
	uint32_t descriptor; /* kept */
	android_event event;
	struct slice keys[PERFETTO_EVENT_FIELDS_MAX]; /* by field number */
};

struct perfetto_thread {
	int32_t tid;
	uint32_t name;     /* kept */
	uint64_t named_ns; /* the latest name wins */
};

struct perfetto_async_slice {
	uint32_t name; /* kept */
	uint64_t cookie;
};

struct perfetto_track {
	uint32_t name; /* kept */
	int32_t pid, tid;
	uint64_t parent;
	bool is_incremental;
	double total;
	VECTOR(struct perfetto_async_slice) open;
};

/* The state of one input. */
struct perfetto {
	struct android_session *session;
	struct strtab kept;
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

	struct intmap counter_specs;            /* from the set and the counter's id to a kept message */
	struct intmap queue_names, stage_names; /* of the older render stages: from the index to a kept name */
	struct intmap context_specs;            /* and from their context to a kept message */

	VECTOR(struct perfetto_track) tracks;
	struct intmap track_by_uuid;
	uint64_t async_slices;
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

/* Copy bytes for the rest of the input. Their number is never 0, which stands for none. */
static inline uint32_t perfetto_keep(struct perfetto *trace, struct slice bytes)
{
	return strtab_intern(&trace->kept, bytes) + 1;
}

static inline struct slice perfetto_kept(const struct perfetto *trace, uint32_t number)
{
	return number ? strtab_get(&trace->kept, number - 1) : slice_from("");
}

/* perfetto-packet.c. Returns the packet's field of compressed packets, if it has one. */
struct protobuf_field perfetto_read_packet(struct perfetto *trace, struct slice bytes);
/* `id` is one of the clocks that all sequences share. */
uint64_t perfetto_clock_offset(const struct perfetto *trace, uint64_t id);
/* The name in an interned message of the current sequence; empty if there is none. */
struct slice perfetto_interned_name(struct perfetto *trace, enum perfetto_table table, uint64_t iid);
void perfetto_release(struct perfetto *trace);

/* perfetto-unpack.c. Both replace `packets`, and return NULL or the cause of their failure. */
const char *perfetto_unpack_zlib(struct slice packed, struct buffer *packets);
const char *perfetto_unpack_zstd(struct slice packed, struct buffer *packets);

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

/* perfetto-gpu.c. `set` is a kept message: an interned descriptor of counters. */
void perfetto_declare_counters(struct perfetto *trace, uint32_t set);
void perfetto_read_gpu_counters(struct perfetto *trace, struct slice message);
void perfetto_read_render_stage(struct perfetto *trace, struct slice message);
void perfetto_read_gpu_frequency(struct perfetto *trace, struct slice message);
void perfetto_read_system_stats(struct perfetto *trace, struct slice message);

/* perfetto-tracks.c */
void perfetto_read_track(struct perfetto *trace, struct slice message);
void perfetto_read_track_event(struct perfetto *trace, struct slice message);

#endif
