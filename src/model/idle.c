#include "model/idle.h"

#define BUSY_SHARE_MIN 0.001

struct thread_times {
	double all, on_cpu;
};

void idle_tally_release(struct idle_tally *tally)
{
	intmap_release(&tally->by_thread);
	mem_free(tally->times.items);
}

void idle_tally_add(struct idle_tally *tally, uint64_t thread, double weight, bool is_wait)
{
	uint32_t *index = intmap_put(&tally->by_thread, thread);
	if (!*index) {
		VECTOR_PUSH(tally->times, (struct thread_times){ 0 });
		*index = (uint32_t)tally->times.count;
	}
	tally->times.items[*index - 1].all += weight;
	tally->times.items[*index - 1].on_cpu += is_wait ? 0 : weight;
}

static bool is_idle(struct thread_times times)
{
	return times.on_cpu < times.all * BUSY_SHARE_MIN;
}

double idle_tally_percent(const struct idle_tally *tally)
{
	double all = 0, idle = 0;
	for (size_t i = 0; i < tally->times.count; i++) {
		all += tally->times.items[i].all;
		idle += is_idle(tally->times.items[i]) ? tally->times.items[i].all : 0;
	}
	return all > 0 ? 100 * idle / all : 0;
}

/* A thread is one thread under all of its names. */
static uint64_t key_of(const struct profile *profile, const struct sample *sample)
{
	struct sampled_thread thread = threads_get(&profile->log.threads, sample->thread);
	return thread.tid > 0 ? intmap_pair((uint32_t)thread.pid, (uint32_t)thread.tid)
	                      : intmap_pair(UINT32_MAX / 2, sample->thread);
}

static bool is_of_busy_thread(const void *context, const struct profile *profile, const struct sample *sample)
{
	const struct idle_tally *tally = context;
	uint32_t index = sample->thread ? intmap_get(&tally->by_thread, key_of(profile, sample)) : 0;
	return !index || !is_idle(tally->times.items[index - 1]);
}

bool idle_drop(struct profile *profile)
{
	metric_id wall = profile_find_metric(profile, METRIC_WALL);
	bool knows_waits = wall != METRIC_NONE;
	wall = knows_waits ? wall : METRIC_SHOWN;
	CLEANUP(idle_tally_release) struct idle_tally tally = { 0 };
	for (size_t i = 0; i < profile->log.samples.count; i++) {
		const struct sample *sample = &profile->log.samples.items[i];
		if (sample->metric != wall || !sample->thread)
			continue;
		bool is_wait = profile_is_wait(profile, sample->stack);
		idle_tally_add(&tally, key_of(profile, sample), weight_to_double(sample->weight), is_wait);
		knows_waits |= is_wait;
	}
	profile_keep_samples(profile, is_of_busy_thread, &tally);
	return knows_waits;
}
