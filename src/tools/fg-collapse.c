#include "render/folded.h"
#include "tools/filter.h"

static const struct filter_description description = {
	.tool = "fg-collapse",
	.usage = "[OPTION]... [FILE]...",
	.text = "Fold profiles into one line for each stack. The format is detected from the\n"
		"content, and several files are merged. With no FILE, or -, read standard input.\n"
		"\n"
		"  perf script | fg-collapse | fg-svg > out.svg\n",
	.script_format = "perf",
};

static const struct cli_option options[] = {
	{ CLI_OPTION("plain", NULL, cli_flag, struct folded_opts, plain),
	  .help = "leave out the leading line that states the unit" },
	{ 0 },
};

static int collapse(struct filter *filter, const struct folded_opts *opts)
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
	folded_write(out, profile, opts);
	return output_commit(out);
}

int main(int argc, char **argv)
{
	struct folded_opts opts = { 0 };
	CLEANUP(filter_release) struct filter filter;
	filter_init(&filter, &description);
	VECTOR_PUSH(filter.cli.groups, (struct cli_group){ "Output", options, &opts, false });

	int status;
	if (!filter_parse(&filter, argc, argv, &status))
		return status;
	return collapse(&filter, &opts) < 0 ? STATUS_FAILED : STATUS_DONE;
}
