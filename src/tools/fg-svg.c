#include "tools/filter.h"
#include "tools/writers.h"

static const enum output_format offered[] = { OUTPUT_SVG, OUTPUT_NONE };

static const struct filter_description description = {
	.tool = "fg-svg",
	.formats = offered,
	.usage = "[OPTION]... [FILE]...",
	.text = "Draw profiles as one interactive flame graph. It reads folded stacks and every\n"
		"other format of fg-collapse. With no FILE, or -, read standard input.\n"
		"\n"
		"  perf script | fg-svg > out.svg\n",
	.replaces = &stand_in_flamegraph,
};

static int draw(struct filter *filter, const struct writer_opts *opts)
{
	writer_ask(OUTPUT_SVG, opts, &filter->choices.sink);
	CLEANUP(profile_freep) struct profile *profile = filter_load(filter);
	if (!profile || writer_save(&filter->output, profile, opts, &filter->diag) < 0)
		return -1;
	if (profile_is_empty(profile))
		return diag_error(&filter->diag, "nothing to draw: %s %s", filter->input_name, filter->why_empty);
	if (filter->stand_in && weight_is_zero(profile_total(profile, METRIC_SHOWN)))
		return diag_error(&filter->diag, "nothing to draw: every second count is 0");
	return 0;
}

int main(int argc, char **argv)
{
	struct writer_opts opts = { 0 };
	CLEANUP(filter_release) struct filter filter;
	filter_init(&filter, &description, argc, argv);
	if (filter.stand_in)
		stand_in_set_flame_defaults(&opts.flame);
	VECTOR_PUSH(filter.cli.groups, (struct cli_group){ "Drawing", flame_options, &opts.flame, true });

	int status;
	if (!filter_parse(&filter, NULL, &status))
		return status;
	return draw(&filter, &opts) < 0 ? filter_failure_status(&filter) : STATUS_DONE;
}
