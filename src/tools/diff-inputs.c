#include "tools/diff-inputs.h"

/* What is remembered of a run. */
struct run {
	const char *name;
	char unit[METRIC_WORD_SIZE];
	char measure[METRIC_WORD_SIZE]; /* what the counts are of, even if they are plain samples; empty if unknown */
	bool is_empty;
};

struct loader {
	const struct diff_inputs *inputs;
	struct filter *filter;
	struct diff *diff;
	struct run *runs; /* by operand */
};

static int check_run(const struct loader *loader, size_t operand, const struct profile *profile)
{
	struct filter *filter = loader->filter;
	struct diag *diag = &filter->diag;
	const struct diff_settings *settings = &loader->diff->settings;
	const char *name = filter->input_name;
	if (profile->differential)
		return diag_error(diag, "%s already has two counts for each stack; compare two ordinary profiles",
		                  name);
	if (profile->traits.from_picture)
		diag_warn(diag,
		          "%s holds only the frames that were wide enough to draw; a function that is spread over "
		          "narrower ones counts too little there",
		          name);
	if (!profile_is_empty(profile))
		return 0;
	if (settings->gates || (loader->inputs->normalizes && operand < loader->inputs->first_after))
		return diag_error(diag, "%s %s, so there are no %s to compare", name, filter->why_empty,
		                  settings->gate_basis == DIFF_AMOUNTS ? "amounts" : "shares");
	diag_warn(diag, "%s %s", name, filter->why_empty);
	return 0;
}

/* Returns NULL after reporting. */
static struct profile *load_run(struct loader *loader, size_t operand)
{
	struct profile *profile = filter_load_operand(loader->filter, operand);
	if (!profile)
		return NULL;
	struct run *run = &loader->runs[operand];
	*run = (struct run){ .name = loader->filter->input_name, .is_empty = profile_is_empty(profile) };
	memcpy(run->unit, profile_unit(profile), METRIC_WORD_SIZE);
	memcpy(run->measure, run->unit[0] ? run->unit : profile->traits.sampled, METRIC_WORD_SIZE);
	if (operand) /* the first run's tree becomes the pair's, and grows */
		profile_drop_index(profile);
	if (check_run(loader, operand, profile) == 0)
		return profile;
	profile_free(profile);
	return NULL;
}

static bool has_marks(const struct profile *profile)
{
	for (frame_id function = 0; function < profile_function_count(profile); function++) {
		struct slice name = profile_frame_name(profile, function);
		if (frame_without_mark(name).len != name.len)
			return true;
	}
	return false;
}

static int add_run(struct loader *loader, size_t operand, struct profile *profile)
{
	struct diff *diff = loader->diff;
	struct diag *diag = &loader->filter->diag;
	const char *name = loader->runs[operand].name;
	if (profile->traits.from_picture && !diff->settings.drops_marks && has_marks(diff->pair))
		return diag_error(diag,
		                  "%s has lost marks such as _[k], which earlier runs have; name it first on its side, "
		                  "and they are dropped from all",
		                  name);
	diff->settings.drops_marks |= profile->traits.from_picture;
	if (!diff_add_run(diff, operand < loader->inputs->first_after ? DIFF_BEFORE : DIFF_AFTER, profile))
		return diag_error(diag, "%s: the runs of its side add up to more than the limit of 2^64 - 1", name);
	return 0;
}

/* Both are read before either is added, since a picture on one side takes the marks from the other. */
static int add_first_runs(struct loader *loader)
{
	size_t first_after = loader->inputs->first_after;
	CLEANUP(profile_freep) struct profile *before = load_run(loader, 0);
	CLEANUP(profile_freep) struct profile *after = before ? load_run(loader, first_after) : NULL;
	if (!after)
		return -1;
	loader->diff->settings.drops_marks = after->traits.from_picture;
	int status = add_run(loader, 0, before);
	profile_free(before);
	before = NULL;
	return status < 0 ? -1 : add_run(loader, first_after, after);
}

static int add_further_runs(struct loader *loader)
{
	loader->filter->skips_hints = true;
	for (size_t operand = 1; operand < loader->inputs->count; operand++) {
		if (operand == loader->inputs->first_after)
			continue;
		CLEANUP(profile_freep) struct profile *profile = load_run(loader, operand);
		if (!profile || add_run(loader, operand, profile) < 0)
			return -1;
	}
	return 0;
}

static bool measures_time(const char *measure)
{
	return strcmp(measure, METRIC_UNIT_NS) == 0 || slice_ends_with(slice_from(measure), "cycles");
}

/* Samples of a clock and of cycles both tell where the time went; those of page faults do not. */
static int check_measures(const struct run *runs, size_t count, struct diag *diag)
{
	const struct run *first = NULL;
	for (const struct run *run = runs; run < runs + count; run++) {
		if (!run->measure[0])
			continue;
		first = first ? first : run;
		if (strcmp(first->measure, run->measure) != 0 &&
		    !(measures_time(first->measure) && measures_time(run->measure)))
			return diag_error(diag, "%s %s %s and %s %s %s, which cannot be compared", first->name,
			                  first->unit[0] ? "counts" : "has samples of", first->measure, run->name,
			                  run->unit[0] ? "counts" : "has samples of", run->measure);
	}
	return 0;
}

static int check_unit(const struct run *stated, const struct run *run, bool must_state, struct diag *diag)
{
	if (strcmp(stated->unit, run->unit) == 0)
		return 0;
	if (run->unit[0])
		return diag_error(diag, "%s counts %s and %s counts %s, which cannot be compared", stated->name,
		                  stated->unit, run->name, run->unit);
	if (must_state)
		return diag_error(diag,
		                  "%s counts %s, but %s states no unit; if it is the same, add the line '# unit=%s 0' "
		                  "to what fg-collapse makes of it",
		                  stated->name, stated->unit, run->name, stated->unit);
	if (!run->is_empty)
		diag_warn(diag, "%s states no unit; its counts are taken as %s, like those of %s", run->name,
		          stated->unit, stated->name);
	return 0;
}

static int check_units(const struct run *runs, size_t count, bool must_state, struct diag *diag)
{
	size_t stated = 0;
	while (stated < count && !runs[stated].unit[0])
		stated++;
	for (size_t i = 0; stated < count && i < count; i++)
		if (check_unit(&runs[stated], &runs[i], must_state, diag) < 0)
			return -1;
	return 0;
}

/* No run is empty where that matters, but a mean has only nine decimals. */
static int check_means(const struct diff_inputs *inputs, const struct diff *diff, struct diag *diag)
{
	bool lacks_before = weight_is_zero(profile_total(diff->pair, METRIC_BEFORE));
	bool lacks_after = weight_is_zero(profile_total(diff->pair, METRIC_SHOWN));
	if ((diff->settings.gates && (lacks_before || lacks_after)) || (inputs->normalizes && lacks_before))
		return diag_error(diag, "the means of %s are all below 0.000000001, so there is nothing to compare",
		                  lacks_before ? "BEFORE" : "AFTER");
	return 0;
}

int diff_inputs_load(const struct diff_inputs *inputs, struct filter *filter, struct diff *diff)
{
	CLEANUP(mem_freep) struct run *runs = mem_alloc(inputs->count, sizeof(*runs));
	struct loader loader = { inputs, filter, diff, runs };
	if (add_first_runs(&loader) < 0 || add_further_runs(&loader) < 0 ||
	    check_measures(runs, inputs->count, &filter->diag) < 0 ||
	    check_units(runs, inputs->count, diff->settings.gates, &filter->diag) < 0) {
		bool divides_by_zero = inputs->normalizes && runs[0].is_empty;
		return filter->stand_in && divides_by_zero ? STAND_IN_STATUS_DIED : filter_failure_status(filter);
	}
	diff_finish(diff);
	if (check_means(inputs, diff, &filter->diag) < 0)
		return STATUS_FAILED;
	return STATUS_DONE;
}
