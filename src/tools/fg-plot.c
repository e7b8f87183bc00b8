#include "analysis/heap.h"
#include "render/export/atrace.h"
#include "render/export/chrome.h"
#include "render/plot/plot.h"
#include "tools/filter.h"

#define WIDTH_MIN_PX 300
#define FORMAT_NAMES "svg, chrome or atrace"

struct tool_opts {
	enum output_format format; /* none: by the output's extension */
	struct pattern_set tracks;
	struct plot_opts plot;
};

static const enum output_format offered[] = { OUTPUT_SVG, OUTPUT_CHROME, OUTPUT_ATRACE, OUTPUT_NONE };

static const struct filter_description description = {
	.tool = "fg-plot",
	.formats = offered,
	.usage = "[OPTION]... [FILE]...",
	.text = "Draw the spans and counters of a trace over time, in one interactive SVG, or\n"
		"write them for ui.perfetto.dev. With no FILE, or -, read standard input.\n"
		"\n"
		"  fg-plot --pipeline pipeline.dot gst.log > plot.svg\n"
		"  fg-plot -o trace.json gst.log\n",
};

static const char *parse_format(void *field, const char *value)
{
	enum output_format *format = field;
	*format = output_format_named(offered, value);
	return *format ? NULL : FORMAT_NAMES;
}

static void list_formats(struct buffer *names)
{
	output_format_list(offered, names);
}

static const char *parse_width(void *field, const char *value)
{
	return cli_positive_uint(field, value) || *(unsigned *)field < WIDTH_MIN_PX ? "300 pixels or more" : NULL;
}

static const struct cli_option options[] = {
	{ CLI_OPTION("to", "FORMAT", parse_format, struct tool_opts, format), .choices = list_formats,
	  .help = FORMAT_NAMES "; -o FILE.json and FILE.atrace choose too" },
	{ CLI_OPTION("track", "RE", pattern_set_parse, struct tool_opts, tracks),
	  .help = "keep only the series whose \"KIND NAME\" matches (repeat for \"or\")" },
	{ CLI_OPTION("title", "TEXT", cli_string, struct tool_opts, plot.title), .help = "the heading" },
	{ CLI_OPTION("width", "N", parse_width, struct tool_opts, plot.width_px),
	  .help = "the picture's width in pixels" },
	{ CLI_OPTION("static", NULL, cli_flag, struct tool_opts, plot.no_script), .help = "leave out the script" },
	{ 0 },
};

static bool is_left_out(const struct pattern_set *tracks, struct slice kind, struct slice name)
{
	CLEANUP(buffer_release) struct buffer label = { 0 };
	return tracks->newest && !pattern_set_matches(tracks, trace_label(&label, kind, name));
}

/* Returns how many series are left. Those that the format cannot show go too. */
static size_t choose_tracks(struct trace *trace, const struct pattern_set *tracks, enum output_format format,
                            struct time_range range)
{
	size_t shown = 0;
	for (size_t i = 0; i < trace->series.count; i++) {
		struct span_series *series = trace->series.items[i];
		series->is_hidden = is_left_out(tracks, series->kind, series->name) || format == OUTPUT_ATRACE ||
		                    (format == OUTPUT_CHROME && !series->spans.count);
		shown += !series->is_hidden;
	}
	for (size_t i = 0; i < trace->counters.count; i++) {
		struct counter_series *counter = trace->counters.items[i];
		counter_series_take_edges(counter);
		if (format != OUTPUT_SVG)
			counter_series_look_forward(counter, range.given ? trace->start_ns + range.begin_ns : 0);
		counter->is_hidden = is_left_out(tracks, counter->kind, counter->name) || !counter->samples;
		shown += !counter->is_hidden;
	}
	for (size_t i = 0; i < trace->lanes.count; i++) {
		struct lane *lane = trace->lanes.items[i];
		lane->is_hidden = is_left_out(tracks, lane->kind, lane->name);
		shown += !lane->is_hidden;
	}
	return shown;
}

static int explain_nothing(struct filter *filter, const struct trace *trace, bool has_patterns)
{
	const char *why = "has no spans or counters; fg-svg draws stacks";
	if (trace->series.count || trace->counters.count || trace->lanes.count)
		why = has_patterns ? "has no series that --track matches; fg-report lists them"
		                   : "has nothing that this output can show; try --to svg";
	else if (sample_choice_names_threads(&filter->choices.sink.choice))
		why = "has no spans of such a thread; fg-report --table threads lists them";
	else if (filter->choices.sink.choice.time_range.given)
		why = "has no spans or counters within --time-range";
	return diag_error(&filter->diag, "nothing to plot: %s %s", filter->input_name, why);
}

static int plot(struct filter *filter, const struct tool_opts *opts)
{
	CLEANUP(model_release) struct model model = { 0 };
	enum output_format format = filter->output.format;
	filter->choices.sink.keeps_trace = filter->choices.sink.keeps_timeline = true;
	filter->choices.sink.keeps_source = format == OUTPUT_ATRACE;
	filter->choices.sink.keeps_heap = true;
	if (filter_load_model(filter, &model) < 0)
		return -1;
	heap_add_counter(&model, filter->choices.sink.choice.time_range);
	size_t shown = choose_tracks(&model.trace, &opts->tracks, format, filter->choices.sink.choice.time_range);

	CLEANUP(output_freep) struct output *out = destination_open(&filter->output, !shown, &filter->diag);
	if (!out)
		return -1;
	if (format == OUTPUT_CHROME)
		chrome_write(out, &model.trace);
	else if (format == OUTPUT_ATRACE)
		atrace_write(out, &model.trace);
	else
		plot_write(out, &model, filter->choices.sink.choice.time_range, &opts->plot);
	if (output_commit(out) < 0)
		return -1;
	return shown ? 0 : explain_nothing(filter, &model.trace, opts->tracks.newest != NULL);
}

static void tool_opts_release(struct tool_opts *opts)
{
	pattern_set_release(&opts->tracks);
}

int main(int argc, char **argv)
{
	CLEANUP(tool_opts_release) struct tool_opts opts = { 0 };
	CLEANUP(filter_release) struct filter filter;
	filter_init(&filter, &description, argc, argv);
	VECTOR_PUSH(filter.cli.groups, (struct cli_group){ "Plotting", options, &opts, false });

	int status;
	if (!filter_parse(&filter, &opts.format, &status))
		return status;
	return plot(&filter, &opts) < 0 ? STATUS_FAILED : STATUS_DONE;
}
