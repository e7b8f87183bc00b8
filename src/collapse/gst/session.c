#include "collapse/gst/session.h"

#include "collapse/gst/dot.h"
#include "collapse/gst/links.h"
#include "collapse/gst/series.h"

/* Two tracers measure the same thing, so they are summed apart. */
struct element_times {
	struct {
		uint64_t buffers, time_ns;
	} by_tracer[GST_ELEMENT_LATENCY + 1];
	uint32_t pid; /* of the latest record */
};

struct gst_session {
	const struct gst_opts *opts;
	struct sink *sink;
	char *suggested_pipeline;
	VECTOR(struct element_times) times; /* by element */
	unsigned first_timer;
	struct link_prover prover;
	struct gst_series series;
	bool has_records, has_several_processes;
};

const struct cli_option gst_options[] = {
	{ CLI_OPTION("pipeline", "FILE", cli_string, struct gst_opts, pipeline_path),
	  .help = "take the links between elements from this dot file" },
	{ 0 },
};

void *gst_session_new(const void *opts, struct sink *sink)
{
	struct gst_session *session = mem_alloc(1, sizeof(*session));
	session->opts = opts;
	session->sink = sink;
	session->first_timer = sink_pipeline(sink)->timer_count;
	sink_pipeline(sink)->timer_count += GST_ELEMENT_LATENCY + 1;
	return session;
}

void gst_session_free(void *self)
{
	struct gst_session *session = self;
	mem_free(session->suggested_pipeline);
	mem_free(session->times.items);
	link_prover_release(&session->prover);
	gst_series_release(&session->series);
	mem_free(session);
}

void gst_session_suggest_pipeline(struct gst_session *session, const char *path)
{
	mem_free(session->suggested_pipeline);
	session->suggested_pipeline = mem_copy_string(path, strlen(path));
}

static int add_time(struct gst_session *session, const struct gst_record *record)
{
	element_id element = pipeline_element(sink_pipeline(session->sink), record->element);
	while (session->times.count <= element)
		VECTOR_PUSH(session->times, (struct element_times){ 0 });
	struct element_times *times = &session->times.items[element];
	session->has_several_processes |= times->pid && record->pid && times->pid != record->pid;
	times->pid = record->pid;
	times->by_tracer[record->tracer].buffers++;
	uint64_t *sum_ns = &times->by_tracer[record->tracer].time_ns;
	if (__builtin_add_overflow(*sum_ns, record->duration_ns, sum_ns))
		return input_error(sink_input(session->sink), "the times add up to more than the limit of 2^64 - 1");
	if (sink_wants(session->sink)->keeps_times)
		sample_log_add(&sink_pipeline(session->sink)->timings,
		               (struct sample){ .weight = weight_of(record->duration_ns),
		                                .time_ns = record->time_ns -
		                                           MIN_OF(record->time_ns, sink_start(session->sink)),
		                                .stack = element,
		                                .metric = (metric_id)(session->first_timer + record->tracer),
		                                .has_time = true });
	return 0;
}

int gst_session_add(struct gst_session *session, const struct gst_record *record)
{
	struct sink *sink = session->sink;
	sink_count_records(sink, 1);
	session->has_records = true;
	if (unlikely(!sink_has_unit(sink)) && sink_unit(sink, slice_from(METRIC_UNIT_NS)) < 0)
		return -1;
	bool in_range = sink_keeps_time(sink, record->time_ns);
	if (record->tracer <= GST_SCHEDULETIME && record->duration_ns == GST_NONE)
		return 0;

	/* What shows the pipeline's shape counts at any time. */
	if (record->tracer == GST_PROCTIME || record->tracer == GST_INTERLATENCY)
		link_prover_add(&session->prover, record);
	if (record->tracer == GST_QUEUELEVEL) {
		element_id queue = pipeline_element(sink_pipeline(sink), record->element);
		sink_pipeline(sink)->elements.items[queue].has_queue_level = true;
	}
	/* On a timeline, a level from before the range still holds within it. */
	if (!in_range && !(record->tracer == GST_QUEUELEVEL && sink_wants(sink)->keeps_timeline))
		return 0;
	if (record->tracer <= GST_ELEMENT_LATENCY && add_time(session, record) < 0)
		return -1;
	return sink_wants(sink)->keeps_trace ? gst_series_add(&session->series, sink, record) : 0;
}

static int settle_times(struct gst_session *session)
{
	for (size_t id = 0; id < session->times.count; id++) {
		const struct element_times *times = &session->times.items[id];
		struct element *element = &sink_pipeline(session->sink)->elements.items[id];
		enum gst_tracer tracer = times->by_tracer[GST_PROCTIME].buffers ? GST_PROCTIME : GST_ELEMENT_LATENCY;
		element->timers |= 1U << (session->first_timer + tracer);
		element->buffers += times->by_tracer[tracer].buffers;
		if (__builtin_add_overflow(element->time_ns, times->by_tracer[tracer].time_ns, &element->time_ns))
			return diag_error(sink_diag(session->sink),
			                  "the times add up to more than the limit of 2^64 - 1");
	}
	return 0;
}

static int describe_pipeline(struct pipeline *pipeline, const char *path, struct diag *diag)
{
	if (gst_dot_read(path, pipeline, diag) < 0)
		return -1;
	pipeline->is_described = true;
	for (size_t id = 0; id < pipeline->elements.count; id++) {
		const struct element *element = &pipeline->elements.items[id];
		if (element->buffers && !element->class_name.len) {
			diag_warn(diag, "%s lacks the element '%s' of the trace; is it of the same pipeline?", path,
			          DIAG_EXCERPT(element->name));
			break;
		}
	}
	return 0;
}

int gst_session_finish(void *self)
{
	struct gst_session *session = self;
	struct sink *sink = session->sink;
	const char *path = session->opts->pipeline_path ? session->opts->pipeline_path : session->suggested_pipeline;
	if (settle_times(session) < 0)
		return -1;
	if (path && !sink_pipeline(sink)->is_described &&
	    describe_pipeline(sink_pipeline(sink), path, sink_diag(sink)) < 0)
		return -1;
	if (!sink_pipeline(sink)->is_described)
		link_prover_conclude(&session->prover, sink_pipeline(sink));
	gst_series_finish(&session->series, sink);

	if (session->has_several_processes)
		diag_warn(sink_diag(sink),
		          "several processes have elements of one name, whose figures are merged; to keep "
		          "them apart, put %%p in GST_DEBUG_FILE");

	if (session->has_records && !session->times.count && !sink_wants(sink)->keeps_trace &&
	    !sink_wants(sink)->choice.time_range.given)
		diag_note(sink_diag(sink),
		          "no element was timed: stacks need GST_TRACERS=proctime; fg-report and fg-plot "
		          "show the other tracers");
	return 0;
}
