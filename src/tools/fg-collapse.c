#include "tools/filter.h"
#include "tools/writers.h"

#define FORMAT_NAMES "folded, pprof or speedscope"

struct collapse_opts {
	enum output_format format; /* none: by the output's extension */
	struct writer_opts writing;
};

static const enum output_format offered[] = { OUTPUT_FOLDED, OUTPUT_PPROF, OUTPUT_SPEEDSCOPE, OUTPUT_NONE };

static const struct filter_description description = {
	.tool = "fg-collapse",
	.formats = offered,
	.usage = "[OPTION]... [FILE]...",
	.text = "Fold profiles into one line for each stack. The format is detected from the\n"
		"content, and several files are merged. With no FILE, or -, read standard input.\n"
		"\n"
		"  perf script | fg-collapse | fg-svg > out.svg\n",
	.replaces = &stand_in_collapse,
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

static const struct cli_option options[] = {
	{ CLI_OPTION("to", "FORMAT", parse_format, struct collapse_opts, format), .choices = list_formats,
	  .help = FORMAT_NAMES "; -o FILE.pb.gz and FILE.json choose too" },
	{ CLI_OPTION("plain", NULL, cli_flag, struct collapse_opts, writing.folded.plain),
	  .help = "leave out the leading line that states the unit" },
	{ 0 },
};

static int collapse(struct filter *filter, const struct collapse_opts *opts)
{
	writer_ask(filter->output.format, &opts->writing, &filter->choices.sink);
	CLEANUP(profile_freep) struct profile *profile = filter_load(filter);
	if (!profile)
		return -1;
	if (profile_is_empty(profile))
		diag_warn(&filter->diag, "%s %s", filter->input_name, filter->why_empty);
	return writer_save(&filter->output, profile, &opts->writing, &filter->diag);
}

int main(int argc, char **argv)
{
	struct collapse_opts opts = { 0 };
	CLEANUP(filter_release) struct filter filter;
	filter_init(&filter, &description, argc, argv);
	opts.writing.folded.plain = filter.stand_in != NULL;
	VECTOR_PUSH(filter.cli.groups, (struct cli_group){ "Output", options, &opts, false });

	int status;
	if (!filter_parse(&filter, &opts.format, &status))
		return status;
	return collapse(&filter, &opts) < 0 ? filter_failure_status(&filter) : STATUS_DONE;
}
