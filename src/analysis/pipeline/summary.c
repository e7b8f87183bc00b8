#include "analysis/pipeline/summary.h"

#include "analysis/android/frames.h"
#include "analysis/android/steps.h"
#include "analysis/pipeline/verdict.h"
#include "analysis/sentence.h"

#define LISTED_MAX 6
/* Shares of a queue's samples. */
#define FULL_SHARE 0.5
#define EMPTY_SHARE 0.9

/* interlatency has a series for each pad on the way; only a sink's pads are sink pads. */
static bool is_end_to_end(const struct span_series *series)
{
	struct slice name = series->name;
	while (is_digit(slice_last(name)) || slice_last(name) == '_')
		name.len--;
	return slice_is(series->kind, "latency") ||
	       (slice_is(series->kind, "interlatency") && slice_ends_with(name, "sink"));
}

static void describe_latency(struct buffer *text, const struct trace *trace)
{
	size_t count = 0;
	for (size_t i = 0; i < trace->series.count; i++) {
		const struct span_series *series = trace->series.items[i];
		if (!series->totals.count || !is_end_to_end(series) || ++count > LISTED_MAX)
			continue;
		buffer_add_string(text, "End-to-end latency: ");
		sentence_add_duration(text, (double)series->totals.total_ns / (double)series->totals.count);
		buffer_add_string(text, " on average, ");
		sentence_add_duration(text, (double)series->totals.max_ns);
		buffer_add_string(text, " at most (");
		sentence_add_name(text, series->name);
		buffer_add_string(text, ").\n");
	}
	if (count > LISTED_MAX)
		buffer_printf(text, "The spans table has %zu more end-to-end latencies.\n", count - LISTED_MAX);
}

static void describe_queues(struct buffer *text, const struct trace *trace, bool full)
{
	size_t count = 0;
	for (size_t i = 0; i < trace->counters.count; i++) {
		const struct counter_series *level = trace->counters.items[i];
		double share = (double)(full ? level->full_samples : level->empty_samples) / (double)level->samples;
		if (!level->is_queue_level || share < (full ? FULL_SHARE : EMPTY_SHARE) || ++count > LISTED_MAX)
			continue;
		if (count == 1)
			buffer_add_string(text, full ? "Queues that run full, so that what follows them is too slow: "
			                             : "Queues that run empty, so that what follows them keeps up: ");
		else
			buffer_add_string(text, ", ");
		sentence_add_name(text, level->name);
		buffer_printf(text, " (%.0f%% of buffers)", 100 * share);
	}
	if (count > LISTED_MAX)
		buffer_printf(text, " and %zu more", count - LISTED_MAX);
	if (count)
		buffer_add_string(text, ".\n");
}

void summary_describe(struct buffer *text, const struct model *model)
{
	verdict_describe(text, &model->pipeline);
	describe_latency(text, &model->trace);
	describe_queues(text, &model->trace, true);
	describe_queues(text, &model->trace, false);
	drawn_frames_describe(text, &model->display);
	batches_describe(text, &model->gpu);
}
