#include "tools/recorder-output.h"

#include <errno.h>
#include <unistd.h>

#include "analysis/lines.h"
#include "machine/events.h"
#include "machine/to-sink.h"
#include "machine/to-text.h"

#define DEFAULT_PICTURE "flamegraph.svg"
#define OLD_PICTURE DEFAULT_PICTURE ".old"
#define KEPT_PICTURE "." DEFAULT_PICTURE ".tmp"
#define HOTTEST_COUNT 5
#define INPUT_NAME "the recording"

static const enum output_format offered[] = {
	OUTPUT_PERF_TEXT, OUTPUT_SVG, OUTPUT_FOLDED, OUTPUT_PPROF, OUTPUT_SPEEDSCOPE, OUTPUT_NONE,
};

/* Names from the habits of perf record are refused before the run, which may be hard to repeat. */
static int choose_format(struct destination *destination, struct diag *diag)
{
	const char *path = destination->path;
	if (path_has_extension(path, "data") || path_has_extension(path, "data.gz"))
		return diag_error(diag, "%s: perf.data is not written; name a .svg, a .folded or a text file", path);
	if (path_has_extension(path, "zst"))
		return diag_error(diag, "%s: zstd is not written; name a .gz, or pipe the output through zstd", path);
	return destination_choose(destination, offered, OUTPUT_NONE, diag);
}

/* The text of perf script has each sample as it was taken, and whatever reads it does the folding. */
static const char *flag_beyond_text(const struct recorder_output_opts *opts)
{
	const struct perf_opts *names = &opts->names;
	if (opts->choices.sink.weight || opts->choices.selection.prefix.count)
		return opts->choices.sink.weight ? "weight" : "prefix";
	if (opts->choices.sink.choice.drops_idle)
		return "no-idle";
	for (const struct cli_option *option = perf_naming_options; option->name; option++)
		if (*(const bool *)((const char *)names + option->offset))
			return option->name;
	return NULL;
}

/* Try the flags on a sample of the event, so that a mistake does not cost the run. */
static int check_choices(const struct sink_opts *opts, const struct sampler_opts *sampler, struct diag *diag)
{
	const char *event = sampler->event;
	CLEANUP(sink_freep) struct sink *sink = sink_new(opts, diag);
	CLEANUP(perf_events_release) struct perf_events events = { .sink = sink, .has_waits = sampler->off_cpu };
	sink_begin_input(sink, INPUT_NAME, NULL);
	sink_set_start(sink, 0);
	sink_thread(sink, (struct sampled_thread){ slice_from(event), 1, 1 });
	if (perf_events_count(&events, slice_from(event), UINT64_MAX, &(struct perf_metrics){ 0 }) < 0)
		return -1;
	return sink_end_input(sink);
}

int recorder_output_init(struct recorder_output *output, struct recorder_output_opts *opts,
                         const struct sampler_opts *sampler, struct diag *diag)
{
	*output = (struct recorder_output){ .opts = opts, .diag = diag };
	output->is_default_picture = !opts->path && isatty(STDOUT_FILENO);
	const char *path = output->is_default_picture ? DEFAULT_PICTURE : opts->path;
	output->destination.path = path;
	output->uses_stdout = !path || strcmp(path, "-") == 0;
	if (choose_format(&output->destination, diag) < 0 || check_choices(&opts->choices.sink, sampler, diag) < 0)
		return -1;
	bool is_text = output->destination.format == OUTPUT_PERF_TEXT;
	if (is_text && flag_beyond_text(opts))
		return diag_error(
			diag,
			"--%s does not apply to the text of perf script; give it to the tool that reads that, "
			"or write a .svg, .folded, .pb.gz or .json with -o",
			flag_beyond_text(opts));
	output->out = destination_open(&output->destination, false, diag);
	if (!output->out)
		return -1;

	writer_ask(output->destination.format, &opts->writing, &opts->choices.sink);
	opts->choices.sink.keeps_lines |= output->is_default_picture;
	output->sink = choices_new_sink(&opts->choices, diag);
	sink_begin_input(output->sink, INPUT_NAME, NULL);
	output->naming = perf_binary_opts(&opts->names, !opts->no_inline, output->sink);
	output->consumer = is_text ? stacks_to_text(output->out, output->sink, &opts->choices.selection)
	                           : stacks_to_sink(&opts->names, &output->naming, output->sink);
	if (sampler->off_cpu && is_text)
		output_string(output->out, PERF_WAITS_COMMENT "\n");
	else if (sampler->off_cpu)
		stacks_to_sink_expect_waits(output->consumer);
	return 0;
}

void recorder_output_release(struct recorder_output *output)
{
	if (output->consumer)
		output->consumer->free(output->consumer);
	sink_free(output->sink);
	output_free(output->out);
}

static struct slice name_with_hottest_line(const struct profile *profile, const line_list *lines, frame_id function,
                                           struct buffer *text)
{
	struct line_weights hottest = { 0 };
	for (size_t i = 0; i < lines->count; i++)
		if (lines->items[i].function == function && lines->items[i].line &&
		    weight_compare(lines->items[i].weights.self, hottest.weights.self) > 0)
			hottest = lines->items[i];
	text->len = 0;
	if (!hottest.line)
		return profile_frame_name(profile, function);
	frames_add_name_with_line(profile->frames,
	                          (struct frame){ .function = function, .file = hottest.file, .line = hottest.line },
	                          text);
	return buffer_slice(text);
}

/* A long name is cut, but not its place. */
static const char *excerpt_with_place(struct slice name, struct buffer *text)
{
	const char *open = slice_ends_with(name, ")") ? slice_find_last_byte(name, '(') : NULL;
	open = open ? open : slice_end(name);
	text->len = 0;
	buffer_add_string(text, DIAG_EXCERPT(slice_between(name.ptr, open)));
	buffer_add_string(text, DIAG_EXCERPT(slice_between(open, slice_end(name))));
	return buffer_string(text);
}

static void show_hottest(const struct profile *profile, struct diag *diag)
{
	CLEANUP(mem_freep) struct function_weights *functions = functions_weigh(profile, METRIC_SHOWN);
	CLEANUP(buffer_release) struct buffer line = { 0 }, excerpt = { 0 };
	line_list lines = lines_weigh(profile);
	for (int rank = 0; rank < HOTTEST_COUNT && profile_function_count(profile); rank++) {
		frame_id hottest = 0;
		for (frame_id frame = 1; frame < profile_function_count(profile); frame++)
			if (weight_compare(functions[frame].self, functions[hottest].self) > 0)
				hottest = frame;
		if (weight_is_zero(functions[hottest].self))
			break;
		diag_note(diag, "%5.1f%%  %s",
		          weight_percent(functions[hottest].self, profile_total(profile, METRIC_SHOWN)),
		          excerpt_with_place(name_with_hottest_line(profile, &lines, hottest, &line), &excerpt));
		functions[hottest].self = weight_of(0);
	}
	mem_free(lines.items);
}

/* The earlier picture gets a second name first, and replaces the .old one only once the new picture is in place. */
static int commit_and_keep_old(struct recorder_output *output)
{
	if (access(DEFAULT_PICTURE, F_OK) < 0)
		return output_commit(output->out);
	unlink(KEPT_PICTURE);
	bool is_kept = link(DEFAULT_PICTURE, KEPT_PICTURE) == 0 || rename(DEFAULT_PICTURE, KEPT_PICTURE) == 0;
	int error = errno;
	if (output_commit(output->out) < 0) {
		if (is_kept && rename(KEPT_PICTURE, DEFAULT_PICTURE) == 0)
			unlink(KEPT_PICTURE); /* rename leaves both names of one file */
		return -1;
	}
	if (!is_kept || rename(KEPT_PICTURE, OLD_PICTURE) < 0)
		diag_warn(output->diag, "cannot keep the earlier picture as " OLD_PICTURE ": %s",
		          strerror(is_kept ? errno : error));
	return 0;
}

int recorder_output_commit(struct recorder_output *output)
{
	if (output->destination.format == OUTPUT_PERF_TEXT)
		return output_commit(output->out);
	const struct choices *choices = &output->opts->choices;
	CLEANUP(model_release) struct model model = { 0 };
	bool has_samples = sink_records(output->sink) > 0;
	if (sink_take_model(output->sink, &model) < 0)
		return -1;
	const char *why_empty = choices_explain_emptiness(choices, model.profile);
	selection_apply(&choices->selection, &model);
	const struct profile *profile = model.profile;
	if (has_samples && profile_is_empty(profile))
		diag_warn(output->diag, INPUT_NAME " %s", why_empty);
	if (output->is_default_picture && profile_is_empty(profile)) {
		diag_note(output->diag, "there is nothing to draw, so " DEFAULT_PICTURE " is not written");
		return 0;
	}
	if (writer_write(output->destination.format, output->out, profile, &output->opts->writing, output->diag) < 0)
		return -1;
	if ((output->is_default_picture ? commit_and_keep_old(output) : output_commit(output->out)) < 0)
		return -1;

	if (output->is_default_picture) {
		diag_note(output->diag, "wrote " DEFAULT_PICTURE "; the hottest functions, by their own share%s:",
		          profile->frames->has_lines ? ", with their hottest line" : "");
		show_hottest(profile, output->diag);
	}
	return 0;
}
