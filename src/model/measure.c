#include "model/measure.h"

#include "base/diag.h"

#define LIST_SIZE_MAX 400

static bool names_counts(const struct measure *measure, const char *wanted)
{
	struct slice owner = slice_from(wanted);
	if (slice_is(owner, METRIC_COUNTS))
		return measure->role != MEASURE_OTHER && (measure->has_counts || !measure->unit.len);
	return measure->has_counts && slice_chop(&owner, "-" METRIC_COUNTS) && slice_equal(owner, measure->name);
}

static bool is_short_for(const struct measure *measure, const char *wanted)
{
	struct slice rest = measure->name;
	if (slice_eat(&rest, wanted) && (slice_starts_with(rest, ":") || slice_starts_with(rest, "/")))
		return true;
	return measure->unit.len && slice_is(measure->unit, strcmp(wanted, "time") == 0 ? METRIC_UNIT_NS : wanted);
}

struct measure_pick measure_pick(const struct measure *measures, size_t count, const char *wanted)
{
	const struct measure *end = measures + count;
	for (const struct measure *measure = measures; measure < end; measure++)
		if (wanted ? slice_is(measure->name, wanted) : measure->role != MEASURE_OTHER)
			return (struct measure_pick){ measure, !wanted && measure->role == MEASURE_USUAL_COUNTS };
	for (const struct measure *measure = measures; wanted && measure < end; measure++)
		if (names_counts(measure, wanted))
			return (struct measure_pick){ measure, measure->has_counts };
	for (const struct measure *measure = measures; wanted && measure < end; measure++)
		if (is_short_for(measure, wanted))
			return (struct measure_pick){ measure, false };
	return (struct measure_pick){ 0 };
}

void measure_list(struct buffer *list, const struct measure *measure)
{
	if (list->len > LIST_SIZE_MAX)
		return;
	if (names_counts(measure, METRIC_COUNTS) && !slice_is(measure->name, METRIC_COUNTS))
		buffer_printf(list, "%s" METRIC_COUNTS, list->len ? ", " : "");
	struct slice name = measure->name.len ? measure->name : measure->unit;
	if (name.len)
		buffer_printf(list, "%s%s", list->len ? ", " : "", DIAG_EXCERPT(name));
	if (list->len > LIST_SIZE_MAX)
		buffer_add_string(list, " and perhaps more");
}
