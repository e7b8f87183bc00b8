#include "machine/delivery.h"

#include "base/clock.h"

#define JIT_PATIENCE_NS (900 * NS_PER_MS)
#define UNNAMED_PERCENT_MAX 1
#define HELD_LOCATIONS_MAX ((size_t)1 << 20)

struct held_sample {
	struct located_sample *sample;
	uint64_t since_ns;
};

void delivery_release(struct delivery *delivery)
{
	for (size_t i = 0; i < delivery->held.count; i++)
		located_sample_free(delivery->held.items[i].sample);
	mem_free(delivery->held.items);
}

static int deliver(struct delivery *delivery, const struct located_sample *sample)
{
	if (((sample->jit && !jit_code_refresh(sample->jit, delivery->round)) || sample->lacks_frames) &&
	    !sample->is_echo)
		delivery->unnamed_weights[sample->runtime ? runtime_number(sample->runtime) : RUNTIME_COUNT] +=
			sample->head.period;
	return places_deliver(delivery->places, sample, delivery->consumer);
}

/* Every file is asked, so that their downloads run side by side. */
static bool awaits_download(const struct delivery *delivery, const struct located_sample *sample)
{
	bool awaits = false;
	for (size_t i = 0; delivery->is_live && i < sample->location_count; i++)
		awaits |= sample->locations[i].kind == IN_BINARY && binary_awaits_download(sample->locations[i].binary);
	return awaits;
}

int delivery_add(struct delivery *delivery, const struct located_sample *sample)
{
	bool is_early = delivery->holds_first_round && !delivery->round;
	if (!awaits_download(delivery, sample) && !delivery->held.count && !(sample->jit && delivery->is_live) &&
	    !is_early)
		return deliver(delivery, sample);
	VECTOR_PUSH(delivery->held, (struct held_sample){ located_sample_copy(sample), clock_now_ns() });
	delivery->held_locations += sample->location_count + 1;
	return 0;
}

static bool must_wait(struct delivery *delivery, const struct held_sample *held, uint64_t now_ns)
{
	bool has_map = held->sample->jit && jit_code_refresh(held->sample->jit, delivery->round);
	if (now_ns == UINT64_MAX || delivery->held_locations > HELD_LOCATIONS_MAX)
		return false;
	if (awaits_download(delivery, held->sample))
		return true;
	if (!held->sample->jit)
		return false;
	/* A JVM writes its map only as it exits. Where nobody waits for the samples, that is worth waiting for. */
	if (!has_map && !delivery->consumer->flush)
		return true;
	return now_ns - held->since_ns < JIT_PATIENCE_NS && !located_sample_has_jit_names(held->sample);
}

int delivery_tick(struct delivery *delivery, uint64_t now_ns)
{
	int status = 0;
	size_t passed = 0;
	delivery->round++;
	while (status == 0 && passed < delivery->held.count &&
	       !must_wait(delivery, &delivery->held.items[passed], now_ns)) {
		struct located_sample *sample = delivery->held.items[passed++].sample;
		status = deliver(delivery, sample);
		delivery->held_locations -= sample->location_count + 1;
		located_sample_free(sample);
	}
	delivery->held.count -= passed;
	if (passed)
		memmove(delivery->held.items, delivery->held.items + passed,
		        delivery->held.count * sizeof(*delivery->held.items));
	return status == 0 && delivery->consumer->flush ? delivery->consumer->flush(delivery->consumer) : status;
}

void delivery_report_unnamed(const struct delivery *delivery, double total_weight, struct diag *diag)
{
	for (size_t i = 0; i <= RUNTIME_COUNT; i++) {
		double percent = 100 * (double)delivery->unnamed_weights[i] / total_weight;
		if (!delivery->unnamed_weights[i] || percent <= UNNAMED_PERCENT_MAX)
			continue;
		if (i < RUNTIME_COUNT)
			diag_warn(diag, "%.0f%% of the profile %s", percent, runtime_table[i]->remedy);
		else
			diag_warn(diag,
			          "%.0f%% of the profile is in compiled code that no /tmp/perf-PID.map named; "
			          "run node with --perf-basic-prof, or java with -XX:+PreserveFramePointer "
			          "-XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit%s",
			          percent,
			          delivery->consumer->flush
			                  ? " and write a .svg or .folded, which can wait for its exit"
			                  : "");
	}
}
