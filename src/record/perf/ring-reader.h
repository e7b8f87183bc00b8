/* Reading all the rings of an event set. A ring holds only a few dozen stack snapshots, and loading a large program's
 * symbols can keep the caller away for longer than they last, so a thread then moves the records to a backlog. */
#ifndef FG_RECORD_PERF_RING_READER_H
#define FG_RECORD_PERF_RING_READER_H

#include "record/perf/snapper.h"

struct ring_reader;

/* It borrows the prepared set. */
struct ring_reader *ring_reader_new(struct event_set *events);
void ring_reader_free(struct ring_reader *reader);

/* Give every waiting record to `take`, as ring_drain does, with its snapshot or an empty one. */
typedef void record_taker(void *context, struct slice record, struct slice snapshot);
void ring_reader_drain(struct ring_reader *reader, record_taker *take, void *context);

/* From now on, take each sample as it is made, with a snapshot. No events may be added, nor the rings be polled. */
void ring_reader_watch(struct ring_reader *reader);
bool ring_reader_is_watching(const struct ring_reader *reader);
/* While it watches: append a snapshot of a thread that stands still. */
void ring_reader_snap(struct ring_reader *reader, const struct runtime_moment *moment, struct buffer *snapshot);

#endif
