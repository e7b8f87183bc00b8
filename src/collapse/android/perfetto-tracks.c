/* Track events, which programs write with Perfetto's SDK. On a thread's track they are its slices; on any other track
 * they are what atrace calls asynchronous slices. */
#include <inttypes.h>

#include "collapse/android/perfetto.h"
#include "collapse/android/records.h"

enum {
	TRACK_UUID = 1,
	TRACK_NAME,
	TRACK_PROCESS,
	TRACK_THREAD,
	TRACK_PARENT,
	TRACK_COUNTER = 8,
	TRACK_STATIC_NAME = 10,
	TRACK_FIELDS
};
enum { OWNER_PID = 1, OWNER_TID, OWNER_THREAD_NAME = 5, OWNER_PROCESS_NAME, OWNER_FIELDS };
enum { COUNTER_IS_INCREMENTAL = 5, COUNTER_FIELDS };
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
	uint32_t *index = intmap_put(&trace->track_by_uuid, uuid);
	if (!*index) {
		VECTOR_PUSH(trace->tracks, (struct perfetto_track){ 0 });
		*index = (uint32_t)trace->tracks.count;
	}
	return &trace->tracks.items[*index - 1];
}

void perfetto_read_track(struct perfetto *trace, struct slice message)
{
	struct protobuf_field fields[TRACK_FIELDS], owner[OWNER_FIELDS], counter[COUNTER_FIELDS];
	PERFETTO_INDEX(trace, message, fields);
	PERFETTO_INDEX(trace, fields[TRACK_COUNTER].bytes, counter);
	bool is_thread = fields[TRACK_THREAD].number;
	PERFETTO_INDEX(trace, fields[is_thread ? TRACK_THREAD : TRACK_PROCESS].bytes, owner);

	struct perfetto_track *track = track_of(trace, fields[TRACK_UUID].value);
	track->name = perfetto_keep(trace, fields[fields[TRACK_NAME].number ? TRACK_NAME : TRACK_STATIC_NAME].bytes);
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

static void add_async_marker(struct perfetto *trace, const struct android_origin *origin, char letter,
                             struct perfetto_async_slice slice)
{
	struct buffer *marker = &trace->scratch;
	marker->len = 0;
	buffer_printf(marker, "%c|%" PRId32 "|", letter, origin->pid);
	buffer_add(marker, perfetto_kept(trace, slice.name));
	buffer_printf(marker, "|%" PRIu64, slice.cookie);
	android_add_marker(trace->session, origin, buffer_slice(marker));
}

static void begin_slice(struct perfetto *trace, struct perfetto_track *track, const struct android_origin *origin,
                        const struct protobuf_field *event)
{
	struct slice name = event[EVENT_NAME].bytes;
	if (!name.len)
		name = perfetto_interned_name(trace, PERFETTO_NAMES, event[EVENT_NAME_IID].value);
	if (!name.len)
		name = slice_from("[unknown]");
	if (track->tid) {
		android_begin_slice(trace->session, origin, name);
		return;
	}
	struct perfetto_async_slice slice = { perfetto_keep(trace, name), ++trace->async_slices };
	VECTOR_PUSH(track->open, slice);
	add_async_marker(trace, origin, 'S', slice);
}

static void add_value(struct perfetto *trace, struct perfetto_track *track, int32_t pid,
                      const struct protobuf_field *event)
{
	double value = event[EVENT_DOUBLE].number ? protobuf_double(event[EVENT_DOUBLE])
	                                          : (double)(int64_t)event[EVENT_INTEGER].value;
	track->total = track->is_incremental ? track->total + value : value;
	struct slice name = perfetto_kept(trace, track->name);
	android_add_marker_counter(trace->session, trace->time_ns, pid, name.len ? name : slice_from("[unknown]"),
	                           track->total);
}

void perfetto_read_track_event(struct perfetto *trace, struct slice message)
{
	struct protobuf_field event[EVENT_FIELDS];
	PERFETTO_INDEX(trace, message, event);
	struct perfetto_track *track =
		track_of(trace, event[EVENT_TRACK].number ? event[EVENT_TRACK].value : trace->sequence->default_track);
	struct android_origin origin = { trace->time_ns, track->tid, pid_of(trace, track), slice_from("") };

	uint64_t type = event[EVENT_TYPE].value;
	if (type == TYPE_BEGIN)
		begin_slice(trace, track, &origin, event);
	else if (type == TYPE_END && track->tid)
		android_end_slice(trace->session, &origin);
	else if (type == TYPE_END && track->open.count)
		add_async_marker(trace, &origin, 'F', track->open.items[--track->open.count]);
	else if (type == TYPE_COUNTER)
		add_value(trace, track, origin.pid, event);
	else
		android_pass_time(trace->session, trace->time_ns);
}
