#include "analysis/diff/diff.h"
#include "tools/filter.h"
#include "tools/writers.h"

#define STATUS_GREW 3
#define GROWN_LISTED_MAX 30

struct growth_limit {
	bool given;
	double points;
};

struct diff_opts {
	bool normalize, strip_hex;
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
		"may be - for standard input.\n"
		"\n"
		"  fg-diff -n -o diff.svg old.svg new.folded\n",
	.replaces = &stand_in_difffolded,
};

static const char *parse_limit(void *field, const char *value)
{
	struct slice text = slice_from(value);
	struct weight points;
	slice_chop(&text, "%");
	if (weight_parse(text, &points) != WEIGHT_VALID || weight_compare(points, weight_of(100)) > 0)
		return "percentage points from 0 to 100";
	*(struct growth_limit *)field = (struct growth_limit){ true, weight_to_double(points) };
	return NULL;
}

static const struct cli_option options[] = {
	{ CLI_OPTION("normalize", NULL, cli_flag, struct diff_opts, normalize), .letter = 'n',
	  .help = "scale BEFORE to the total of AFTER" },
	{ CLI_OPTION("strip-hex", NULL, cli_flag, struct diff_opts, strip_hex), .letter = 's',
	  .help = "write each hexadecimal number in a name as 0x..." },
	{ CLI_OPTION("fail-above", "PERCENT", parse_limit, struct diff_opts, fail_above),
	  .help = "exit with 3 if a function's share of the total grew by more than this many points" },
	{ CLI_OPTION("plain", NULL, cli_flag, struct diff_opts, writing.folded.plain),
	  .help = "leave out the leading line that states the unit" },
	{ 0 },
};

struct side {
	const char *name;
	struct profile *profile;
};

static void side_release(struct side *side)
{
	profile_free(side->profile);
}

static int load_side(struct filter *filter, const struct diff_opts *opts, size_t operand, struct side *side)
{
	struct diag *diag = &filter->diag;
	side->profile = filter_load_operand(filter, operand);
	if (!side->profile)
		return -1;
	side->name = filter->input_name;
	if (side->profile->differential)
		return diag_error(diag, "%s already has two counts for each stack; compare two ordinary profiles",
		                  side->name);
	if (side->profile->traits.from_picture)
		diag_warn(diag,
		          "%s holds only the frames that were wide enough to draw; a function that is spread over "
		          "narrower ones counts too little there",
		          side->name);
	if (!profile_is_empty(side->profile))
		return 0;
	if (opts->fail_above.given || (opts->normalize && operand == 0))
		return diag_error(diag, "%s %s, so there are no shares to compare", side->name, filter->why_empty);
	diag_warn(diag, "%s %s", side->name, filter->why_empty);
	return 0;
}

/* What the counts are of, even if they are plain samples; empty if that is not known. */
static const char *measure_of(const struct profile *profile)
{
	return profile_unit(profile)[0] ? profile_unit(profile) : profile->traits.sampled;
}

static bool measures_time(const char *measure)
{
	return strcmp(measure, METRIC_UNIT_NS) == 0 || slice_ends_with(slice_from(measure), "cycles");
}

/* Samples of a clock and of cycles both tell where the time went; those of page faults do not. */
static int check_measures(const struct side *before, const struct side *after, struct diag *diag)
{
	const char *of_before = measure_of(before->profile), *of_after = measure_of(after->profile);
	if (!of_before[0] || !of_after[0] || strcmp(of_before, of_after) == 0 ||
	    (measures_time(of_before) && measures_time(of_after)))
		return 0;
	return diag_error(diag, "%s %s %s and %s %s %s, which cannot be compared", before->name,
	                  profile_unit(before->profile)[0] ? "counts" : "has samples of", of_before, after->name,
	                  profile_unit(after->profile)[0] ? "counts" : "has samples of", of_after);
}

static int check_units(const struct side *before, const struct side *after, bool must_state, struct diag *diag)
{
	const char *unit_before = profile_unit(before->profile), *unit_after = profile_unit(after->profile);
	if (strcmp(unit_before, unit_after) == 0)
		return 0;
	if (unit_before[0] && unit_after[0])
		return diag_error(diag, "%s counts %s and %s counts %s, which cannot be compared", before->name,
		                  unit_before, after->name, unit_after);

	const struct side *stated = unit_before[0] ? before : after, *silent = unit_before[0] ? after : before;
	if (must_state)
		return diag_error(diag,
		                  "%s counts %s, but %s states no unit; if it is the same, add the line '# unit=%s 0' "
		                  "to what fg-collapse makes of it",
		                  stated->name, profile_unit(stated->profile), silent->name,
		                  profile_unit(stated->profile));
	if (!profile_is_empty(silent->profile))
		diag_warn(diag, "%s states no unit; its counts are taken as %s, like those of %s", silent->name,
		          profile_unit(stated->profile), stated->name);
	return 0;
}

static int write_pair(struct filter *filter, const struct diff_opts *opts, const struct profile *pair)
{
	CLEANUP(profile_freep) struct profile *scaled = opts->normalize ? diff_normalize(pair) : NULL;
	struct writer_opts writing = opts->writing;
	writing.folded.stacks_of = pair;
	if (writer_save(&filter->output, scaled ? scaled : pair, &writing, &filter->diag) < 0)
		return -1;
	bool is_empty_picture = filter->output.format == OUTPUT_SVG && profile_is_empty(pair);
	return is_empty_picture ? diag_error(&filter->diag, "nothing to draw") : 0;
}

static bool report_growth(const struct profile *pair, double points, struct diag *diag)
{
	share_changes grown = diff_find_growth(pair, points);
	for (size_t i = 0; i < grown.count && i < GROWN_LISTED_MAX; i++) {
		const struct share_change *change = &grown.items[i];
		diag_error(diag, "%+.2f points (%.2f%% to %.2f%%): %s", change->after - change->before, change->before,
		           change->after, profile_frame_name(pair, change->frame).ptr);
	}
	if (grown.count > GROWN_LISTED_MAX)
		diag_error(diag, "and %zu more functions gained over %g points", grown.count - GROWN_LISTED_MAX,
		           points);
	mem_free(grown.items);
	return grown.count > 0;
}

static int compare(struct filter *filter, const struct diff_opts *opts)
{
	CLEANUP(side_release) struct side before = { 0 };
	CLEANUP(side_release) struct side after = { 0 };
	if (load_side(filter, opts, 0, &before) < 0 || load_side(filter, opts, 1, &after) < 0 ||
	    check_measures(&before, &after, &filter->diag) < 0 ||
	    check_units(&before, &after, opts->fail_above.given, &filter->diag) < 0) {
		bool divides_by_zero = opts->normalize && before.profile && profile_is_empty(before.profile);
		return filter->stand_in && divides_by_zero ? STAND_IN_STATUS_DIED : filter_failure_status(filter);
	}

	CLEANUP(profile_freep) struct profile *pair = diff_pair(before.profile, after.profile, opts->strip_hex);
	if (write_pair(filter, opts, pair) < 0)
		return STATUS_FAILED;
	return opts->fail_above.given && report_growth(pair, opts->fail_above.points, &filter->diag) ? STATUS_GREW
	                                                                                             : STATUS_DONE;
}

static int check_usage(struct filter *filter, const struct diff_opts *opts)
{
	const cli_list *files = &filter->cli.operands;
	if (filter->stand_in && files->count > 2)
		diag_warn(&filter->diag, "ignoring all but the first two files");
	else if (files->count != 2)
		return diag_error(&filter->diag, "expected two files, BEFORE and AFTER; see %s --help",
		                  filter->diag.tool);
	if (strcmp(files->items[0], "-") == 0 && strcmp(files->items[1], "-") == 0)
		return diag_error(&filter->diag, "only one of the two files can be standard input");
	if (opts->writing.flame.flamechart)
		return diag_error(&filter->diag, "--flamechart keeps the order of one input, and there are two");
	return 0;
}

int main(int argc, char **argv)
{
	struct diff_opts opts = { 0 };
	CLEANUP(filter_release) struct filter filter;
	filter_init(&filter, &description, argc, argv);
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
