#include "analysis/diff/noise.h"
#include "tools/diff-inputs.h"
#include "tools/diff-verdict.h"
#include "tools/writers.h"

#define STATUS_GREW 3
#define EXPECTED_LIMIT "percentage points from 0 to 100"

struct growth_limit {
	const char *given; /* as typed, or NULL */
	double points;
};

/* Where the flag stands among the operands. */
struct versus {
	const cli_list *operands;
	unsigned times;
	size_t first_after;
};

struct diff_opts {
	bool normalize, strip_hex, absolute;
	struct versus versus;
	struct growth_limit fail_above;
	struct writer_opts writing;
};

static const enum output_format offered[] = { OUTPUT_FOLDED, OUTPUT_SVG, OUTPUT_NONE };

static const struct filter_description description = {
	.tool = "fg-diff",
	.formats = offered,
	.usage = "[OPTION]... BEFORE AFTER",
	.text = "Compare two profiles of any format: print each stack with its two counts or,\n"
		"with -o FILE.svg, draw what grew in red and what shrank in blue. Either file\n"
		"may be - for standard input. With --versus a side may have several runs: the\n"
		"counts are their means, and a change within their spread is taken as noise.\n"
		"\n"
		"  fg-diff -n -o diff.svg old.svg new.folded\n"
		"  fg-diff -o diff.svg --fail-above 2 old-*.svg --versus new-*.svg\n",
	.replaces = &stand_in_difffolded,
};

static const char *parse_limit(void *field, const char *value)
{
	struct slice text = slice_from(value);
	struct weight points;
	slice_chop(&text, "%");
	if (weight_parse(text, &points) != WEIGHT_VALID)
		return EXPECTED_LIMIT;
	*(struct growth_limit *)field = (struct growth_limit){ value, weight_to_double(points) };
	return NULL;
}

static const char *parse_versus(void *field, const char *value)
{
	(void)value;
	struct versus *versus = field;
	versus->times++;
	versus->first_after = versus->operands->count;
	return NULL;
}

static const struct cli_option options[] = {
	{ CLI_OPTION("versus", NULL, parse_versus, struct diff_opts, versus),
	  .help = "the files before this are runs of BEFORE, and those after it runs of AFTER" },
	{ CLI_OPTION("normalize", NULL, cli_flag, struct diff_opts, normalize), .letter = 'n',
	  .help = "scale BEFORE to the total of AFTER" },
	{ CLI_OPTION("strip-hex", NULL, cli_flag, struct diff_opts, strip_hex), .letter = 's',
	  .help = "write each hexadecimal number in a name as 0x..." },
	{ CLI_OPTION("fail-above", "PERCENT", parse_limit, struct diff_opts, fail_above),
	  .help = "exit with 3 if a function's share of the total grew by more than this many points" },
	{ CLI_OPTION("absolute", NULL, cli_flag, struct diff_opts, absolute),
	  .help = "gate on amounts: a function grew by more than PERCENT of the total before" },
	{ CLI_OPTION("plain", NULL, cli_flag, struct diff_opts, writing.folded.plain),
	  .help = "leave out the leading line that states the unit" },
	{ 0 },
};

static int write_pair(struct filter *filter, const struct diff_opts *opts, struct diff *diff, const struct gate *gate)
{
	if (diff->settings.finds_noise)
		diff->pair->noise = noise_find(diff, &gate->grown);
	const struct profile *written = opts->normalize ? diff_normalize(diff) : diff->pair;
	struct writer_opts writing = opts->writing;
	writing.folded.stacks_of = diff->pair;
	if (writer_save(&filter->output, written, &writing, &filter->diag) < 0)
		return -1;
	bool is_empty_picture = filter->output.format == OUTPUT_SVG && profile_is_empty(diff->pair);
	return is_empty_picture ? diag_error(&filter->diag, "nothing to draw") : 0;
}

static int compare(struct filter *filter, const struct diff_opts *opts)
{
	struct diff_inputs inputs = { .first_after = opts->versus.times ? opts->versus.first_after : 1,
		                      .count = opts->versus.times ? filter->cli.operands.count : 2,
		                      .normalizes = opts->normalize };
	struct diff_settings settings = { .strips_hex = opts->strip_hex,
		                          .gates = opts->fail_above.given != NULL,
		                          .finds_noise = filter->output.format == OUTPUT_SVG && inputs.count > 2,
		                          .gate_basis = opts->absolute ? DIFF_AMOUNTS : DIFF_SHARES,
		                          .noise_basis = opts->normalize ? DIFF_SHARES : DIFF_AMOUNTS };
	CLEANUP(diff_release) struct diff diff;
	diff_init(&diff, settings);
	int status = diff_inputs_load(&inputs, filter, &diff);
	if (status != STATUS_DONE)
		return status;

	CLEANUP(gate_release) struct gate gate = { 0 };
	if (settings.gates)
		gate_judge(&gate, &diff, opts->fail_above.points);
	if (write_pair(filter, opts, &diff, &gate) < 0)
		return STATUS_FAILED;
	if (settings.gates)
		diff_verdict_report(&gate, &diff, opts->fail_above.points, &filter->diag);
	if (diff_has_spread(&diff) && (settings.gates || settings.finds_noise))
		diff_verdict_warn_of_few_runs(&diff, &filter->diag);
	return gate.grown.count ? STATUS_GREW : STATUS_DONE;
}

static int check_two_files(struct filter *filter)
{
	const cli_list *files = &filter->cli.operands;
	if (filter->stand_in && files->count > 2)
		diag_warn(&filter->diag, "ignoring all but the first two files");
	else if (files->count != 2)
		return diag_error(&filter->diag, "expected two files, BEFORE and AFTER%s; see %s --help",
		                  files->count > 2 ? ", or --versus between the runs of each" : "", filter->diag.tool);
	if (strcmp(files->items[0], "-") == 0 && strcmp(files->items[1], "-") == 0)
		return diag_error(&filter->diag, "only one of the two files can be standard input");
	return 0;
}

/* Patterns that overlap name a run twice, which makes the spread seem less than it is. */
static int check_runs(const struct versus *versus, struct diag *diag)
{
	const cli_list *files = versus->operands;
	if (versus->times > 1)
		return diag_error(diag, "--versus may be given only once, between the runs of BEFORE and of AFTER");
	if (!versus->first_after || versus->first_after == files->count)
		return diag_error(diag, "expected at least one file %s --versus; see %s --help",
		                  versus->first_after ? "after" : "before", diag->tool);
	CLEANUP(strtab_release) struct strtab seen = { 0 };
	const char *repeated = NULL;
	for (size_t i = 0; i < files->count; i++) {
		size_t known = seen.count;
		if (strtab_intern(&seen, slice_from(files->items[i])) == known)
			continue;
		if (strcmp(files->items[i], "-") == 0)
			return diag_error(diag, "only one of the files can be standard input");
		repeated = repeated ? repeated : files->items[i];
	}
	if (repeated && files->count > 2)
		diag_warn(diag, "%s is given more than once, and counts as a run each time", repeated);
	return 0;
}

static int check_usage(struct filter *filter, const struct diff_opts *opts)
{
	struct diag *diag = &filter->diag;
	if (opts->fail_above.given && opts->fail_above.points > 100 && !opts->absolute)
		return diag_error(diag, "--fail-above: expected " EXPECTED_LIMIT ", found '%s'; see '%s --help'",
		                  DIAG_EXCERPT(slice_from(opts->fail_above.given)), diag->tool);
	if ((opts->versus.times ? check_runs(&opts->versus, diag) : check_two_files(filter)) < 0)
		return -1;
	if (opts->absolute && !opts->fail_above.given)
		return diag_error(diag, "--absolute chooses what --fail-above measures, and that is not given");
	if (opts->writing.flame.flamechart)
		return diag_error(diag, "--flamechart keeps the order of one input, and there are two");
	return 0;
}

int main(int argc, char **argv)
{
	struct diff_opts opts = { 0 };
	CLEANUP(filter_release) struct filter filter;
	filter_init(&filter, &description, argc, argv);
	opts.versus.operands = &filter.cli.operands;
	if (filter.stand_in) {
		opts.writing.folded.plain = true;
		stand_in_set_flame_defaults(&opts.writing.flame);
	}
	VECTOR_PUSH(filter.cli.groups, (struct cli_group){ "Comparing", options, &opts, false });
	VECTOR_PUSH(filter.cli.groups,
	            (struct cli_group){ "Drawing, with -o FILE.svg", flame_options, &opts.writing.flame, false });

	int status;
	if (!filter_parse(&filter, NULL, &status))
		return status;
	return check_usage(&filter, &opts) < 0 ? filter_usage_status(&filter) : compare(&filter, &opts);
}
