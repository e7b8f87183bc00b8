#include "collapse/gst/session.h"

#include "collapse/gst/dot.h"
#include "collapse/gst/handovers.h"
#include "collapse/gst/links.h"
#include "collapse/gst/series.h"
#include "collapse/gst/stats.h"
#include "collapse/gst/timings.h"

/* The first records tell which elements hand buffers to another thread. */
#define THREAD_RECORDS 20000
/* A thread stamps its line before it waits to write it. */
#define DISORDER_MAX_NS 200000000

struct gst_session {
	const struct gst_opts *opts;
	struct sink *sink;
	char *suggested_pipeline;
	struct gst_timings timings;
	struct link_prover prover;
	struct gst_handovers handovers;
	struct gst_series series;
	struct gst_sources sources, stats_sources;
	struct gst_stats stats;
	struct intmap threads, pids;
	uint64_t latest_ns;
	uint32_t latest_pid;
	uint64_t first_ns, last_ns; /* of the flow of buffers in the current run */
	unsigned input;
	bool has_records;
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
	gst_timings_init(&session->timings, sink);
	return session;
}

void gst_session_free(void *self)
{
	struct gst_session *session = self;
	mem_free(session->suggested_pipeline);
	gst_timings_release(&session->timings);
	gst_sources_release(&session->sources);
	gst_sources_release(&session->stats_sources);
	gst_stats_release(&session->stats);
	intmap_release(&session->threads);
	link_prover_release(&session->prover);
	gst_handovers_release(&session->handovers);
	intmap_release(&session->pids);
	gst_series_release(&session->series);
	mem_free(session);
}

void gst_session_suggest_pipeline(struct gst_session *session, const char *path)
{
	mem_free(session->suggested_pipeline);
	session->suggested_pipeline = mem_copy_string(path, strlen(path));
}

/* Its number in the pipeline. */
static uint32_t thread_of(struct gst_session *session, const struct gst_record *record)
{
	struct slice text = slice_trim_left(record->thread);
	if (!text.len)
		return 0;
	slice_eat(&text, "0x");
	uint64_t key = record->pid;
	for (size_t i = 0; i < text.len && text.ptr[i] != ' '; i++)
		key = key * 131 + (unsigned char)text.ptr[i];
	uint32_t *thread = intmap_put(&session->threads, key);
	if (!*thread)
		*thread = ++sink_pipeline(session->sink)->thread_count;
	return *thread;
}

static void end_run(struct gst_session *session)
{
	gst_stats_find_sinks(&session->stats, &session->stats_sources);
	uint64_t *run_ns = &sink_pipeline(session->sink)->run_ns;
	*run_ns += MIN_OF(session->last_ns - MIN_OF(session->first_ns, session->last_ns), UINT64_MAX - *run_ns);
	session->first_ns = UINT64_MAX;
	session->last_ns = 0;
}

/* Each input is a run of its own, on its own clock. So is each of several logs that were joined. */
static bool starts_run(struct gst_session *session, const struct gst_record *record)
{
	bool goes_back = record->time_ns < session->latest_ns && session->latest_ns - record->time_ns > DISORDER_MAX_NS;
	bool is_new = session->input != sink_input_number(session->sink);
	if (unlikely(record->pid != session->latest_pid || goes_back)) {
		uint32_t *is_known = intmap_put(&session->pids, record->pid);
		is_new |= goes_back && (!*is_known || record->pid == session->latest_pid) &&
		          (record->tracer < GST_PERF_FPS || record->tracer > GST_PERF_CPU);
		*is_known = 1;
	}
	session->latest_ns = record->time_ns;
	session->latest_pid = record->pid;
	return is_new;
}

static COLD int begin_run(struct gst_session *session)
{
	end_run(session);
	intmap_release(&session->threads);
	gst_timings_restart(&session->timings);
	if (session->input != sink_input_number(session->sink))
		gst_stats_release(&session->stats);
	session->input = sink_input_number(session->sink);
	session->has_records = sink_pipeline(session->sink)->is_traced = true;
	return sink_has_unit(session->sink) ? 0 : sink_unit(session->sink, slice_from(METRIC_UNIT_NS));
}

static void extend_run(struct gst_session *session, uint64_t end_ns, uint64_t duration_ns)
{
	session->first_ns = MIN_OF(session->first_ns, end_ns - MIN_OF(end_ns, duration_ns));
	session->last_ns = MAX_OF(session->last_ns, end_ns);
}

static int add_time(struct gst_session *session, const struct gst_record *record, bool in_range)
{
	uint64_t own_ns;
	if (gst_timings_add(&session->timings, record, thread_of(session, record), in_range, &own_ns) < 0)
		return -1;
	if (in_range)
		extend_run(session, record->time_ns,
		           sink_wants(session->sink)->choice.time_range.given ? own_ns : record->duration_ns);
	return 0;
}

static int add_to_trace(struct gst_session *session, const struct gst_record *record)
{
	if (!sink_wants(session->sink)->keeps_trace)
		return 0;
	if (record->tracer == GST_INTERLATENCY)
		gst_sources_add_delay(&session->sources, record->from, record->pad, record->duration_ns);
	return gst_series_add(&session->series, session->sink, record);
}

static NOINLINE int add_stats(struct gst_session *session, const struct gst_record *record, bool in_range)
{
	struct pipeline *pipeline = sink_pipeline(session->sink);
	if (record->tracer != GST_STATS_BUFFER) {
		gst_stats_declare(&session->stats, record);
		return 0;
	}
	struct gst_record push = *record;
	push.time_ns = record->stats.time_ns;
	if (!gst_stats_push(&session->stats, &push, thread_of(session, record), pipeline, &session->stats_sources,
	                    in_range))
		return 0;
	pipeline->has_pushes = true;
	pipeline->has_flow_out_of_range |= !in_range;
	if (in_range)
		extend_run(session, push.time_ns, 0);
	if (in_range && add_to_trace(session, &push) < 0)
		return -1;
	if (push.duration_ns == GST_NONE)
		return 0;
	push.tracer = GST_STATS_TIME;
	return add_time(session, &push, in_range) < 0 ? -1 : in_range ? add_to_trace(session, &push) : 0;
}

int gst_session_add(struct gst_session *session, const struct gst_record *record)
{
	struct sink *sink = session->sink;
	sink_count_records(sink, 1);
	if (unlikely(starts_run(session, record)) && begin_run(session) < 0)
		return -1;
	bool in_range = sink_keeps_time(sink, record->time_ns);
	if (unlikely(record->tracer >= GST_STATS_ELEMENT))
		return add_stats(session, record, in_range);
	if (record->tracer <= GST_SCHEDULETIME && record->duration_ns == GST_NONE)
		return 0;

	/* What shows the pipeline's shape counts at any time. */
	if (record->tracer == GST_PROCTIME || record->tracer == GST_INTERLATENCY)
		link_prover_add(&session->prover, record);
	if (unlikely(sink_records(sink) < THREAD_RECORDS) && record->thread.len &&
	    (record->tracer == GST_PROCTIME || record->tracer == GST_SCHEDULETIME))
		gst_handovers_add(&session->handovers, record, thread_of(session, record));
	if (record->tracer == GST_QUEUELEVEL) {
		element_id queue = pipeline_element(sink_pipeline(sink), record->element);
		sink_pipeline(sink)->elements.items[queue].has_queue_level = true;
	}
	if (record->tracer < GST_TIMERS) {
		if (add_time(session, record, in_range) < 0)
			return -1;
	} else if (in_range && record->tracer <= GST_SCHEDULETIME) {
		extend_run(session, record->time_ns, 0);
	}
	sink_pipeline(sink)->has_flow_out_of_range |= record->tracer <= GST_SCHEDULETIME && !in_range;
	if (record->tracer == GST_SCHEDULETIME && sink_wants(sink)->keeps_trace) {
		struct span gap = { record->time_ns - MIN_OF(record->time_ns, record->duration_ns),
			            record->duration_ns };
		gst_sources_add_gap(&session->sources, record->pad, thread_of(session, record), gap, in_range);
	}
	/* On a timeline, a level from before the range still holds within it. */
	if (!in_range && !(record->tracer == GST_QUEUELEVEL && sink_wants(sink)->keeps_timeline))
		return 0;
	return add_to_trace(session, record);
}

/* An element that its only feeder hands buffers to on another thread is a queue, whatever its name. */
static void find_thread_changes(struct pipeline *pipeline)
{
	for (size_t i = 0; i < pipeline->links.count; i++) {
		const struct element *from = &pipeline->elements.items[pipeline->links.items[i].from];
		struct element *to = &pipeline->elements.items[pipeline->links.items[i].to];
		if (from->thread && to->thread && !from->has_several_threads && !to->has_several_threads)
			to->only_holds |= from->thread != to->thread && !to->is_fed_on_its_thread;
	}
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
	end_run(session);
	if (gst_timings_conclude(&session->timings) < 0)
		return -1;
	if (path && !sink_pipeline(sink)->is_described &&
	    describe_pipeline(sink_pipeline(sink), path, sink_diag(sink)) < 0)
		return -1;
	if (!sink_pipeline(sink)->is_described)
		link_prover_conclude(&session->prover, sink_pipeline(sink));
	gst_handovers_conclude(&session->handovers, sink_pipeline(sink));
	find_thread_changes(sink_pipeline(sink));
	gst_sources_conclude(session->stats_sources.pads.count ? &session->stats_sources : &session->sources,
	                     sink_pipeline(sink));
	gst_series_finish(&session->series, sink);

	if (session->timings.has_several_processes)
		diag_warn(sink_diag(sink),
		          "several processes have elements of one name, whose figures are merged; to keep "
		          "them apart, put %%p in GST_DEBUG_FILE");

	if (session->has_records && !session->timings.has_any && !sink_wants(sink)->keeps_trace &&
	    !sink_wants(sink)->choice.time_range.given)
		diag_note(sink_diag(sink),
		          "no element was timed: stacks need GST_TRACERS=proctime; fg-report and fg-plot "
		          "show the other tracers");
	return 0;
}
