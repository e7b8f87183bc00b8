#include "render/flame.h"
#include "tools/filter.h"

static const struct filter_description description = {
	.tool = "fg-svg",
	.usage = "[OPTION]... [FILE]...",
	.text = "Draw profiles as one interactive flame graph. It reads folded stacks and every\n"
		"other format of fg-collapse. With no FILE, or -, read standard input.\n"
		"\n"
		"  perf script | fg-collapse | fg-svg > out.svg\n",
};

static int draw(struct filter *filter, const struct flame_opts *opts)
{
	filter->sink.keeps_runs = opts->flamechart;
	CLEANUP(profile_freep)
	struct profile *profile = filter_load(filter, filter->cli.operands.items, filter->cli.operands.count);
	if (!profile)
		return -1;

	CLEANUP(output_freep) struct output *out = output_open(filter->output_path, &filter->diag);
	if (!out || flame_write(out, profile, opts, &filter->diag) < 0 || output_commit(out) < 0)
		return -1;
	if (profile_is_empty(profile))
		return diag_error(&filter->diag, "nothing to draw: %s %s", filter->input_name, filter->why_empty);
	return 0;
}

int main(int argc, char **argv)
{
	struct flame_opts opts = { 0 };
	CLEANUP(filter_release) struct filter filter;
	filter_init(&filter, &description);
	VECTOR_PUSH(filter.cli.groups, (struct cli_group){ "Drawing", flame_options, &opts, true });

	int status;
	if (!filter_parse(&filter, argc, argv, &status))
		return status;
	return draw(&filter, &opts) < 0 ? STATUS_FAILED : STATUS_DONE;
}
