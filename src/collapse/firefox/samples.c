#include "collapse/firefox/samples.h"

#include "base/clock.h"
#include "collapse/firefox/stacks.h"

#define AMOUNT_MAX 0x1p62

/* The first that a profile has is its usual one. */
enum quantity { SAMPLES, TRACED_TIME, BYTES, NATIVE_ALLOCATIONS, JS_ALLOCATIONS, CPU, QUANTITIES };

static const struct {
	const char *name, *unit;
} quantities[QUANTITIES] = {
	[SAMPLES] = { METRIC_COUNTS, "" },
	[TRACED_TIME] = { "time", METRIC_UNIT_NS },
	[BYTES] = { "bytes", "bytes" },
	[NATIVE_ALLOCATIONS] = { "native-allocations", "bytes" },
	[JS_ALLOCATIONS] = { "js-allocations", "bytes" },
	[CPU] = { METRIC_CPU, METRIC_UNIT_NS },
};

struct emitter {
	struct sink *sink;
	const struct firefox_profile *profile;
	struct firefox_stacks *stacks;
	bool has[QUANTITIES];
	metric_id metrics[QUANTITIES];
	double start_ms, cpu_scale;
	struct sample base; /* the thread and its root */
};

static size_t length_of(const struct firefox_series *series)
{
	return series->is_whole ? series->columns[COLUMN_STACK].count : 0;
}

static enum quantity quantity_of(const struct firefox_thread *thread, enum firefox_series_kind kind)
{
	if (kind != SERIES_SAMPLES)
		return kind == SERIES_JS_ALLOCATIONS ? JS_ALLOCATIONS : NATIVE_ALLOCATIONS;
	struct slice type = thread->series[kind].weight_type;
	return slice_is(type, "tracing-ms") ? TRACED_TIME : slice_is(type, "bytes") ? BYTES : SAMPLES;
}

/* NaN if it has none. */
static double time_of(const struct firefox_series *series, size_t row, double previous_ms)
{
	if (series->columns[COLUMN_TIME].count)
		return firefox_cell(&series->columns[COLUMN_TIME], row);
	return previous_ms + firefox_cell(&series->columns[COLUMN_TIME_DELTA], row);
}

static void survey(struct emitter *emitter, const struct firefox_thread *thread, enum firefox_series_kind kind)
{
	const struct firefox_series *series = &thread->series[kind];
	double time_ms = 0;
	for (size_t row = 0; row < length_of(series); row++) {
		time_ms = time_of(series, row, time_ms);
		emitter->start_ms = fmin(emitter->start_ms, time_ms);
		emitter->has[quantity_of(thread, kind)] = true;
		emitter->has[CPU] |= emitter->cpu_scale > 0 && firefox_cell(&series->columns[COLUMN_CPU], row) > 0;
	}
}

static int offer(struct emitter *emitter)
{
	struct measure measures[QUANTITIES];
	metric_id metrics[QUANTITIES];
	size_t count = 0;
	for (size_t i = 0; i < QUANTITIES; i++) {
		if (!emitter->has[i])
			continue;
		measures[count] = (struct measure){ slice_from(quantities[i].name), slice_from(quantities[i].unit),
			                            false, count ? MEASURE_OTHER : MEASURE_USUAL };
		if (count && i != CPU && !sink_wants(emitter->sink)->weight)
			diag_note(sink_diag(emitter->sink), "%s: showing %s; it also has --weight %s",
			          sink_input(emitter->sink)->name, measures[0].name.ptr, quantities[i].name);
		count++;
	}
	if (sink_offer(emitter->sink, measures, count, metrics) < 0)
		return -1;
	for (size_t i = QUANTITIES; i--;)
		emitter->metrics[i] = emitter->has[i] ? metrics[--count] : SINK_NO_METRIC;
	return 0;
}

static int add(struct emitter *emitter, struct sample sample, enum quantity quantity, double amount)
{
	if (!(amount > 0))
		return 0;
	if (amount >= AMOUNT_MAX)
		return sink_error(emitter->sink, "a sample weighs more than the limit of 2^62");
	sample.metric = emitter->metrics[quantity];
	sample.weight = weight_of((uint64_t)(quantity == SAMPLES ? amount : round(amount)));
	if (quantity == SAMPLES)
		sample.weight.nanos =
			(uint32_t)fmin(round(fmod(amount, 1) * WEIGHT_NANOS_PER_WHOLE), WEIGHT_NANOS_PER_WHOLE - 1);
	return sink_add(emitter->sink, &sample);
}

/* A negative allocation is a release. */
static int add_series(struct emitter *emitter, const struct firefox_series *series, enum quantity quantity)
{
	if (emitter->metrics[quantity] == SINK_NO_METRIC && emitter->metrics[CPU] == SINK_NO_METRIC)
		return 0;
	const firefox_column *stacks = &series->columns[COLUMN_STACK], *weights = &series->columns[COLUMN_WEIGHT];
	if (weights->count && weights->count != stacks->count)
		return sink_error(emitter->sink, "a thread has %zu samples but %zu weights", stacks->count,
		                  weights->count);
	bool has_times = !slice_is(emitter->profile->time_unit, "bytes");
	double time_ms = 0;
	for (size_t row = 0; row < stacks->count; row++) {
		double weight = weights->count ? weights->items[row] : 1;
		if (weight < 0 && quantity != NATIVE_ALLOCATIONS)
			return sink_error(
				emitter->sink,
				"a sample has a negative weight, as in a comparison; give the two profiles to fg-diff");
		time_ms = time_of(series, row, time_ms);
		double time_ns = round((time_ms - emitter->start_ms) * NS_PER_MS);
		struct sample sample = emitter->base;
		sample.has_time = has_times && time_ns < AMOUNT_MAX;
		sample.time_ns = sample.has_time ? (uint64_t)time_ns : 0;
		if (!isnan(stacks->items[row]))
			sample.stack = firefox_stacks_get(emitter->stacks, firefox_row(stacks, row));
		if (add(emitter, sample, quantity, quantity == TRACED_TIME ? weight * NS_PER_MS : weight) < 0 ||
		    add(emitter, sample, CPU, firefox_cell(&series->columns[COLUMN_CPU], row) * emitter->cpu_scale) < 0)
			return -1;
	}
	return 0;
}

static int add_thread(struct emitter *emitter, const struct firefox_thread *thread)
{
	struct sink *sink = emitter->sink;
	for (enum firefox_series_kind kind = 0; kind < SERIES_KINDS; kind++) {
		if (!length_of(&thread->series[kind]))
			continue;
		struct frame root = { .function = sink_frame(sink,
			                                     thread->name.len ? thread->name : slice_from("[unknown]")),
			              .kind = FRAME_THREAD };
		emitter->base.stack = sink_child(sink, PROFILE_ROOT, sink_detail(sink, root));
		emitter->base.thread =
			sink_thread(sink, (struct sampled_thread){ thread->name, thread->pid, thread->tid });
		firefox_stacks_enter(emitter->stacks, &thread->tables, emitter->base.stack);
		sink_count_records(sink, length_of(&thread->series[kind]));
		if (add_series(emitter, &thread->series[kind], quantity_of(thread, kind)) < 0)
			return -1;
	}
	return 0;
}

int firefox_samples_add(const struct firefox_profile *profile, struct sink *sink)
{
	/* Windows counts cycles of no fixed length. */
	struct emitter emitter = { .sink = sink, .profile = profile, .start_ms = NAN };
	emitter.cpu_scale = slice_is(profile->cpu_unit, "ns") ? 1 : slice_is(profile->cpu_unit, "µs") ? NS_PER_US : 0;
	for (size_t i = 0; i < profile->threads.count; i++)
		for (enum firefox_series_kind kind = 0; kind < SERIES_KINDS; kind++)
			survey(&emitter, &profile->threads.items[i], kind);
	if (offer(&emitter) < 0)
		return -1;
	if (!isnan(emitter.start_ms) && !slice_is(profile->time_unit, "bytes"))
		sink_set_start(sink, 0);
	emitter.stacks = firefox_stacks_new(sink, &profile->shared);
	int status = 0;
	for (size_t i = 0; status == 0 && i < profile->threads.count; i++)
		status = add_thread(&emitter, &profile->threads.items[i]);
	if (status == 0)
		status = firefox_stacks_report(emitter.stacks);
	firefox_stacks_free(emitter.stacks);
	return status;
}
