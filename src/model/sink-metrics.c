/* Which measure of each input is shown, in what unit, and where the others go. */
#include "model/sink-private.h"

static void make_word(char word[METRIC_WORD_SIZE], struct slice text)
{
	memset(word, 0, METRIC_WORD_SIZE);
	for (size_t i = 0; i < text.len && i + 1 < METRIC_WORD_SIZE; i++) {
		word[i] = text.ptr[i];
		if ((unsigned char)word[i] <= ' ' || word[i] == ';')
			word[i] = '_';
	}
}

int sink_unit(struct sink *sink, struct slice unit)
{
	char word[METRIC_WORD_SIZE], *known = sink->model.profile->metrics[METRIC_SHOWN].unit;
	make_word(word, unit);
	if (sink->unit_source && strcmp(known, word) != 0)
		return sink_error(sink, "counts in %s cannot be merged with the counts in %s of %s", word, known,
		                  sink->unit_source);
	if (!sink->unit_source)
		sink->unit_source = sink->input.name;
	memcpy(known, word, sizeof(word));
	sink->input.has_unit = true;
	return 0;
}

bool sink_has_unit(const struct sink *sink)
{
	return sink->input.has_unit;
}

bool sink_weighs(struct sink *sink, const char *name)
{
	bool wanted = sink->opts.weight && strcmp(sink->opts.weight, name) == 0;
	sink->input.has_picked |= wanted;
	return wanted;
}

/* The metrics that are not shown merge by name and unit. */
static metric_id keep_metric(struct sink *sink, const struct measure *measure, bool counts_are_shown)
{
	struct profile *profile = sink->model.profile;
	if (!sink->opts.keeps_metrics || profile->differential)
		return SINK_NO_METRIC;
	struct metric wanted = { .counts_are_shown = counts_are_shown };
	make_word(wanted.name, measure->name);
	make_word(wanted.unit, measure->unit);
	for (metric_id id = 1; id < profile->metric_count; id++) {
		struct metric *known = &profile->metrics[id];
		if (strcmp(known->name, wanted.name) != 0 || known->counts_are_shown != counts_are_shown)
			continue;
		if (!known->unit[0])
			memcpy(known->unit, wanted.unit, sizeof(known->unit));
		if (!wanted.unit[0] || strcmp(known->unit, wanted.unit) == 0)
			return id;
	}
	if (profile->metric_count >= METRICS_MAX) {
		sink->has_lost_metrics = true;
		return SINK_NO_METRIC;
	}
	profile->metrics[profile->metric_count] = wanted;
	return profile->metric_count++;
}

static int show(struct sink *sink, struct measure_pick pick, metric_id *metric)
{
	sink->input.has_picked = true;
	if (pick.by_count) {
		*metric = keep_metric(sink, pick.measure, true);
		*metric = *metric == SINK_NO_METRIC ? SINK_SHOWN_COUNTS : *metric;
		return 0;
	}
	*metric = METRIC_SHOWN;
	if (!sink->has_named_shown)
		make_word(sink->model.profile->metrics[METRIC_SHOWN].name, pick.measure->name);
	sink->has_named_shown = true;
	return pick.measure->unit.len ? sink_unit(sink, pick.measure->unit) : 0;
}

int sink_offer(struct sink *sink, const struct measure *measures, size_t count, metric_id *metrics)
{
	for (size_t i = 0; i < count && sink->opts.keeps_heap; i++)
		if (slice_is(measures[i].name, METRIC_ALLOC_SPACE))
			sink->may_log = sink->opts.keeps_times = sink->opts.keeps_metrics = true;
	const char *wanted = sink->opts.weight;
	struct measure_pick first = measure_pick(measures, count, wanted);
	/* Every usual measure is shown, or counted; a name picks only one. */
	bool is_by_role = !wanted || (strcmp(wanted, METRIC_COUNTS) == 0 && first.measure &&
	                              !slice_is(first.measure->name, wanted));
	if (sink->input.has_picked && !is_by_role)
		first.measure = NULL;
	for (size_t i = 0; i < count; i++) {
		struct measure_pick pick = is_by_role ? measure_pick(&measures[i], 1, wanted) : first;
		measure_list(&sink->offered, &measures[i]);
		if (!pick.measure || &measures[i] != pick.measure)
			metrics[i] = keep_metric(sink, &measures[i], false);
		else if (show(sink, pick, &metrics[i]) < 0)
			return -1;
	}
	return 0;
}

bool sink_shows(const struct sink *sink, metric_id metric)
{
	return metric == METRIC_SHOWN || metric == SINK_SHOWN_COUNTS ||
	       (metric != SINK_NO_METRIC && sink->model.profile->metrics[metric].counts_are_shown);
}

int sink_metric_unit(struct sink *sink, metric_id metric, struct slice unit)
{
	if (metric == METRIC_SHOWN)
		return sink_unit(sink, unit);
	if (metric < sink->model.profile->metric_count)
		make_word(sink->model.profile->metrics[metric].unit, unit);
	return 0;
}

int sink_check_weight(struct sink *sink)
{
	const struct sink_input *input = &sink->input;
	const char *wanted = sink->opts.weight;
	if (!input->has_unit && !sink->unitless_input)
		sink->unitless_input = input->name;
	if (!wanted || input->has_picked)
		return 0;
	if (sink->offered.len)
		return diag_error(sink->diag, "%s: this input cannot be weighed by '%s'; it has %s", input->name,
		                  wanted, buffer_string(&sink->offered));
	/* Counts that were already summed can be weighed only as what they are. */
	struct measure only = { .unit = slice_from(input->has_unit ? profile_unit(sink->model.profile) : ""),
		                .role = MEASURE_USUAL };
	if (wanted[0] && measure_pick(&only, 1, wanted).measure)
		return 0;
	return diag_error(sink->diag, "%s: this input cannot be weighed by '%s'; it counts %s", input->name, wanted,
	                  input->has_unit ? only.unit.ptr : METRIC_COUNTS);
}
