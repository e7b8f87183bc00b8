#include "record/perf/snapper.h"

#include "base/clock.h"

/* A running thread's stack may look the same much later, while what it runs is not. */
#define AGE_MAX_NS (10 * NS_PER_MS)

void snapper_release(struct snapper *snapper)
{
	snapshots_free(snapper->snapshots);
	sample_room_release(&snapper->room);
}

static void take_sample(struct snapper *snapper, const struct event_set *events, const struct perf_record *record,
                        struct buffer *snapshot)
{
	const struct event_layout *layout = decoder_event(events->decoder, record->event);
	if (record->tid <= 0 || record->event == EVENT_PLACES ||
	    (!layout->marks_waits && clock_now_ns() > record->time_ns + AGE_MAX_NS))
		return;
	struct raw_sample sample = sample_from_record(record, layout, HOST_ARCH, &snapper->room);
	if (!sample.registers)
		return;
	struct runtime_moment moment = { record->pid,
		                         record->tid,
		                         HOST_ARCH,
		                         sample.registers,
		                         { sample.registers->value[HOST_STACK_POINTER], sample.stack } };
	snapshots_take(snapper->snapshots, &moment,
	               events->choice.is_clock && !layout->marks_waits ? SNAPSHOT_OF_WORK : SNAPSHOT_EXACT, snapshot);
}

void snapper_take(struct snapper *snapper, const struct event_set *events, struct slice bytes, struct buffer *snapshot)
{
	struct perf_record record;
	if (!snapper->snapshots || !decoder_peek(events->decoder, bytes, &record))
		return;
	if (record.type == RECORD_SAMPLE)
		take_sample(snapper, events, &record, snapshot);
	else if (record.type == RECORD_MMAP2)
		snapshots_note_change(snapper->snapshots, record.pid);
	else if ((record.type == RECORD_COMM && record.misc & MISC_COMM_EXEC) ||
	         ((record.type == RECORD_FORK || record.type == RECORD_EXIT) && record.pid == record.tid))
		snapshots_forget(snapper->snapshots, record.pid);
}
