#include "collapse/json/chrome-emit.h"

#include "collapse/json/chrome-slices.h"

#define SLICES_METRIC "slices"

static int offer_slices(struct chrome_metrics *metrics, struct sink *sink, bool is_alone)
{
	struct measure slices = { slice_from(SLICES_METRIC), slice_from(METRIC_UNIT_NS), false,
		                  metrics->has_samples ? MEASURE_OTHER : MEASURE_USUAL };
	metrics->has_slices = true;
	if (is_alone && !sink_wants(sink)->weight) /* the only metric needs no name */
		return sink_unit(sink, slices.unit);
	if (metrics->has_samples && !sink_wants(sink)->weight)
		diag_note(sink_diag(sink), "%s: showing its samples; for its slices, give --weight " SLICES_METRIC,
		          sink_input(sink)->name);
	return sink_offer(sink, &slices, 1, &metrics->slices);
}

static int offer_samples(struct chrome_metrics *metrics, struct sink *sink, bool is_javascript)
{
	const struct sink_opts *wants = sink_wants(sink);
	const char *name = is_javascript ? "javascript" : "sampled";
	/* Slices have no counts, so those can only be the samples'. */
	bool is_usual = !metrics->has_slices || (wants->weight && strcmp(wants->weight, METRIC_COUNTS) == 0);
	struct measure samples = { slice_from(name), slice_from(METRIC_UNIT_NS), true,
		                   is_usual ? MEASURE_USUAL : MEASURE_OTHER };
	metrics->has_samples = true;
	if (!is_usual && !wants->weight && !wants->keeps_timeline)
		diag_note(sink_diag(sink), "%s: showing " SLICES_METRIC "; for its %s stacks, give --weight %s",
		          sink_input(sink)->name, is_javascript ? "JavaScript" : "sampled", name);
	return sink_offer(sink, &samples, 1, &metrics->samples);
}

static int emit_samples(const struct chrome_events *events, const call_samples *samples, struct sink *sink,
                        metric_id metric, uint64_t shift_ns)
{
	struct sample sample = { .metric = metric, .has_time = true };
	for (size_t i = 0; i < samples->count; i++) {
		const struct call_sample *taken = &samples->items[i];
		if (!i || taken[-1].thread != taken->thread)
			sample.thread = chrome_events_thread(events, sink, taken->thread);
		sample.weight = weight_of(taken->length_ns);
		sample.count = taken->count;
		sample.time_ns = (uint64_t)taken->time_ns + shift_ns;
		sample.stack = taken->stack;
		if (sink_add(sink, &sample) < 0)
			return -1;
	}
	return 0;
}

static void note_misfits(struct sink *sink, struct chrome_misfits misfits)
{
	if (misfits.unpaired)
		diag_note(sink_diag(sink),
		          "%s: B events that last to the trace's end, or E events without a start: %zu",
		          sink_input(sink)->name, misfits.unpaired);
	if (misfits.crossed)
		diag_note(sink_diag(sink), "%s: E events that name an outer event, but close the innermost: %zu",
		          sink_input(sink)->name, misfits.crossed);
}

int chrome_emit(struct chrome_metrics *metrics, struct chrome_events *events, struct chrome_samples *samples,
                struct sink *sink)
{
	if (chrome_samples_resolve(samples) < 0)
		return -1;
	size_t sample_count = samples->list.count;
	if (!events->list.count && !sample_count)
		return 0;
	struct chrome_misfits misfits = chrome_events_pair(events);
	int64_t first_ns = INT64_MAX;
	bool has_slices = !sample_count && !metrics->has_samples; /* Hermes marks each thread with one of no length */
	for (size_t i = 0; i < events->list.count; i++) {
		first_ns = MIN_OF(first_ns, events->list.items[i].start_ns);
		has_slices |= events->list.items[i].end_ns > events->list.items[i].start_ns;
	}
	for (size_t i = 0; i < sample_count; i++)
		first_ns = MIN_OF(first_ns, samples->list.items[i].time_ns);
	uint64_t shift_ns = (uint64_t)-MIN_OF(first_ns, 0);
	sink_count_records(sink, events->list.count + sample_count);
	sink_set_start(sink, (uint64_t)first_ns + shift_ns);

	if (has_slices && !metrics->has_slices &&
	    offer_slices(metrics, sink, !sample_count && !metrics->has_samples) < 0)
		return -1;
	if (sample_count && !metrics->has_samples && offer_samples(metrics, sink, samples->pieces.count > 0) < 0)
		return -1;
	metric_id slices = metrics->has_slices ? metrics->slices : SINK_NO_METRIC;
	if (!metrics->has_slices || sink_shows(sink, slices))
		note_misfits(sink, misfits);
	if (chrome_slices_emit(events, sink, slices, shift_ns) < 0)
		return -1;
	return emit_samples(events, &samples->list, sink, metrics->samples, shift_ns);
}
