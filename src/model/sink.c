#include "model/sink.h"

void sink_init(struct sink *sink, const struct sink_opts *opts, struct diag *diag)
{
	*sink = (struct sink){ .opts = *opts, .diag = diag, .profile = profile_new(opts->keeps_runs) };
}

void sink_release(struct sink *sink)
{
	profile_free(sink->profile);
	sink->profile = NULL;
	callgraph_release(&sink->graph);
	trace_release(&sink->trace);
	gpu_release(&sink->gpu);
	pipeline_release(&sink->pipeline);
}

void sink_begin_input(struct sink *sink, struct input *in)
{
	sink->in = in;
	sink->records = sink->records_of_other_kinds = 0;
	sink->stated_unit = sink->used_weight = sink->has_times = false;
}

/* Counts that were already summed can be weighed only as what they are. */
static bool weight_is_native(const struct sink *sink)
{
	const char *wanted = sink->opts.weight;
	if (!sink->stated_unit)
		return strcmp(wanted, "samples") == 0;
	return strcmp(wanted, sink->profile->traits.unit) == 0 ||
	       (strcmp(wanted, "time") == 0 && profile_is_time(sink->profile));
}

int sink_end_input(struct sink *sink)
{
	const char *name = sink->in->name;
	if (sink->records == sink->records_of_other_kinds)
		return 0;
	if (!sink->stated_unit && !sink->unitless_input)
		sink->unitless_input = name;
	if (sink->opts.time_range.given && !sink->has_times)
		return diag_error(sink->diag, "%s: --time-range needs time stamps, and this input has none", name);
	if (sink->opts.weight && !sink->used_weight && !weight_is_native(sink))
		return diag_error(sink->diag, "%s: this input cannot be weighed by '%s'; it counts %s", name,
		                  sink->opts.weight, sink->stated_unit ? sink->profile->traits.unit : "samples");
	return 0;
}

struct model sink_take_model(struct sink *sink)
{
	trace_sort(&sink->trace);
	struct model model = { sink->profile, sink->graph, sink->trace, sink->pipeline, sink->gpu };
	if (sink->unit_source && sink->unitless_input)
		diag_warn(sink->diag, "%s states no unit; its counts are taken as %s, like those of %s",
		          sink->unitless_input, model.profile->traits.unit, sink->unit_source);
	sink->profile = NULL;
	sink->graph = (struct callgraph){ 0 };
	sink->trace = (struct trace){ 0 };
	sink->pipeline = (struct pipeline){ 0 };
	sink->gpu = (struct gpu){ 0 };
	return model;
}

int sink_check_depth(struct sink *sink, size_t depth)
{
	if (unlikely(depth > PROFILE_DEPTH_MAX))
		return input_error(sink->in, "the stack is deeper than the limit of %d frames", PROFILE_DEPTH_MAX);
	return 0;
}

static int add(struct sink *sink, node_id stack, const struct weight weight[COLUMN_COUNT])
{
	if (sink_check_depth(sink, sink->profile->nodes[stack].depth) < 0)
		return -1;
	if (unlikely(!profile_add(sink->profile, stack, weight)))
		return input_error(sink->in, "the counts add up to more than the limit of 2^64 - 1");
	return 0;
}

static COLD int refuse_mixture(struct sink *sink)
{
	return input_error(sink->in, "stacks with two counts (before and after) cannot be merged with stacks with one");
}

int sink_sample(struct sink *sink, node_id stack, struct weight weight)
{
	if (unlikely(sink->profile->differential))
		return refuse_mixture(sink);
	return add(sink, stack, (struct weight[COLUMN_COUNT]){ [COLUMN_VALUE] = weight });
}

int sink_sample_pair(struct sink *sink, node_id stack, struct weight before, struct weight after)
{
	if (!sink->profile->differential && !profile_is_empty(sink->profile))
		return refuse_mixture(sink);
	profile_make_differential(sink->profile);
	return add(sink, stack, (struct weight[COLUMN_COUNT]){ [COLUMN_VALUE] = after, [COLUMN_BEFORE] = before });
}

int sink_span(struct sink *sink, struct span_series *series, struct span span)
{
	if (!span_series_add(series, (struct span_totals){ 1, span.duration_ns, span.duration_ns, span.duration_ns }))
		return input_error(sink->in, "the durations add up to more than the limit of 2^64 - 1");
	if (sink->opts.keeps_timeline)
		VECTOR_PUSH(series->spans, span);
	else
		VECTOR_PUSH(series->durations, (struct duration_count){ span.duration_ns, 1 });
	return 0;
}

void sink_counter(struct sink *sink, struct counter_series *counter, struct counter_point point)
{
	counter_series_add(counter, point.value);
	if (sink->opts.keeps_timeline)
		VECTOR_PUSH(counter->points, point);
}

int sink_unit(struct sink *sink, struct slice unit)
{
	char word[PROFILE_UNIT_SIZE] = { 0 };
	for (size_t i = 0; i < unit.len && i + 1 < sizeof(word); i++) {
		word[i] = unit.ptr[i];
		if ((unsigned char)word[i] <= ' ' || word[i] == ';')
			word[i] = '_';
	}

	char *known = sink->profile->traits.unit;
	if (sink->unit_source && strcmp(known, word) != 0)
		return input_error(sink->in, "counts in %s cannot be merged with the counts in %s of %s", word, known,
		                   sink->unit_source);
	if (!sink->unit_source)
		sink->unit_source = sink->in->name;
	memcpy(known, word, sizeof(word));
	sink->stated_unit = true;
	return 0;
}

bool sink_weighs(struct sink *sink, const char *name)
{
	bool wanted = sink->opts.weight && strcmp(sink->opts.weight, name) == 0;
	sink->used_weight |= wanted;
	return wanted;
}

void sink_set_start(struct sink *sink, uint64_t time_ns)
{
	sink->start_ns = time_ns;
	sink->has_times = true;
}

bool sink_keeps_time(struct sink *sink, uint64_t time_ns)
{
	if (!sink->has_times)
		sink_set_start(sink, time_ns);
	const struct time_range *range = &sink->opts.time_range;
	uint64_t elapsed_ns = time_ns - MIN_OF(time_ns, sink->start_ns);
	return !range->given || (elapsed_ns >= range->begin_ns && elapsed_ns < range->end_ns);
}

bool sink_keeps_interval(const struct sink *sink, uint64_t begin_ns, uint64_t end_ns)
{
	const struct time_range *range = &sink->opts.time_range;
	return !range->given || (end_ns - MIN_OF(end_ns, sink->start_ns) >= range->begin_ns &&
	                         begin_ns - MIN_OF(begin_ns, sink->start_ns) < range->end_ns);
}
