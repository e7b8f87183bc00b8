#include "model/idle.h"
#include "model/sink-private.h"

struct sink *sink_new(const struct sink_opts *opts, struct diag *diag)
{
	struct sink *sink = mem_alloc(1, sizeof(*sink));
	*sink = (struct sink){
		.opts = *opts,
		.diag = diag,
		.model.profile = profile_new(),
		.chooses_origins = sample_choice_names_threads(&opts->choice) || opts->choice.labels.count,
		.input.name = "the input",
	};
	sink->opts.keeps_threads |= opts->choice.drops_idle;
	sink->opts.keeps_metrics |= opts->choice.drops_idle && opts->weight;
	sink->may_log = sink->opts.keeps_threads || opts->keeps_times || opts->keeps_metrics || opts->keeps_order;
	sink->chooses = sink->chooses_origins || opts->choice.time_range.given;
	sink->model.profile->log.keeps_order = opts->keeps_order;
	return sink;
}

void sink_free(struct sink *sink)
{
	if (!sink)
		return;
	model_release(&sink->model);
	intmap_release(&sink->verdicts);
	buffer_release(&sink->offered);
	strtab_release(&sink->label_keys);
	mem_free(sink);
}

void sink_freep(struct sink **sink)
{
	sink_free(*sink);
}

void sink_begin_input(struct sink *sink, const char *name, struct input *in)
{
	sink->input_count++;
	sink->input = (struct sink_input){ .name = name, .in = in };
	sink->offered.len = 0;
	strtab_release(&sink->label_keys);
	sink_add_traits(sink, (struct profile_traits){ .written_ns = in ? in->written_ns : 0 });
}

int sink_end_input(struct sink *sink)
{
	struct trace *trace = &sink->model.trace;
	if (sink->input.has_times && (!trace->has_start || sink->input.start_ns < trace->start_ns))
		trace->start_ns = sink->input.start_ns;
	trace->has_start |= sink->input.has_times;
	if (sink->input.records == sink->input.other_records)
		return 0;
	return sink_check_choice(sink) < 0 ? -1 : sink_check_weight(sink);
}

void sink_end_inputs(struct sink *sink)
{
	sink->input = (struct sink_input){ .name = sink->input_count == 1 ? sink->input.name : "the input" };
	sink->opts.choice.time_range.given = false;
	sink_set_start(sink, 0);
}

static void report_log(const struct sink *sink)
{
	char limit[NUMBER_TEXT_MAX] = "", width[NUMBER_TEXT_MAX] = "";
	number_format_grouped(limit, SAMPLE_LOG_EXACT_MAX);
	number_format_duration(width, sink->model.profile->log.bucket_ns);
	diag_note(sink->diag, "with over %s samples, times are kept in buckets of %s; weights are exact", limit, width);
}

static int check_lines(const struct sink *sink)
{
	const struct profile *profile = sink->model.profile;
	if (!sink->opts.needs_lines || profile->frames->has_lines || profile_is_empty(profile) ||
	    sink->lines_are_explained)
		return 0;
	if (!sink->lines_are_excused)
		return diag_error(sink->diag,
		                  "%s: --lines needs source lines, and there are none; they come with fg-record's "
		                  "pictures, perf.data, perf script -F +srcline and pprof, among others",
		                  sink->input.name);
	diag_warn(sink->diag, "%s has no source lines; its programs had no debug information", sink->input.name);
	return 0;
}

int sink_take_model(struct sink *sink, struct model *model)
{
	struct profile *profile = sink->model.profile;
	if (check_lines(sink) < 0)
		return -1;
	if (sink->counted_samples > 0)
		profile->traits.sample_weight = sink->counted_weight / sink->counted_samples;
	if (sink->input_count > 1)
		sink_set_noise(sink, NULL);
	trace_sort(&sink->model.trace);
	sample_log_close(&profile->log);
	if (sink->opts.choice.drops_idle && !profile_is_empty(profile) && !idle_drop(profile))
		return diag_error(sink->diag,
		                  "%s: --no-idle needs threads and the time that they waited, as a picture or a .pb.gz "
		                  "of fg-record --off-cpu has them",
		                  sink->input.name);
	if (profile->log.has_widened)
		report_log(sink);
	if (sink->opts.debug_folders.count && !sink->seeks_programs)
		diag_warn(sink->diag, "--debug-dir has no effect here: it serves perf.data, pprof with build ids, and "
		                      "the text of perf script under --inline");
	if (sink->has_lost_metrics)
		diag_warn(sink->diag, "only the first %d metrics are kept", METRICS_MAX);
	if (sink->unit_source && sink->unitless_input)
		diag_warn(sink->diag, "%s states no unit; its counts are taken as %s, like those of %s",
		          sink->unitless_input, profile_unit(profile), sink->unit_source);
	*model = sink->model;
	sink->model = (struct model){ 0 };
	return 0;
}

const struct sink_opts *sink_wants(const struct sink *sink)
{
	return &sink->opts;
}

cli_list sink_debug_folders(struct sink *sink)
{
	sink->seeks_programs = true;
	return sink->opts.debug_folders;
}

struct diag *sink_diag(const struct sink *sink)
{
	return sink->diag;
}

struct input *sink_input(const struct sink *sink)
{
	return sink->input.in;
}

unsigned sink_input_number(const struct sink *sink)
{
	return sink->input_count;
}

COLD int sink_error(struct sink *sink, const char *format, ...)
{
	CLEANUP(buffer_release) struct buffer message = { 0 };
	BUFFER_ADD_VARARGS(&message, format);
	if (sink->input.in)
		return input_error(sink->input.in, "%s", buffer_string(&message));
	return diag_error(sink->diag, "%s: %s", sink->input.name, buffer_string(&message));
}

void sink_count_records(struct sink *sink, uint64_t count)
{
	sink->input.records += count;
}

void sink_count_other_record(struct sink *sink)
{
	sink->input.records++;
	sink->input.other_records++;
}

uint64_t sink_records(const struct sink *sink)
{
	return sink->input.records;
}

const struct profile *sink_profile(const struct sink *sink)
{
	return sink->model.profile;
}

void sink_add_traits(struct sink *sink, struct profile_traits traits)
{
	struct profile_traits *known = &sink->model.profile->traits;
	if (!known->sampled[0])
		memcpy(known->sampled, traits.sampled, sizeof(known->sampled));
	known->written_ns = MAX_OF(known->written_ns, traits.written_ns);
	known->icicle |= traits.icicle;
	known->estimated |= traits.estimated;
	known->from_picture |= traits.from_picture;
}

void sink_set_noise(struct sink *sink, struct noise *noise)
{
	struct profile *profile = sink->model.profile;
	mem_free(profile->noise);
	profile->noise = noise;
	profile->traits.had_noise |= noise != NULL;
}

frame_id sink_frame(struct sink *sink, struct slice name)
{
	return profile_frame(sink->model.profile, name);
}

node_id sink_child(struct sink *sink, node_id parent, frame_id frame)
{
	return profile_child(sink->model.profile, parent, frame);
}

uint32_t sink_depth(const struct sink *sink, node_id stack)
{
	return sink->model.profile->nodes[stack].depth;
}

int sink_check_depth(struct sink *sink, size_t depth)
{
	if (unlikely(depth > PROFILE_DEPTH_MAX))
		return sink_error(sink, "the stack is deeper than the limit of %d frames", PROFILE_DEPTH_MAX);
	return 0;
}

module_id sink_module(struct sink *sink, struct module module)
{
	if (module.build_id.len)
		sink_excuse_lines(sink, false);
	if (!sink->opts.keeps_addresses)
		module.start = module.end = module.file_offset = 0;
	return sink->opts.keeps_modules ? frames_add_module(sink->model.profile->frames, module) : 0;
}

file_id sink_file(struct sink *sink, struct slice path)
{
	return sink->opts.keeps_lines ? frames_add_file(sink->model.profile->frames, path) : 0;
}

frame_id sink_detail(struct sink *sink, struct frame frame)
{
	if (!sink->opts.keeps_lines && !sink->opts.keeps_modules)
		return frame.function;
	frame.address = sink->opts.keeps_addresses ? frame.address : 0;
	frame.kind = sink->opts.keeps_modules ? frame.kind : FRAME_NATIVE;
	frame.line = frame.file ? frame.line : 0;
	return frames_add(sink->model.profile->frames, frame);
}

frame_id sink_frame_at_line(struct sink *sink, frame_id frame, struct slice file, uint64_t line)
{
	if (!sink->opts.keeps_lines)
		return frame;
	struct frame detail = frames_get(sink->model.profile->frames, frame);
	detail.file = sink_file(sink, file);
	detail.line = line <= INT32_MAX ? (uint32_t)line : 0;
	return sink_detail(sink, detail);
}

void sink_excuse_lines(struct sink *sink, bool says_why)
{
	sink->lines_are_explained |= says_why;
	sink->lines_are_excused = true;
}

static COLD int refuse_sum(struct sink *sink)
{
	return sink_error(sink, "the counts add up to more than the limit of 2^64 - 1");
}

static COLD int refuse_mixture(struct sink *sink)
{
	return sink_error(sink, "stacks with two counts (before and after) cannot be merged with stacks with one");
}

static NOINLINE bool log_what_is_kept(struct sink *sink, struct sample sample)
{
	const struct sink_opts *opts = &sink->opts;
	struct profile *profile = sink->model.profile;
	sample.has_time &= opts->keeps_times;
	sample.time_ns = sample.has_time ? sample.time_ns - MIN_OF(sample.time_ns, sink->input.start_ns) : 0;
	sample.span_ns = sample.has_time ? sample.span_ns : 0;
	sample.thread = opts->keeps_threads ? sample.thread : 0;
	sample.labels = opts->keeps_metrics ? sample.labels : 0;
	sample.count = opts->keeps_metrics ? sample.count : 0;
	if (profile->log.samples.count || opts->keeps_order || sample.has_time || sample.thread || sample.labels ||
	    sample.count || sample.metric >= profile_column_count(profile))
		return profile_log(profile, &sample);
	return profile_add(profile, sample.stack, sample.metric, sample.weight);
}

static inline int add(struct sink *sink, struct sample sample)
{
	if (unlikely(sink->chooses) && !(sink_keeps(sink, &sample) && sink_clip(sink, &sample)))
		return 0;
	if (sink_check_depth(sink, sink_depth(sink, sample.stack)) < 0)
		return -1;
	if (sample.metric == SINK_SHOWN_COUNTS) {
		sample.metric = METRIC_SHOWN;
		sample.weight = weight_of(sample.count);
	}
	bool fits = sink->may_log ? log_what_is_kept(sink, sample)
	                          : profile_add(sink->model.profile, sample.stack, sample.metric, sample.weight);
	return likely(fits) ? 0 : refuse_sum(sink);
}

int sink_add(struct sink *sink, const struct sample *sample)
{
	if (unlikely(sink->model.profile->differential))
		return refuse_mixture(sink);
	if (sample->has_time && unlikely(!sink->input.has_times))
		sink_set_start(sink, sample->time_ns);
	if (sample->metric == METRIC_SHOWN && sample->count) {
		sink->counted_weight += (double)sample->weight.whole;
		sink->counted_samples += (double)sample->count;
	}
	return sample->metric == SINK_NO_METRIC ? 0 : add(sink, *sample);
}

int sink_sample(struct sink *sink, node_id stack, struct weight weight)
{
	if (unlikely(sink->model.profile->differential))
		return refuse_mixture(sink);
	if (sink->chooses || sink->opts.keeps_order || sink->model.profile->log.samples.count)
		return add(sink, (struct sample){ .weight = weight, .stack = stack });
	if (sink_check_depth(sink, sink_depth(sink, stack)) < 0)
		return -1;
	return likely(profile_add(sink->model.profile, stack, METRIC_SHOWN, weight)) ? 0 : refuse_sum(sink);
}

int sink_sample_pair(struct sink *sink, node_id stack, struct weight before, struct weight after)
{
	struct profile *profile = sink->model.profile;
	if (!profile->differential && (!profile_is_empty(profile) || profile->log.samples.count))
		return refuse_mixture(sink);
	profile_make_differential(profile);
	if (add(sink, (struct sample){ .weight = after, .stack = stack }) < 0)
		return -1;
	return add(sink, (struct sample){ .weight = before, .stack = stack, .metric = METRIC_BEFORE });
}

struct callgraph *sink_graph(struct sink *sink)
{
	return &sink->model.graph;
}

struct pipeline *sink_pipeline(struct sink *sink)
{
	return &sink->model.pipeline;
}

struct gpu *sink_gpu(struct sink *sink)
{
	return &sink->model.gpu;
}

struct display *sink_display(struct sink *sink)
{
	return &sink->model.display;
}

struct trace *sink_trace(struct sink *sink)
{
	return &sink->model.trace;
}

int sink_span(struct sink *sink, struct span_series *series, struct span span)
{
	if (!span_series_add(series, (struct span_totals){ 1, span.duration_ns, span.duration_ns, span.duration_ns }))
		return sink_error(sink, "the durations add up to more than the limit of 2^64 - 1");
	if (sink->opts.keeps_timeline)
		VECTOR_PUSH(series->spans, span);
	else
		VECTOR_PUSH(series->durations, (struct duration_count){ span.duration_ns, 1 });
	return 0;
}

bool sink_counter(struct sink *sink, struct counter_series *counter, struct counter_point point)
{
	if (!sink_keeps_interval(sink, point.time_ns, point.time_ns)) {
		bool is_after = sink_keeps_interval(sink, 0, point.time_ns);
		if (!counter->has_edge[is_after] || (point.time_ns < counter->edges[is_after].time_ns) == is_after)
			counter->edges[is_after] = point;
		counter->has_edge[is_after] = true;
		return false;
	}
	counter_series_add(counter, point.value);
	if (sink->opts.keeps_timeline)
		VECTOR_PUSH(counter->points, point);
	return true;
}
