#include "record/perf/feed.h"

#include "base/clock.h"

struct fork_record {
	struct perf_event_header header;
	uint32_t pid, parent_pid, tid, parent_tid;
};

void perf_feed_init(struct perf_feed *feed, struct machine *machine)
{
	*feed = (struct perf_feed){ .machine = machine, .events.decoder = decoder_new(HOST_ARCH, machine) };
}

int perf_feed_prepare(struct perf_feed *feed, const struct sampler_opts *opts, const struct target *target,
                      struct buffer *refusal, struct diag *diag)
{
	if (event_set_prepare(&feed->events, opts, target, refusal, diag) < 0)
		return -1;
	feed->reader = ring_reader_new(&feed->events);
	return 0;
}

void perf_feed_release(struct perf_feed *feed)
{
	ring_reader_free(feed->reader);
	event_set_release(&feed->events);
	decoder_free(feed->events.decoder);
}

static void take_record(void *context, struct slice record, struct slice snapshot)
{
	struct perf_feed *feed = context;
	union {
		struct perf_event_header header;
		struct sample_start sample;
		struct fork_record fork;
	} start = { 0 };

	memcpy(&start, record.ptr, MIN_OF(record.len, sizeof(start)));
	if (start.header.type == PERF_RECORD_SAMPLE && start.sample.tid == 0)
		return; /* an idle CPU */
	if (start.header.type == PERF_RECORD_FORK && feed->new_threads)
		*intmap_put(feed->new_threads, start.fork.tid) = 1;
	decoder_push_with(feed->events.decoder, record, snapshot);
}

void perf_feed_drain(struct perf_feed *feed)
{
	feed->drained_ns = clock_now_ns();
	ring_reader_drain(feed->reader, take_record, feed);
}

/* Whatever a record depends on was in a ring before that record was stamped, so all from before the drain can be
 * applied at once. Rounds matter only in a time namespace, where our clock is not the kernel's. */
int perf_feed_pump(struct perf_feed *feed)
{
	perf_feed_drain(feed);
	if (decoder_apply_until(feed->events.decoder, feed->drained_ns) < 0)
		return -1;
	return decoder_end_round(feed->events.decoder);
}
