/* The GPU's mean frequency and busy rate while each batch ran. */
#include <math.h>

#include "analysis/android/steps.h"

struct integral {
	long double area;
	uint64_t known_ns;
};

/* A time in which a value held. */
struct step {
	uint64_t start_ns, end_ns;
	double value;
	struct integral before;
};

struct curve {
	VECTOR(struct step) steps;
};

static void curve_release(struct curve *curve)
{
	mem_free(curve->steps.items);
}

static struct integral integral_within(const struct step *step, uint64_t time_ns)
{
	uint64_t length_ns = MIN_OF(time_ns, step->end_ns) - step->start_ns;
	return (struct integral){ step->before.area + (long double)step->value * length_ns,
		                  step->before.known_ns + length_ns };
}

static void add_step(struct curve *curve, uint64_t start_ns, uint64_t end_ns, double value)
{
	struct step step = { .start_ns = start_ns, .end_ns = end_ns, .value = value };
	if (curve->steps.count)
		step.before = integral_within(&curve->steps.items[curve->steps.count - 1], start_ns);
	VECTOR_PUSH(curve->steps, step);
}

static struct integral integral_until(const struct curve *curve, uint64_t time_ns)
{
	size_t low = 0, high = curve->steps.count;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (curve->steps.items[middle].start_ns <= time_ns)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? integral_within(&curve->steps.items[low - 1], time_ns) : (struct integral){ 0 };
}

/* Over the part of the time that the curve covers. */
static double mean_between(const struct curve *curve, uint64_t start_ns, uint64_t end_ns)
{
	struct integral from = integral_until(curve, start_ns), to = integral_until(curve, end_ns);
	return to.known_ns > from.known_ns ? (double)((to.area - from.area) / (to.known_ns - from.known_ns)) : NAN;
}

/* Several events report the same thing; the most frequent one has the most detail. */
static const struct counter_series *finest_counter(const struct trace *trace, const char *kind)
{
	static const struct counter_series none;
	const struct counter_series *finest = &none;
	for (size_t i = 0; i < trace->counters.count; i++) {
		const struct counter_series *counter = trace->counters.items[i];
		if (slice_is(counter->kind, kind) && counter->points.count > finest->points.count)
			finest = counter;
	}
	return finest;
}

/* A frequency holds until the next one. Zero means asleep, which no batch runs at. */
static void trace_frequency(struct curve *curve, const struct counter_series *counter)
{
	const struct counter_point *points = counter->points.items;
	for (size_t i = 0; i < counter->points.count; i++)
		if (points[i].value > 0)
			add_step(curve, points[i].time_ns,
			         i + 1 < counter->points.count ? points[i + 1].time_ns : UINT64_MAX, points[i].value);
}

/* A busy rate is that of the time since the one before. */
static void trace_busy(struct curve *curve, const struct counter_series *counter)
{
	uint64_t previous_ns = 0;
	for (size_t i = 0; i < counter->points.count; i++) {
		struct counter_point point = counter->points.items[i];
		uint64_t window_ns = MIN_OF(point.time_ns - previous_ns, COUNTER_COVERS_MAX_NS);
		add_step(curve, point.time_ns - window_ns, point.time_ns, point.value);
		previous_ns = point.time_ns;
	}
}

void batches_find_load(struct gpu *gpu, const struct trace *trace)
{
	CLEANUP(curve_release) struct curve frequency = { 0 };
	CLEANUP(curve_release) struct curve busy = { 0 };
	const struct counter_series *clock = finest_counter(trace, GPU_FREQUENCY_KIND);
	for (size_t i = 0; i < clock->points.count; i++)
		gpu->highest_hz = fmax(gpu->highest_hz, clock->points.items[i].value);
	trace_frequency(&frequency, clock);
	trace_busy(&busy, finest_counter(trace, GPU_BUSY_KIND));

	for (size_t i = 0; i < gpu->batches.count; i++) {
		struct gpu_batch *batch = &gpu->batches.items[i];
		uint64_t start_ns = known_or(batch->hardware_start_ns, batch->submitted_ns);
		uint64_t end_ns =
			is_known(batch->hardware_start_ns) ? start_ns + batch->hardware_ns : batch->retired_ns;
		bool has_interval = is_known(end_ns) && start_ns < end_ns;
		batch->frequency_hz = has_interval ? round(mean_between(&frequency, start_ns, end_ns)) : NAN;
		batch->busy_percent = has_interval ? mean_between(&busy, start_ns, end_ns) : NAN;
	}
}

uint64_t batch_clock_saving_ns(const struct gpu *gpu, const struct gpu_batch *batch)
{
	uint64_t running_ns = known_or(batch->hardware_ns, batch_flight_ns(batch));
	if (isnan(batch->frequency_hz) || !is_known(running_ns))
		return GPU_UNKNOWN;
	double saving_ns = round((double)running_ns * fmax(1 - batch->frequency_hz / gpu->highest_hz, 0));
	return saving_ns < (double)running_ns ? (uint64_t)saving_ns : running_ns;
}
