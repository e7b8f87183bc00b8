#include "tools/diff-verdict.h"

#include <math.h>

#include "base/buffer.h"

#define GROWN_LISTED_MAX 30
#define RUNS_LEAST 3
#define RUNS_ADVISED 5
/* An interval that ends further out says no more than that nothing is known. */
#define POINTS_SHOWN_MAX 1e6

struct reporter {
	const struct gate *gate;
	const struct diff *diff;
	double limit_points;
	bool is_absolute;
	const char *unit; /* what follows a number of points */
	struct diag *diag;
};

static const char *name_of(const struct reporter *reporter, const struct growth *growth)
{
	return profile_frame_name(reporter->diff->pair, growth->function).ptr;
}

static void add_mean(struct buffer *text, const struct reporter *reporter, double mean)
{
	if (!reporter->is_absolute) {
		buffer_printf(text, "%.2f%%", mean);
	} else if (profile_is_time(reporter->diff->pair) && mean < (double)INT64_MAX) {
		char *digits = buffer_reserve(text, NUMBER_TEXT_MAX);
		text->len += number_format_duration(digits, (uint64_t)llround(mean));
	} else {
		buffer_printf(text, mean < 1000 ? "%.4g" : "%.0f", mean);
	}
}

/* "+8.10 points (3.05% to 11.15%; 95% interval +5.90 to +10.80)" */
static void add_growth(struct buffer *text, const struct reporter *reporter, const struct growth *growth)
{
	buffer_printf(text, "%+.2f%s (", growth->points, reporter->unit);
	add_mean(text, reporter, growth->mean[DIFF_BEFORE]);
	buffer_add_string(text, " to ");
	add_mean(text, reporter, growth->mean[DIFF_AFTER]);
	if (diff_has_spread(reporter->diff)) {
		struct change_interval interval = gate_interval(reporter->gate, reporter->diff, growth);
		const char *sign = reporter->is_absolute ? "%" : "";
		buffer_printf(text, "; %g%% interval %+.2f%s ", 100 * (1 - SPREAD_RISK), interval.low, sign);
		if (interval.high < POINTS_SHOWN_MAX)
			buffer_printf(text, "to %+.2f%s", interval.high, sign);
		else
			buffer_add_string(text, "and up");
	}
	buffer_add_byte(text, ')');
}

static void list_grown(const struct reporter *reporter)
{
	const growth_list *grown = &reporter->gate->grown;
	CLEANUP(buffer_release) struct buffer text = { 0 };
	for (size_t i = 0; i < grown->count && i < GROWN_LISTED_MAX; i++) {
		text.len = 0;
		add_growth(&text, reporter, &grown->items[i]);
		diag_error(reporter->diag, "%s: %s", buffer_string(&text), name_of(reporter, &grown->items[i]));
	}
	if (grown->count > GROWN_LISTED_MAX)
		diag_error(reporter->diag, "and %zu more functions gained over %g%s", grown->count - GROWN_LISTED_MAX,
		           reporter->limit_points, reporter->unit);
}

static void add_others(struct buffer *text, size_t count)
{
	if (count)
		buffer_printf(text, ", like that of %zu more function%s", count, count > 1 ? "s" : "");
}

static void warn_of_sampling_error(const struct reporter *reporter)
{
	const growth_list *grown = &reporter->gate->grown;
	CLEANUP(buffer_release) struct buffer text = { 0 };
	size_t count = 0;
	for (size_t i = 0; i < grown->count; i++) {
		double error = gate_sampling_error(reporter->gate, reporter->diff, &grown->items[i]);
		if (grown->items[i].points <= error && !count++)
			buffer_printf(&text, "the growth of %s is within sampling error (%.2f%s)",
			              name_of(reporter, &grown->items[i]), error, reporter->unit);
	}
	if (!count)
		return;
	add_others(&text, count - 1);
	diag_warn(reporter->diag, "%s; record for longer, or compare several runs a side with --versus",
	          buffer_string(&text));
}

static void warn_of_doubt(const struct reporter *reporter)
{
	const growth_list *doubtful = &reporter->gate->doubtful;
	const struct growth *first = doubtful->items;
	size_t needed = spread_runs_needed(reporter->diff->gated, first->function, reporter->gate->risk);
	CLEANUP(buffer_release) struct buffer text = { 0 };
	buffer_printf(&text, "the growth of %s, ", name_of(reporter, first));
	add_growth(&text, reporter, first);
	buffer_add_string(&text, ", is within the noise");
	add_others(&text, doubtful->count - 1);
	diag_warn(reporter->diag, "too few runs to tell: %s; %s %zu runs a side are needed", buffer_string(&text),
	          needed > SPREAD_RUNS_MAX ? "over" : "about", MAX_OF(MIN_OF(needed, SPREAD_RUNS_MAX), RUNS_LEAST));
}

/* Where stacks share no root, all can be slower while no function is by much. */
static void warn_of_the_whole(const struct reporter *reporter)
{
	const struct profile *pair = reporter->diff->pair;
	double points = weight_percent(profile_total(pair, METRIC_SHOWN), profile_total(pair, METRIC_BEFORE)) - 100;
	if (points > reporter->limit_points + 0.005)
		diag_warn(reporter->diag,
		          "the total grew by %.2f%%, but no one function by over %g%% of it; --prefix all gates on the "
		          "total too",
		          points, reporter->limit_points);
}

void diff_verdict_report(const struct gate *gate, const struct diff *diff, double limit_points, struct diag *diag)
{
	bool is_absolute = diff->settings.gate_basis == DIFF_AMOUNTS;
	struct reporter reporter = { gate, diff, limit_points, is_absolute, is_absolute ? "% of the total" : " points",
		                     diag };
	list_grown(&reporter);
	if (!diff_has_spread(diff))
		warn_of_sampling_error(&reporter);
	if (gate->grown.count)
		return;
	if (gate->doubtful.count)
		warn_of_doubt(&reporter);
	else if (is_absolute)
		warn_of_the_whole(&reporter);
}

void diff_verdict_warn_of_few_runs(const struct diff *diff, struct diag *diag)
{
	uint32_t before = diff->runs[DIFF_BEFORE], after = diff->runs[DIFF_AFTER];
	if (before >= RUNS_LEAST && after >= RUNS_LEAST)
		return;
	const char *effect = "say little about the spread, so most changes pass as noise";
	if (MIN_OF(before, after) == 1)
		effect = before == 1 ? "do not show how BEFORE varies, so it is taken to vary as AFTER does"
		                     : "do not show how AFTER varies, so it is taken to vary as BEFORE does";
	diag_warn(diag, "too few runs: %u and %u %s; at least %d runs a side are needed, and %d or more are better",
	          before, after, effect, RUNS_LEAST, RUNS_ADVISED);
}
