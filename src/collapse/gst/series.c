#include "collapse/gst/series.h"

#include <inttypes.h>
#include <math.h>

/* The log prints a load with six decimals and CTF stores a float; both must give the same. */
#define LOAD_STEPS 1e6
/* Encoders add 1000 hours to their stamps so that none is negative, which would flatten every other line of the chart.
 */
#define ENCODER_OFFSET_NS (UINT64_C(3600000) * 1000000000)

static const struct {
	const char *kind;
	const char *unit; /* NULL: a span */
} tracers[GST_TRACER_COUNT] = {
	[GST_PROCTIME] = { "proctime", NULL },          [GST_ELEMENT_LATENCY] = { "element-latency", NULL },
	[GST_INTERLATENCY] = { "interlatency", NULL },  [GST_LATENCY] = { "latency", NULL },
	[GST_SCHEDULETIME] = { "scheduletime", NULL },  [GST_FRAMERATE] = { "framerate", "fps" },
	[GST_BITRATE] = { "bitrate", "bit/s" },         [GST_CPUUSAGE] = { "cpuusage", "percent" },
	[GST_QUEUELEVEL] = { "queuelevel", "buffers" }, [GST_BUFFER] = { "buffer-size", "bytes" },
	[GST_PERF_FPS] = { "perf-framerate", "fps" },   [GST_PERF_BPS] = { "perf-bitrate", "bit/s" },
	[GST_PERF_CPU] = { "perf-cpu", "percent" },     [GST_STATS_TIME] = { "stats", NULL },
	[GST_STATS_BUFFER] = { "stats", "bytes" },      [GST_THREAD_RUSAGE] = { "rusage", "percent" },
	[GST_PROCESS_RUSAGE] = { "rusage", "percent" },
};

void gst_series_release(struct gst_series *series)
{
	buffer_release(&series->name);
}

static struct slice name_of(struct gst_series *series, const struct gst_record *record)
{
	series->name.len = 0;
	switch (record->tracer) {
	case GST_INTERLATENCY:
	case GST_LATENCY:
		buffer_add(&series->name, record->from);
		buffer_add_string(&series->name, TRACE_PATH_ARROW);
		buffer_add(&series->name, record->pad);
		return buffer_slice(&series->name);
	case GST_CPUUSAGE:
		buffer_printf(&series->name, "cpu%u", record->core);
		return buffer_slice(&series->name);
	case GST_THREAD_RUSAGE:
		buffer_printf(&series->name, "thread 0x%" PRIx64, record->usage.id);
		return buffer_slice(&series->name);
	case GST_PROCESS_RUSAGE:
		buffer_printf(&series->name, "process %" PRIu64, record->usage.id);
		return buffer_slice(&series->name);
	case GST_STATS_BUFFER:
	case GST_SCHEDULETIME:
	case GST_FRAMERATE:
	case GST_BITRATE:
	case GST_BUFFER:
		return record->pad;
	default:
		return record->element;
	}
}

static void add_other(struct sink *sink, const char *kind, const char *unit, struct slice name, uint64_t time_ns,
                      uint64_t value)
{
	if (value != GST_NONE)
		sink_counter(sink, trace_counter(sink_trace(sink), kind, name, unit),
		             (struct counter_point){ time_ns, (double)value });
}

static void add_queue_level(struct sink *sink, struct counter_series *buffers, const struct gst_record *record)
{
	uint64_t count = record->level[GST_BUFFERS].size;
	bool is_full = false;
	for (int measure = 0; measure < GST_MEASURE_COUNT; measure++) {
		uint64_t size = record->level[measure].size, limit = record->level[measure].limit;
		/* The level is taken just after a buffer has left, so a full queue shows one short of its limit. */
		is_full |= count && limit && limit != GST_NONE && size != GST_NONE &&
		           size >= limit - MIN_OF(limit, size / count);
	}
	buffers->is_queue_level = true;
	buffers->full_samples += is_full;
	buffers->empty_samples += count == 0;
	sink_counter(sink, buffers, (struct counter_point){ record->time_ns, (double)count });
	add_other(sink, "queuelevel-bytes", "bytes", record->element, record->time_ns, record->level[GST_BYTES].size);
	add_other(sink, "queuelevel-time", "ns", record->element, record->time_ns, record->level[GST_TIME_NS].size);
}

static void end_cpu_tick(struct gst_series *series, struct sink *sink)
{
	if (series->cores > 1)
		sink_counter(
			sink, trace_counter(sink_trace(sink), "cpuusage", slice_from("average"), "percent"),
			(struct counter_point){ series->load_sum.time_ns, series->load_sum.value / series->cores });
	series->cores = 0;
	series->load_sum.value = 0;
}

static void add_load(struct gst_series *series, struct sink *sink, struct counter_series *core,
                     const struct gst_record *record)
{
	struct counter_point load = { record->time_ns, round(record->value * LOAD_STEPS) / LOAD_STEPS };
	if (record->core <= series->last_core)
		end_cpu_tick(series, sink);
	series->last_core = record->core;
	series->cores++;
	series->load_sum = (struct counter_point){ load.time_ns, series->load_sum.value + load.value };
	sink_counter(sink, core, load);
}

/* `name` says whose it is. */
static void add_usage(struct buffer *name, struct sink *sink, const struct gst_record *record)
{
	const struct {
		const char *suffix, *unit;
		double value;
	} values[] = {
		{ " load", "percent", (double)record->usage.current / 10 },
		{ " average load", "percent", (double)record->usage.average / 10 },
		{ " CPU time", "ns", (double)record->usage.time_ns },
	};
	size_t len = name->len;
	for (size_t i = 0; i < ARRAY_LEN(values); i++) {
		name->len = len;
		buffer_add_string(name, values[i].suffix);
		sink_counter(sink,
		             trace_counter(sink_trace(sink), tracers[record->tracer].kind, buffer_slice(name),
		                           values[i].unit),
		             (struct counter_point){ record->time_ns, values[i].value });
	}
}

int gst_series_add(struct gst_series *series, struct sink *sink, const struct gst_record *record)
{
	const char *kind = tracers[record->tracer].kind, *unit = tracers[record->tracer].unit;
	struct slice name = name_of(series, record);
	if (!unit) {
		struct span_series *spans = trace_series(sink_trace(sink), kind, name);
		spans->role = record->tracer < GST_TIMERS ? SPAN_WORK : SPAN_LATENCY;
		uint64_t start_ns = record->time_ns - MIN_OF(record->time_ns, record->duration_ns);
		return sink_span(sink, spans, (struct span){ start_ns, record->duration_ns });
	}

	if (record->tracer == GST_BUFFER) {
		add_other(sink, kind, unit, name, record->time_ns, record->size_bytes);
		add_other(sink, "buffer-pts", "ns", name, record->time_ns,
		          record->pts_ns == GST_NONE || record->pts_ns < ENCODER_OFFSET_NS
		                  ? record->pts_ns
		                  : record->pts_ns - ENCODER_OFFSET_NS);
	} else if (record->tracer == GST_STATS_BUFFER) {
		add_other(sink, kind, unit, name, record->time_ns, record->size_bytes);
	} else if (record->tracer == GST_THREAD_RUSAGE || record->tracer == GST_PROCESS_RUSAGE) {
		add_usage(&series->name, sink, record);
	} else if (record->tracer == GST_QUEUELEVEL) {
		add_queue_level(sink, trace_counter(sink_trace(sink), kind, name, unit), record);
	} else if (!isfinite(record->value)) {
		return 0;
	} else if (record->tracer == GST_CPUUSAGE) {
		add_load(series, sink, trace_counter(sink_trace(sink), kind, name, unit), record);
	} else {
		sink_counter(sink, trace_counter(sink_trace(sink), kind, name, unit),
		             (struct counter_point){ record->time_ns, record->value });
	}
	return 0;
}

void gst_series_finish(struct gst_series *series, struct sink *sink)
{
	end_cpu_tick(series, sink);
	for (size_t i = 0; i < sink_trace(sink)->series.count; i++) {
		struct span_series *spans = sink_trace(sink)->series.items[i];
		element_id element = strtab_find(&sink_pipeline(sink)->names, spans->name);
		bool is_timing = false;
		for (enum gst_tracer timer = 0; timer < GST_TIMERS; timer++)
			is_timing |= slice_is(spans->kind, tracers[timer].kind);
		if (is_timing && element != STRTAB_NONE &&
		    element_role(sink_pipeline(sink), &sink_pipeline(sink)->elements.items[element]) > ELEMENT_WORKS)
			spans->role = SPAN_WAITING;
	}
}
