#include "collapse/perfetto/tracks.h"
#include "collapse/perfetto/threads.h"

enum {
	TRACK_UUID = 1,
	TRACK_NAME,
	TRACK_PROCESS,
	TRACK_THREAD,
	TRACK_PARENT,
	TRACK_COUNTER = 8,
	TRACK_STATIC_NAME = 10,
	TRACK_ATRACE_NAME = 13,
	TRACK_FIELDS
};
enum { OWNER_PID = 1, OWNER_TID, OWNER_THREAD_NAME = 5, OWNER_PROCESS_NAME, OWNER_FIELDS };
enum { COUNTER_MULTIPLIER = 4, COUNTER_IS_INCREMENTAL, COUNTER_FIELDS };
enum {
	EVENT_TYPE = 9,
	EVENT_NAME_IID,
	EVENT_TRACK,
	EVENT_NAME = 23,
	EVENT_INTEGER = 30,
	EVENT_DOUBLE = 44,
	EVENT_FIELDS
};
enum { TYPE_BEGIN = 1, TYPE_END, TYPE_COUNTER = 4 };

#define ANCESTORS_MAX 16

static struct perfetto_track *track_of(struct perfetto *trace, uint64_t uuid)
{
	uint32_t index = PERFETTO_PLACE(trace->tracks, &trace->track_by_uuid, uuid);
	return &trace->tracks.items[index];
}

void perfetto_read_track(struct perfetto *trace, struct slice message)
{
	struct protobuf_field fields[TRACK_FIELDS], owner[OWNER_FIELDS], counter[COUNTER_FIELDS];
	PERFETTO_INDEX(trace, message, fields);
	PERFETTO_INDEX(trace, fields[TRACK_COUNTER].bytes, counter);
	bool is_thread = fields[TRACK_THREAD].number;
	PERFETTO_INDEX(trace, fields[is_thread ? TRACK_THREAD : TRACK_PROCESS].bytes, owner);

	struct perfetto_track *track = track_of(trace, fields[TRACK_UUID].value);
	size_t name = fields[TRACK_NAME].number          ? TRACK_NAME
	              : fields[TRACK_STATIC_NAME].number ? TRACK_STATIC_NAME
	                                                 : TRACK_ATRACE_NAME;
	track->name = perfetto_name(trace, fields[name].bytes);
	track->multiplier = (double)(int64_t)counter[COUNTER_MULTIPLIER].value;
	track->parent = fields[TRACK_PARENT].value;
	track->is_incremental = counter[COUNTER_IS_INCREMENTAL].value;
	track->pid = (int32_t)owner[OWNER_PID].value;
	if (is_thread) {
		track->tid = (int32_t)owner[OWNER_TID].value;
		android_name_thread(trace->session, track->tid, track->pid, slice_from(""));
		perfetto_name_thread(trace, track->tid, owner[OWNER_THREAD_NAME].bytes, PERFETTO_NAMED_BY_TABLE);
	} else if (track->pid && owner[OWNER_PROCESS_NAME].bytes.len) {
		android_name_process(trace->session, track->pid, owner[OWNER_PROCESS_NAME].bytes);
	}
}

static int32_t pid_of(const struct perfetto *trace, const struct perfetto_track *track)
{
	for (int i = 0; i < ANCESTORS_MAX && !track->pid && track->parent; i++) {
		uint32_t index = intmap_get(&trace->track_by_uuid, track->parent);
		if (!index)
			break;
		track = &trace->tracks.items[index - 1];
	}
	return track->pid;
}

static android_name name_of(struct perfetto *trace, const struct protobuf_field *event)
{
	android_name name = perfetto_name(trace, event[EVENT_NAME].bytes);
	if (!name)
		name = perfetto_interned(trace, PERFETTO_NAMES, event[EVENT_NAME_IID].value);
	return android_text(trace->session, name).len ? name : android_intern(trace->session, slice_from("[unknown]"));
}

static void add_value(struct perfetto *trace, struct perfetto_track *track, int32_t pid,
                      const struct protobuf_field *event)
{
	double value = perfetto_number(event[EVENT_INTEGER], event[EVENT_DOUBLE]);
	if (!track->is_incremental || track->generation != trace->sequence->generation)
		track->total = 0;
	track->generation = trace->sequence->generation;
	track->total += track->multiplier > 0 ? value * track->multiplier : value;
	struct slice name = track->name ? android_text(trace->session, track->name) : slice_from("[unknown]");
	android_add_process_counter(trace->session, trace->time_ns, pid, name, track->total);
}

void perfetto_read_track_event(struct perfetto *trace, struct slice message)
{
	struct protobuf_field event[EVENT_FIELDS];
	PERFETTO_INDEX(trace, message, event);
	struct perfetto_track *track =
		track_of(trace, event[EVENT_TRACK].number ? event[EVENT_TRACK].value : trace->sequence->default_track);
	struct android_origin origin = { trace->time_ns, track->tid, pid_of(trace, track), slice_from("") };

	uint64_t type = event[EVENT_TYPE].value;
	if (!track->tid && (type == TYPE_BEGIN || type == TYPE_END))
		origin.tid = android_name_track(trace->session, (uint32_t)(track - trace->tracks.items), origin.pid,
		                                track->name ? android_text(trace->session, track->name)
		                                            : slice_from("[track]"));
	if (type == TYPE_BEGIN)
		android_begin_slice(trace->session, &origin, name_of(trace, event));
	else if (type == TYPE_END)
		android_end_slice(trace->session, &origin, 0);
	else if (type == TYPE_COUNTER)
		add_value(trace, track, origin.pid, event);
	else
		android_pass_time(trace->session, trace->time_ns);
}
