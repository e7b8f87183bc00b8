/* The way from the rings of an event set, through a decoder, to the machine. */
#ifndef FG_RECORD_PERF_FEED_H
#define FG_RECORD_PERF_FEED_H

#include "base/intmap.h"
#include "record/perf/ring-reader.h"

struct perf_feed {
	struct event_set events;
	struct ring_reader *reader;
	struct machine *machine;
	struct intmap *new_threads; /* if set, gains each thread whose birth is recorded */
	uint64_t drained_ns;        /* when the latest drain began */
};

void perf_feed_init(struct perf_feed *feed, struct machine *machine);
/* As event_set_prepare. */
int perf_feed_prepare(struct perf_feed *feed, const struct sampler_opts *opts, const struct target *target,
                      struct buffer *refusal, struct diag *diag);
void perf_feed_release(struct perf_feed *feed);

/* Empty the rings into the decoder, which holds the records. */
void perf_feed_drain(struct perf_feed *feed);
/* Drain, and bring the machine up to date. Returns -1 when its consumer has failed. */
int perf_feed_pump(struct perf_feed *feed);

#endif
