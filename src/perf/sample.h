/* From a sample record to what a machine takes: call chains split by owner, and registers by their DWARF numbers. */
#ifndef FG_PERF_SAMPLE_H
#define FG_PERF_SAMPLE_H

#include "perf/record.h"

/* What a raw sample points to. It starts zeroed. */
struct sample_room {
	VECTOR(uint64_t) kernel, user;
	struct unwind_registers registers;
};

void sample_room_release(struct sample_room *room);

/* The result borrows from the record, the layout's name and the room. */
struct raw_sample sample_from_record(const struct perf_record *record, const struct event_layout *layout,
                                     enum arch arch, struct sample_room *room);

#endif
