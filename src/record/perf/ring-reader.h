/* Reading all the rings of an event set. A ring holds only a few dozen stack snapshots, and loading a large program's
 * symbols can keep the caller away for longer than they last, so a thread then moves the records to a backlog. */
#ifndef FG_RECORD_PERF_RING_READER_H
#define FG_RECORD_PERF_RING_READER_H

#include "record/perf/event-set.h"

struct ring_reader;

/* It borrows the prepared set. */
struct ring_reader *ring_reader_new(struct event_set *events);
void ring_reader_free(struct ring_reader *reader);

/* Give every waiting record to `take`, as ring_drain does. */
void ring_reader_drain(struct ring_reader *reader, void (*take)(void *context, struct slice record), void *context);

#endif
