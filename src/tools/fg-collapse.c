#include "tools/filter.h"
#include "tools/writers.h"

#define WRITER_NAMES "folded, pprof or speedscope"

struct collapse_opts {
	enum writer writer; /* none: by the output's extension */
	struct writer_opts writing;
};

static const struct filter_description description = {
	.tool = "fg-collapse",
	.usage = "[OPTION]... [FILE]...",
	.text = "Fold profiles into one line for each stack. The format is detected from the\n"
		"content, and several files are merged. With no FILE, or -, read standard input.\n"
		"\n"
		"  perf script | fg-collapse | fg-svg > out.svg\n",
	.replaces = &script_collapse,
};

static const char *parse_writer(void *field, const char *value)
{
	enum writer writer = writer_named(value);
	*(enum writer *)field = writer;
	return writer == WRITER_NONE || writer == WRITER_SVG ? WRITER_NAMES : NULL;
}

static void list_writers(struct buffer *names)
{
	buffer_add_string(names, WRITER_NAMES);
}

static const struct cli_option options[] = {
	{ CLI_OPTION("to", "FORMAT", parse_writer, struct collapse_opts, writer), .choices = list_writers,
	  .help = WRITER_NAMES "; -o FILE.pb.gz and FILE.json choose too" },
	{ CLI_OPTION("plain", NULL, cli_flag, struct collapse_opts, writing.folded.plain),
	  .help = "leave out the leading line that states the unit" },
	{ 0 },
};

static int collapse(struct filter *filter, const struct collapse_opts *opts)
{
	CLEANUP(profile_freep) struct profile *profile = filter_load(filter);
	if (!profile)
		return -1;
	if (profile_is_empty(profile))
		diag_warn(&filter->diag, "%s %s", filter->input_name, filter->why_empty);

	enum writer writer = opts->writer != WRITER_NONE ? opts->writer : writer_of_path(filter->output_path);
	if (writer == WRITER_NONE || writer == WRITER_SVG)
		writer = WRITER_FOLDED;
	return writer_save(writer, filter->output_path, profile, &opts->writing, &filter->diag);
}

int main(int argc, char **argv)
{
	struct collapse_opts opts = { 0 };
	CLEANUP(filter_release) struct filter filter;
	filter_init(&filter, &description, argc, argv);
	opts.writing.folded.plain = filter.script != NULL;
	VECTOR_PUSH(filter.cli.groups, (struct cli_group){ "Output", options, &opts, false });

	int status;
	if (!filter_parse(&filter, &status))
		return status;
	return collapse(&filter, &opts) < 0 ? filter_failure_status(&filter) : STATUS_DONE;
}
