#include "tools/stand-in.h"

const struct stand_in stand_in_collapse = {
	.name = "stackcollapse-perf.pl",
	.format = "perf",
	.usage_status = STAND_IN_STATUS_DIED,
	.failure_status = STATUS_FAILED,
	.skips_unreadable = true,
};

const struct stand_in stand_in_flamegraph = {
	.name = "flamegraph.pl",
	.format = "folded",
	.usage_status = STAND_IN_STATUS_DIED,
	.failure_status = STAND_IN_STATUS_MISSING,
	.skips_unreadable = true,
};

const struct stand_in stand_in_difffolded = {
	.name = "difffolded.pl",
	.format = "folded",
	.usage_status = STATUS_BAD_USAGE,
	.failure_status = STAND_IN_STATUS_MISSING,
};

int stand_in_is_called(const struct stand_in *stand_in, int argc, char **argv)
{
	if (argc > 1 && strcmp(argv[1], STAND_IN_FLAG) == 0)
		return 2;
	return argc > 0 && slice_is(slice_basename(slice_from(argv[0])), stand_in->name);
}

void stand_in_set_flame_defaults(struct flame_opts *opts)
{
	opts->count_name = "samples";
	opts->min_width = (struct flame_min_width){ MIN_WIDTH_PX, 0.1 };
}
