/* A lane for each context, with its batches and their stages, and one that shows which batch had the hardware. */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/android/steps.h"

#define LANE_KIND "gpu"
#define LABEL_SIZE 48

struct run {
	uint64_t start_ns, end_ns;
	const struct gpu_batch *batch;
};

/* Goes through time, giving each moment to the most urgent ring that has a batch running. */
struct sweep {
	struct trace *trace;
	uint64_t now_ns;
	struct run running[RING_COUNT];
	const struct gpu_batch *shown; /* in the lane's last span */
};

static void add_span(struct trace *trace, struct lane *lane, uint64_t start_ns, uint64_t end_ns, const char *label,
                     enum span_role role)
{
	if (start_ns < end_ns && is_known(end_ns))
		trace_add_to_lane(trace, lane, (struct span){ start_ns, end_ns - start_ns }, slice_from(label), role);
}

/* Such as "preempted 2 times by surfaceflinger (context 3), for 1.20 ms". */
static unsigned note_of(struct trace *trace, const struct gpu_batch *batch)
{
	if (!known_or(batch->preemptions, 0))
		return 0;
	CLEANUP(buffer_release) struct buffer text = { 0 };
	char lost[NUMBER_TEXT_MAX] = "";
	buffer_printf(&text, "preempted %" PRIu64 " time%s by ", batch->preemptions,
	              batch->preemptions == 1 ? "" : "s");
	for (unsigned i = 0; i < MIN_OF(batch->preemptor_count, (unsigned)GPU_PREEMPTORS_NAMED); i++) {
		struct gpu_preemptor by = batch->preemptors[i];
		buffer_add_string(&text, i ? " and " : "");
		buffer_add(&text, by.process);
		buffer_printf(&text, by.process.len ? " (context %" PRIu64 ")" : "context %" PRIu64, by.context);
	}
	number_format_duration(lost, batch->preempted_ns);
	buffer_printf(&text, "%s, for %s", batch->preemptor_count > GPU_PREEMPTORS_NAMED ? " and others" : "", lost);
	return trace_note(trace, buffer_slice(&text));
}

/* Labelled with its timestamp in every lane, which gives it the same colour. */
static void add_batch(struct trace *trace, struct lane *lane, struct run run)
{
	char label[LABEL_SIZE];
	size_t count = lane->spans.count;
	snprintf(label, sizeof(label), "%" PRIu64, run.batch->timestamp);
	add_span(trace, lane, run.start_ns, run.end_ns, label, SPAN_WORK);
	if (lane->spans.count > count)
		lane->spans.items[count].note = note_of(trace, run.batch);
}

static struct lane *context_lane(struct trace *trace, const struct gpu_batch *batch, struct buffer *name)
{
	name->len = 0;
	buffer_printf(name, "context %" PRIu64, batch->context);
	if (batch->process.len) {
		buffer_add_string(name, ", ");
		buffer_add(name, batch->process);
	}
	return trace_lane(trace, LANE_KIND, buffer_slice(name));
}

/* GPU_UNKNOWN is later than any time. The submitted line can come after the hardware has started; the queue wait is
 * then drawn shorter, so that stages do not overlap. */
static void add_to_context(struct trace *trace, const struct gpu_batch *batch, struct buffer *name)
{
	uint64_t running_ns = batch->hardware_start_ns, sent_ns = MIN_OF(batch->submitted_ns, running_ns);
	uint64_t start_ns = MIN_OF(batch->queued_ns, sent_ns), end_ns = known_or(batch->retired_ns, sent_ns);
	if (start_ns >= end_ns || !is_known(end_ns))
		return;
	struct lane *lane = context_lane(trace, batch, name);
	add_batch(trace, lane, (struct run){ start_ns, end_ns, batch });
	if (is_known(batch->queue_ns))
		add_span(trace, lane, start_ns, sent_ns, "queue", SPAN_WAITING);
	if (!is_known(running_ns)) {
		add_span(trace, lane, sent_ns, end_ns, "in flight", SPAN_WAITING);
		return;
	}
	add_span(trace, lane, sent_ns, running_ns, "ring", SPAN_WAITING);
	add_span(trace, lane, running_ns, running_ns + batch->hardware_ns, "hardware", SPAN_WORK);
}

static void sweep_until(struct sweep *sweep, struct lane *lane, uint64_t time_ns)
{
	for (const struct run *run = sweep->running; run < sweep->running + RING_COUNT; run++) {
		uint64_t end_ns = MIN_OF(run->end_ns, time_ns);
		if (!run->batch || end_ns <= sweep->now_ns)
			continue;
		if (run->batch == sweep->shown)
			lane->spans.items[lane->spans.count - 1].span.duration_ns += end_ns - sweep->now_ns;
		else
			add_batch(sweep->trace, lane, (struct run){ sweep->now_ns, end_ns, run->batch });
		sweep->shown = run->batch;
		sweep->now_ns = end_ns;
	}
	sweep->now_ns = time_ns;
}

static int by_start(const void *left, const void *right)
{
	const struct run *a = left, *b = right;
	return COMPARE(a->start_ns, b->start_ns);
}

static void add_hardware(struct trace *trace, const struct gpu *gpu)
{
	CLEANUP(mem_freep) struct run *runs = mem_alloc(gpu->batches.count, sizeof(*runs));
	size_t count = 0;
	for (size_t i = 0; i < gpu->batches.count; i++) {
		const struct gpu_batch *batch = &gpu->batches.items[i];
		if (!is_known(batch->hardware_start_ns) || !batch->hardware_ns)
			continue;
		struct run run = { batch->hardware_start_ns, batch->hardware_start_ns + batch->hardware_ns, batch };
		if (batch->ring == RING_COMPUTE)
			add_batch(trace, trace_lane(trace, LANE_KIND, slice_from("compute hardware")), run);
		else
			runs[count++] = run;
	}
	if (!count)
		return;
	qsort(runs, count, sizeof(*runs), by_start);
	struct lane *lane = trace_lane(trace, LANE_KIND, slice_from("hardware"));
	struct sweep sweep = { .trace = trace };
	for (size_t i = 0; i < count; i++) {
		uint64_t ring = batch_ring(runs[i].batch);
		sweep_until(&sweep, lane, runs[i].start_ns);
		sweep.running[ring < RING_COUNT ? ring : RING_COUNT - 1] = runs[i];
	}
	sweep_until(&sweep, lane, UINT64_MAX);
}

void batches_add_lanes(struct trace *trace, const struct gpu *gpu)
{
	CLEANUP(buffer_release) struct buffer name = { 0 };
	for (size_t i = 0; i < gpu->batches.count; i++)
		if (!gpu->batches.items[i].never_runs)
			add_to_context(trace, &gpu->batches.items[i], &name);
	add_hardware(trace, gpu);
}
