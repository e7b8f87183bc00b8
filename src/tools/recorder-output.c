#include "tools/recorder-output.h"

#include <errno.h>
#include <unistd.h>

#include "analysis/functions.h"

#define DEFAULT_PICTURE "flamegraph.svg"
#define OLD_PICTURE DEFAULT_PICTURE ".old"
#define KEPT_PICTURE "." DEFAULT_PICTURE ".tmp"
#define HOTTEST_COUNT 5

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

int recorder_output_init(struct recorder_output *output, const char *path, const struct writer_opts *writing,
                         struct diag *diag)
{
	*output = (struct recorder_output){ .writing = writing, .diag = diag };
	output->is_default_picture = !path && isatty(STDOUT_FILENO);
	if (output->is_default_picture)
		path = DEFAULT_PICTURE;
	output->destination.path = path;
	output->uses_stdout = !path || strcmp(path, "-") == 0;
	if (choose_format(&output->destination, diag) < 0)
		return -1;
	output->out = destination_open(&output->destination, false, diag);
	if (!output->out)
		return -1;

	if (output->destination.format == OUTPUT_PERF_TEXT) {
		output->consumer = stack_printer_new(output->out);
		return 0;
	}
	output->source = input_from_bytes("the recording", slice_from(""), diag);
	sink_init(&output->sink, &(struct sink_opts){ .keeps_runs = writing->flame.flamechart }, diag);
	sink_begin_input(&output->sink, output->source);
	output->consumer = stack_folder_new(&output->perf, &output->sink);
	return 0;
}

void recorder_output_release(struct recorder_output *output)
{
	if (output->consumer)
		output->consumer->free(output->consumer);
	sink_release(&output->sink);
	input_free(output->source);
	output_free(output->out);
}

static void show_hottest(const struct profile *profile, struct diag *diag)
{
	CLEANUP(mem_freep) struct function_weights *functions = functions_weigh(profile, COLUMN_VALUE);
	for (int rank = 0; rank < HOTTEST_COUNT; rank++) {
		frame_id hottest = 0;
		for (frame_id frame = 1; frame < profile->names->count; frame++)
			if (weight_compare(functions[frame].self, functions[hottest].self) > 0)
				hottest = frame;
		if (weight_is_zero(functions[hottest].self))
			return;
		diag_note(diag, "%5.1f%%  %s", weight_percent(functions[hottest].self, profile->total[COLUMN_VALUE]),
		          DIAG_EXCERPT(profile_frame_name(profile, hottest)));
		functions[hottest].self = weight_of(0);
	}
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
	const struct profile *profile = output->sink.profile;
	if (output->is_default_picture && profile_is_empty(profile)) {
		diag_note(output->diag, "there is nothing to draw, so " DEFAULT_PICTURE " is not written");
		return 0;
	}
	enum output_format format = output->destination.format;
	if (format != OUTPUT_PERF_TEXT && writer_write(format, output->out, profile, output->writing, output->diag) < 0)
		return -1;
	if ((output->is_default_picture ? commit_and_keep_old(output) : output_commit(output->out)) < 0)
		return -1;

	if (output->is_default_picture) {
		diag_note(output->diag, "wrote " DEFAULT_PICTURE "; the hottest functions, by their own share:");
		show_hottest(profile, output->diag);
	}
	return 0;
}
