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
	EVENT_LEGACY = 6,
	EVENT_TYPE = 9,
	EVENT_NAME_IID,
	EVENT_TRACK,
	EVENT_EXTRA_INTEGERS,
	EVENT_NAME = 23,
	EVENT_INTEGER = 30,
	EVENT_EXTRA_INTEGER_TRACKS,
	EVENT_DOUBLE = 44,
	EVENT_EXTRA_DOUBLE_TRACKS,
	EVENT_EXTRA_DOUBLES,
	EVENT_FIELDS
};
enum { LEGACY_NAME_IID = 1, LEGACY_PHASE, LEGACY_FIELDS };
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

/* Each sequence has its own total of an incremental counter. */
static void add_value(struct perfetto *trace, const struct perfetto_track *track, double value)
{
	value *= track->multiplier > 0 ? track->multiplier : 1;
	if (track->is_incremental) {
		uint32_t index = PERFETTO_PLACE(trace->totals, &trace->sequence->totals,
		                                (uint64_t)(track - trace->tracks.items));
		value = trace->totals.items[index] += value;
	}
	struct slice name = track->name ? android_text(trace->session, track->name) : slice_from("[unknown]");
	android_add_process_counter(trace->session, trace->time_ns, pid_of(trace, track), name, value);
}

/* Any event may carry values for other tracks. If it does not name those, its sequence's defaults do. */
static void add_extra_values(struct perfetto *trace, struct perfetto_numbers values, uint32_t tracks_field,
                             bool names_tracks)
{
	struct slice defaults = android_text(trace->session, trace->sequence->track_defaults);
	struct perfetto_numbers tracks = { names_tracks ? values.rest : defaults, .field = tracks_field };
	for (uint64_t uuid, bits;
	     perfetto_next_number(trace, &values, &bits) && perfetto_next_number(trace, &tracks, &uuid);)
		add_value(trace, track_of(trace, uuid),
		          values.are_doubles
		                  ? protobuf_double((struct protobuf_field){ .type = PROTOBUF_FIXED64, .value = bits })
		                  : (double)(int64_t)bits);
}

void perfetto_read_track_defaults(struct perfetto *trace, struct slice message)
{
	struct protobuf_field defaults[EVENT_FIELDS];
	PERFETTO_INDEX(trace, message, defaults);
	trace->sequence->default_track = defaults[EVENT_TRACK].value;
	trace->sequence->track_defaults = perfetto_name(trace, message);
}

/* Older writers give a phase of Chrome's JSON in place of a type. */
static uint64_t read_legacy(struct perfetto *trace, struct protobuf_field *event)
{
	struct protobuf_field legacy[LEGACY_FIELDS];
	PERFETTO_INDEX(trace, event[EVENT_LEGACY].bytes, legacy);
	uint64_t phase = legacy[LEGACY_PHASE].value;
	if (legacy[LEGACY_NAME_IID].number)
		event[EVENT_NAME_IID] = legacy[LEGACY_NAME_IID];
	if (trace->has_time && (phase == 'B' || phase == 'E'))
		return phase == 'B' ? TYPE_BEGIN : TYPE_END;
	trace->losses.legacy_events += phase != 'i' && phase != 'I' && phase != 'M';
	return 0;
}

void perfetto_read_track_event(struct perfetto *trace, struct slice message)
{
	struct protobuf_field event[EVENT_FIELDS];
	PERFETTO_INDEX(trace, message, event);
	if (event[EVENT_EXTRA_INTEGERS].number)
		add_extra_values(trace, (struct perfetto_numbers){ message, .field = EVENT_EXTRA_INTEGERS },
		                 EVENT_EXTRA_INTEGER_TRACKS, event[EVENT_EXTRA_INTEGER_TRACKS].number);
	if (event[EVENT_EXTRA_DOUBLES].number)
		add_extra_values(
			trace, (struct perfetto_numbers){ message, .field = EVENT_EXTRA_DOUBLES, .are_doubles = true },
			EVENT_EXTRA_DOUBLE_TRACKS, event[EVENT_EXTRA_DOUBLE_TRACKS].number);
	struct perfetto_track *track =
		track_of(trace, event[EVENT_TRACK].number ? event[EVENT_TRACK].value : trace->sequence->default_track);
	struct android_origin origin = { trace->time_ns, track->tid, pid_of(trace, track), slice_from("") };

	uint64_t type = event[EVENT_TYPE].value;
	if (!type && event[EVENT_LEGACY].number)
		type = read_legacy(trace, event);
	if (!track->tid && (type == TYPE_BEGIN || type == TYPE_END))
		origin.tid = android_name_track(trace->session, (uint32_t)(track - trace->tracks.items), origin.pid,
		                                track->name ? android_text(trace->session, track->name)
		                                            : slice_from("[track]"));
	if (type == TYPE_BEGIN)
		android_begin_slice(trace->session, &origin, name_of(trace, event));
	else if (type == TYPE_END)
		android_end_slice(trace->session, &origin, 0);
	else if (type == TYPE_COUNTER)
		add_value(trace, track, perfetto_number(event[EVENT_INTEGER], event[EVENT_DOUBLE]));
	else if (trace->has_time)
		android_pass_time(trace->session, trace->time_ns);
}
