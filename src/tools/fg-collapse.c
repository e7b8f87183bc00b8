#include "render/folded.h"
#include "tools/filter.h"
#include "tools/interchange.h"

struct collapse_opts {
	const char *format; /* NULL: by the output's extension */
	struct folded_opts folded;
};

static const struct filter_description description = {
	.tool = "fg-collapse",
	.usage = "[OPTION]... [FILE]...",
	.text = "Fold profiles into one line for each stack. The format is detected from the\n"
		"content, and several files are merged. With no FILE, or -, read standard input.\n"
		"\n"
		"  perf script | fg-collapse | fg-svg > out.svg\n",
	.script_format = "perf",
};

static const char *parse_format(void *field, const char *value)
{
	return strcmp(value, "folded") == 0 || interchange_named(value) ? cli_string(field, value)
	                                                                : "folded, pprof or speedscope";
}

static const struct cli_option options[] = {
	{ CLI_OPTION("to", "FORMAT", parse_format, struct collapse_opts, format),
	  .help = "folded, pprof or speedscope; -o FILE.pb.gz and FILE.json choose too" },
	{ CLI_OPTION("plain", NULL, cli_flag, struct collapse_opts, folded.plain),
	  .help = "leave out the leading line that states the unit" },
	{ 0 },
};

static int collapse(struct filter *filter, const struct collapse_opts *opts)
{
	CLEANUP(profile_freep)
	struct profile *profile = filter_load(filter, filter->cli.operands.items, filter->cli.operands.count);
	if (!profile)
		return -1;
	if (profile_is_empty(profile))
		diag_warn(&filter->diag, "%s %s", filter->input_name, filter->why_empty);

	CLEANUP(output_freep) struct output *out = output_open(filter->output_path, &filter->diag);
	if (!out)
		return -1;
	const struct interchange *other =
		opts->format ? interchange_named(opts->format) : interchange_of_path(filter->output_path);
	if (!other)
		folded_write(out, profile, &opts->folded);
	else if (other->write(out, profile, &filter->diag) < 0)
		return -1;
	return output_commit(out);
}

int main(int argc, char **argv)
{
	struct collapse_opts opts = { 0 };
	CLEANUP(filter_release) struct filter filter;
	filter_init(&filter, &description);
	VECTOR_PUSH(filter.cli.groups, (struct cli_group){ "Output", options, &opts, false });

	int status;
	if (!filter_parse(&filter, argc, argv, &status))
		return status;
	return collapse(&filter, &opts) < 0 ? STATUS_FAILED : STATUS_DONE;
}
