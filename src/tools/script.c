#include "tools/script.h"

#include "io/decode.h"

const struct script script_collapse = {
	.name = "stackcollapse-perf.pl",
	.format = "perf",
	.usage_status = SCRIPT_STATUS_DIED,
	.failure_status = STATUS_FAILED,
	.skips_unreadable = true,
};

const struct script script_flamegraph = {
	.name = "flamegraph.pl",
	.format = "folded",
	.usage_status = SCRIPT_STATUS_DIED,
	.failure_status = SCRIPT_STATUS_MISSING,
	.skips_unreadable = true,
};

const struct script script_difffolded = {
	.name = "difffolded.pl",
	.format = "folded",
	.usage_status = STATUS_BAD_USAGE,
	.failure_status = SCRIPT_STATUS_MISSING,
};

int script_is_called(const struct script *script, int argc, char **argv)
{
	if (argc > 1 && strcmp(argv[1], SCRIPT_FLAG) == 0)
		return 2;
	return argc > 0 && slice_is(slice_basename(slice_from(argv[0])), script->name);
}

void script_set_flame_defaults(struct flame_opts *opts)
{
	opts->count_name = "samples";
	opts->min_width = (struct flame_min_width){ MIN_WIDTH_PX, 0.1 };
}

int script_choose_format(const struct script *script, struct input *in, const struct format **from)
{
	if (decode_detect(in) < 0 || input_fill(in, PROBE_SIZE_MAX + 1) < 0)
		return -1;
	struct slice window = input_window(in);
	struct probe probe = { slice_take(window, MIN_OF(window.len, PROBE_SIZE_MAX)), window.len <= PROBE_SIZE_MAX };
	const struct format *own = formats[format_find(script->format)];
	bool is_known = own->probe(probe) != PROBE_NO;
	for (size_t i = 0; i < format_count && !is_known; i++)
		is_known = formats[i]->probe(probe) != PROBE_NO;
	if (!is_known)
		*from = own;
	return 0;
}
