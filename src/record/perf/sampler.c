/* The sampler built on perf events: when to look at the rings, and what to say at the end. */
#include <errno.h>
#include <inttypes.h>
#include <poll.h>

#include "base/clock.h"
#include "record/perf/advice.h"
#include "record/perf/attach.h"
#include "record/perf/waits.h"

#define TICK_NS (100 * NS_PER_MS)
/* We look in time to open a short-lived program's files; at first sooner, to see a runtime start. */
#define LOOK_NS (50 * NS_PER_MS)
#define FIRST_LOOK_NS (2 * NS_PER_MS)
#define LOOKS_SO_FAR 8

struct perf_sampler {
	struct sampler sampler; /* first */
	struct sampler_opts opts;
	struct target *target;
	struct diag *diag;
	struct perf_feed feed;
	struct waits *waits;   /* NULL without --off-cpu */
	struct pollfd *polled; /* the target, then the rings */

	uint64_t start_ns;
	struct cpu_times times_at_start, times;
};

static struct perf_sampler *from_sampler(struct sampler *sampler)
{
	return (struct perf_sampler *)sampler;
}

static void watch_if_needed(struct perf_sampler *self)
{
	if (self->feed.events.can_be_watched && machine_needs_snapshots(self->feed.machine))
		ring_reader_watch(self->feed.reader);
}

/* The rings wake us only where nothing tells how fast they fill. */
static int wait_for_records(struct perf_sampler *self, uint64_t until_ns)
{
	uint64_t now_ns = clock_now_ns(), fill_ns = event_set_fill_ns(&self->feed.events);
	uint64_t look_ns = machine_needs_haste(self->feed.machine) ? SAMPLER_HASTE_NS : LOOK_NS;
	bool is_watched = ring_reader_is_watching(self->feed.reader);

	if (!is_watched && self->target->is_command && self->feed.events.can_be_watched)
		look_ns = MIN_OF(look_ns, MAX_OF((now_ns - self->start_ns) / LOOKS_SO_FAR, FIRST_LOOK_NS));
	if (!is_watched && fill_ns)
		look_ns = MIN_OF(look_ns, fill_ns / 4);
	if (self->waits)
		look_ns = MIN_OF(look_ns, WAITS_LOOK_NS);
	uint64_t wait_ns = until_ns > now_ns ? MIN_OF(until_ns - now_ns, look_ns) : 0;
	nfds_t count = 1 + (is_watched || fill_ns || self->waits ? 0 : self->feed.events.rings.count);

	if (poll(self->polled, count, (int)((wait_ns + NS_PER_MS - 1) / NS_PER_MS)) < 0 && errno != EINTR)
		return diag_error(self->diag, "cannot wait for samples: %s", strerror(errno));
	return 0;
}

static int tick(struct perf_sampler *self)
{
	if (self->feed.events.kernel_is_refused)
		system_cpu_times(&self->target->pids, &self->times);
	return self->waits && waits_settle(self->waits) < 0 ? -1 : machine_tick(self->feed.machine);
}

static int sample_until_stopped(struct perf_sampler *self)
{
	uint64_t start_ns = self->start_ns = clock_now_ns(), tick_ns = start_ns + TICK_NS;
	uint64_t end_ns = self->target->duration_ns ? start_ns + self->target->duration_ns : UINT64_MAX;

	for (;;) {
		if (wait_for_records(self, MIN_OF(tick_ns, end_ns)) < 0 || perf_feed_pump(&self->feed) < 0)
			return -1;
		watch_if_needed(self);
		if (self->waits && waits_peek(self->waits) < 0)
			return -1;
		uint64_t now_ns = self->feed.drained_ns;
		bool is_due = now_ns >= MIN_OF(tick_ns, end_ns);

		if ((is_due || self->polled[0].revents) && target_should_stop(self->target))
			return 0;
		if (!is_due)
			continue;
		if (now_ns >= end_ns)
			end_ns = UINT64_MAX;
		if (tick(self) < 0)
			return -1;
		tick_ns = now_ns + TICK_NS;
	}
}

static struct cpu_times cpu_time_spent(const struct perf_sampler *self)
{
	if (self->target->is_command && self->target->has_ended)
		return system_children_times();
	return (struct cpu_times){ self->times.user_ns - self->times_at_start.user_ns,
		                   self->times.kernel_ns - self->times_at_start.kernel_ns };
}

static const char *remedy_for_loss(const struct sampler_opts *opts)
{
	if (opts->off_cpu)
		return "waits may be missing or too long";
	return opts->frequency_hz ? "try a lower -F" : "-F HZ takes only some, and weighs them for the others";
}

static void report(struct perf_sampler *self)
{
	const struct event_set *events = &self->feed.events;
	const struct decoder_counts *counts = decoder_counts(events->decoder);
	uint64_t lost = event_set_lost(events);

	lost = MAX_OF(lost, counts->lost);
	self->sampler.rate_is_spent = lost || counts->throttles || events->rate_was_lowered;
	self->sampler.lacks_kernel = events->kernel_is_refused;
	if (lost)
		diag_warn(self->diag,
		          "lost %" PRIu64 " samples or other events, which came faster than they were read; %s", lost,
		          remedy_for_loss(&self->opts));
	if (counts->throttles)
		diag_warn(self->diag,
		          "the kernel throttled sampling %" PRIu64 " times, so samples are missing; try a lower -F",
		          counts->throttles);
	if (counts->malformed)
		diag_warn(self->diag, "skipped %" PRIu64 " malformed records from the kernel", counts->malformed);
	if (events->kernel_is_refused)
		perf_advise_on_kernel_time(cpu_time_spent(self), self->diag);
}

static int run(struct sampler *sampler)
{
	struct perf_sampler *self = from_sampler(sampler);
	struct perf_feed *feed = &self->feed;
	struct target *target = self->target;

	system_cpu_times(&target->pids, &self->times_at_start);
	self->times = self->times_at_start;
	watch_if_needed(self);
	if (self->waits && !target->is_command && !target->whole_system && waits_attach(self->waits, &target->pids) < 0)
		return -1;
	target_release(target);
	int status = sample_until_stopped(self);
	event_set_stop(&feed->events);
	if (status < 0)
		return -1;
	perf_feed_drain(feed);
	if (decoder_apply_until(feed->events.decoder, UINT64_MAX) < 0 ||
	    (self->waits && waits_close(self->waits, feed->drained_ns) < 0))
		return -1;
	report(self);
	return 0;
}

static void free_sampler(struct sampler *sampler)
{
	struct perf_sampler *self = from_sampler(sampler);

	waits_free(self->waits);
	perf_feed_release(&self->feed);
	mem_free(self->polled);
	mem_free(self);
}

struct sampler *perf_sampler_new(const struct sampler_opts *opts, struct target *target, struct machine *machine,
                                 struct buffer *refusal, struct diag *diag)
{
	struct perf_sampler *self = mem_alloc(1, sizeof(*self));
	struct event_set *events = &self->feed.events;

	*self = (struct perf_sampler){
		.sampler = { .run = run, .free = free_sampler }, .opts = *opts, .target = target, .diag = diag
	};
	perf_feed_init(&self->feed, machine);
	if (perf_feed_prepare(&self->feed, opts, target, refusal, diag) < 0 ||
	    perf_attach(&self->feed, target, refusal, diag) < 0) {
		free_sampler(&self->sampler);
		return NULL;
	}
	if (opts->off_cpu)
		self->waits = waits_new(&self->feed, opts->event);
	self->polled = mem_alloc(1 + events->rings.count, sizeof(*self->polled));
	self->polled[0] = (struct pollfd){ .fd = target_fd(target), .events = POLLIN };
	for (size_t i = 0; i < events->rings.count; i++)
		self->polled[1 + i] = (struct pollfd){ .fd = events->rings.items[i].fd, .events = POLLIN };
	return &self->sampler;
}
