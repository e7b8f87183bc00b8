#include "model/sample-log.h"

#include "base/clock.h"
#include "unit.h"

#define LIMIT 1000
#define STACKS 5
#define THREADS 3

static struct sample sample_number(uint64_t i, uint64_t *state)
{
	struct sample sample = { .count = 1, .time_ns = i * 700 * NS_PER_US, .has_time = true };
	sample.weight = weight_of(1 + unit_random(state) % 9);
	sample.stack = (node_id)(unit_random(state) % STACKS);
	sample.thread = (thread_id)(unit_random(state) % THREADS);
	return sample;
}

UNIT_TEST(sample_log, is_exact_up_to_its_limit)
{
	CLEANUP(sample_log_release) struct sample_log log = { .limit = LIMIT };
	uint64_t state = 1;
	for (uint64_t i = 0; i < LIMIT; i++)
		sample_log_add(&log, sample_number(i, &state));
	sample_log_close(&log);
	CU_ASSERT(log.samples.count == LIMIT && !log.bucket_ns && !log.has_widened);
	CU_ASSERT(log.samples.items[LIMIT - 1].time_ns == (LIMIT - 1) * 700 * NS_PER_US);
}

UNIT_TEST(sample_log, past_it_each_bucket_keeps_the_weight_of_each_stack_and_thread)
{
	enum { COUNT = 60 * LIMIT };
	CLEANUP(sample_log_release) struct sample_log log = { .limit = LIMIT };
	uint64_t state = 2;
	for (uint64_t i = 0; i < COUNT; i++) {
		sample_log_add(&log, sample_number(i, &state));
		CU_ASSERT(log.samples.count <= LIMIT);
	}
	sample_log_close(&log);
	CU_ASSERT(log.has_widened && log.samples.count <= LIMIT / 2 && log.bucket_ns == 5 * NS_PER_SECOND);

	uint64_t owed[10][STACKS][THREADS][2] = { 0 };
	state = 2;
	for (uint64_t i = 0; i < COUNT; i++) {
		struct sample sample = sample_number(i, &state);
		uint64_t *sums = owed[sample.time_ns / (5 * NS_PER_SECOND)][sample.stack][sample.thread];
		sums[0] += sample.weight.whole;
		sums[1]++;
	}
	uint64_t count = 0;
	for (size_t i = 0; i < log.samples.count; i++) {
		struct sample sample = log.samples.items[i];
		const uint64_t *sums = owed[sample.time_ns / (5 * NS_PER_SECOND)][sample.stack][sample.thread];
		CU_ASSERT(sample.time_ns % log.bucket_ns == 0 && sample.weight.whole == sums[0] &&
		          sample.count == sums[1]);
		count += sample.count;
	}
	CU_ASSERT(count == COUNT);
}

UNIT_TEST(sample_log, more_stacks_than_its_limit_are_all_kept)
{
	CLEANUP(sample_log_release) struct sample_log log = { .limit = LIMIT };
	for (node_id stack = 0; stack < 5 * LIMIT; stack++)
		sample_log_add(
			&log,
			(struct sample){ .weight = weight_of(1), .time_ns = stack, .stack = stack, .has_time = true });
	sample_log_close(&log);
	CU_ASSERT(log.samples.count == (size_t)5 * LIMIT);
}

UNIT_TEST(sample_log, samples_without_time_merge_unless_their_order_is_kept)
{
	for (int keeps_order = 0; keeps_order < 2; keeps_order++) {
		CLEANUP(sample_log_release) struct sample_log log = { .keeps_order = keeps_order };
		for (const char *stack = "aabba"; *stack; stack++)
			sample_log_add(&log, (struct sample){ .weight = weight_of(1), .stack = (node_id)*stack });
		CU_ASSERT(log.samples.count == (keeps_order ? 3 : 2) &&
		          log.samples.items[0].weight.whole == (keeps_order ? 2 : 3));
	}
}
