#include "analysis/diff/spread.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "analysis/diff/student.h"

#define OFFSET_SHARE 1e-3
/* Rounding to whole grains alone gives this variance, so runs that happen to be equal prove no more than that. */
#define GRAIN_VARIANCE (1.0 / 12)
/* A value is below this many standard errors above its mean four times in five. */
#define USUAL_LUCK 0.8416

/* Sampling alone hardly ever misses what usually has this many grains. */
#define FITFUL_GRAINS_MIN 8

/* Of the runs of one side that have the quantity. */
struct tally {
	double runs, sum;
	double log_mean, log_squares; /* the second is about the first */
};

struct tallies {
	struct tally of[DIFF_SIDES];
};

struct spread {
	enum diff_basis basis;
	VECTOR(struct tallies) quantities;
	double runs[DIFF_SIDES];
	double grain[DIFF_SIDES]; /* the coarsest */
	double offset;            /* logarithms are of 1 + value / offset, so that of an absent quantity is 0 */
	VECTOR(double) fitful;    /* the sizes of the quantities that only some runs of a side have, largest first */

	enum diff_side side; /* of the current run */
	double whole;
};

/* The logarithms of one quantity, in all runs. */
struct logs {
	double runs[DIFF_SIDES], mean[DIFF_SIDES], variance[DIFF_SIDES];
};

/* The standard error of the difference between their means. */
struct error {
	double size, freedom;
};

struct spread *spread_new(enum diff_basis basis)
{
	struct spread *spread = mem_alloc(1, sizeof(*spread));
	spread->basis = basis;
	return spread;
}

void spread_free(struct spread *spread)
{
	if (!spread)
		return;
	mem_free(spread->quantities.items);
	mem_free(spread->fitful.items);
	mem_free(spread);
}

void spread_freep(struct spread **spread)
{
	spread_free(*spread);
}

static double value_of(const struct spread *spread, double weight)
{
	return spread->basis == DIFF_SHARES ? 100 * weight / spread->whole : weight;
}

void spread_begin_run(struct spread *spread, enum diff_side side, double whole, double grain)
{
	spread->side = side;
	spread->whole = whole;
	spread->runs[side]++;
	if (whole == 0)
		return;
	spread->grain[side] = fmax(spread->grain[side], value_of(spread, grain));
	if (spread->offset == 0)
		spread->offset = value_of(spread, grain + OFFSET_SHARE * whole);
}

void spread_add(struct spread *spread, size_t quantity, double weight)
{
	if (weight == 0)
		return;
	while (spread->quantities.count <= quantity)
		VECTOR_PUSH(spread->quantities, (struct tallies){ 0 });
	struct tally *tally = &spread->quantities.items[quantity].of[spread->side];
	double value = value_of(spread, weight), logarithm = log1p(value / spread->offset);
	double surprise = logarithm - tally->log_mean;
	tally->sum += value;
	tally->log_mean += surprise / ++tally->runs;
	tally->log_squares += surprise * (logarithm - tally->log_mean);
}

/* The mean of the runs that have it. */
static double size_when_present(const struct tally of[DIFF_SIDES])
{
	return (of[0].sum + of[1].sum) / (of[0].runs + of[1].runs);
}

static int compare_descending(const void *a, const void *b)
{
	return COMPARE(*(const double *)b, *(const double *)a);
}

void spread_finish(struct spread *spread)
{
	double least = FITFUL_GRAINS_MIN * fmax(spread->grain[0], spread->grain[1]);
	for (size_t i = 0; i < spread->quantities.count; i++) {
		const struct tally *of = spread->quantities.items[i].of;
		bool is_fitful = false;
		for (int side = 0; side < DIFF_SIDES; side++)
			is_fitful |= of[side].runs > 0 && of[side].runs < spread->runs[side];
		if (is_fitful && size_when_present(of) >= least)
			VECTOR_PUSH(spread->fitful, size_when_present(of));
	}
	if (spread->fitful.count)
		qsort(spread->fitful.items, spread->fitful.count, sizeof(double), compare_descending);
}

/* Whether a side lacks the quantity, and so many others of at least half its size come and go that, with these numbers
 * of runs, one of them might well have done so in step with the sides. */
static bool may_be_fitful(const struct spread *spread, size_t quantity, const double runs[DIFF_SIDES])
{
	const struct tally *of = spread->quantities.items[quantity].of;
	if (of[0].runs > 0 && of[1].runs > 0)
		return false;
	double all = runs[0] + runs[1], in_step = pow(runs[0] / all, runs[0]) * pow(runs[1] / all, runs[1]);
	double harmless = SPREAD_RISK / 2 / in_step;
	return harmless < (double)spread->fitful.count &&
	       2 * spread->fitful.items[(size_t)harmless] >= size_when_present(of);
}

static struct tally tally_of(const struct spread *spread, size_t quantity, enum diff_side side)
{
	return quantity < spread->quantities.count ? spread->quantities.items[quantity].of[side] : (struct tally){ 0 };
}

double spread_mean(const struct spread *spread, size_t quantity, enum diff_side side)
{
	return tally_of(spread, quantity, side).sum / spread->runs[side];
}

static int compare_tallies(const void *left, const void *right)
{
	const struct tally *a = ((const struct tallies *)left)->of, *b = ((const struct tallies *)right)->of;
	int order = 0;
	for (int side = 0; side < DIFF_SIDES && !order; side++)
		order = a[side].sum != b[side].sum ? COMPARE(a[side].sum, b[side].sum)
		                                   : COMPARE(a[side].log_squares, b[side].log_squares);
	return order;
}

size_t spread_count_above(const struct spread *spread, double least)
{
	CLEANUP(mem_freep) struct tallies *large = mem_alloc(spread->quantities.count, sizeof(*large));
	size_t count = 0, distinct = 0;
	for (size_t i = 0; i < spread->quantities.count; i++) {
		const struct tally *of = spread->quantities.items[i].of;
		if (of[DIFF_BEFORE].sum + of[DIFF_AFTER].sum >
		    least * (spread->runs[DIFF_BEFORE] + spread->runs[DIFF_AFTER]))
			large[count++] = spread->quantities.items[i];
	}
	qsort(large, count, sizeof(*large), compare_tallies);
	for (size_t i = 0; i < count; i++)
		distinct += !i || compare_tallies(&large[i - 1], &large[i]);
	return distinct;
}

static struct logs logs_of(const struct spread *spread, size_t quantity)
{
	struct logs logs;
	for (enum diff_side side = 0; side < DIFF_SIDES; side++) {
		struct tally tally = tally_of(spread, quantity, side);
		double runs = spread->runs[side], mean = tally.log_mean * (tally.runs / runs);
		double squares = tally.log_squares + tally.log_mean * mean * (runs - tally.runs);
		double grain = spread->grain[side] / spread->offset / exp(mean);
		logs.runs[side] = runs;
		logs.mean[side] = mean;
		logs.variance[side] = fmax(runs > 1 ? squares / (runs - 1) : 0, GRAIN_VARIANCE * grain * grain);
	}
	return logs;
}

static double change_of(const struct logs *logs)
{
	return logs->mean[DIFF_AFTER] - logs->mean[DIFF_BEFORE];
}

static double pooled_variance(const struct logs *logs)
{
	const double *runs = logs->runs, *variance = logs->variance;
	return ((runs[0] - 1) * variance[0] + (runs[1] - 1) * variance[1]) / (runs[0] + runs[1] - 2);
}

static struct error student_error(const struct logs *logs)
{
	const double *runs = logs->runs;
	return (struct error){ sqrt(pooled_variance(logs) * (1 / runs[0] + 1 / runs[1])), runs[0] + runs[1] - 2 };
}

static struct error welch_error(const struct logs *logs)
{
	const double *runs = logs->runs;
	double first = logs->variance[0] / runs[0], second = logs->variance[1] / runs[1], sum = first + second;
	if (runs[0] < 2 || runs[1] < 2 || sum == 0)
		return student_error(logs);
	first /= sum;
	second /= sum;
	return (struct error){ sqrt(sum), 1 / (first * first / (runs[0] - 1) + second * second / (runs[1] - 1)) };
}

/* The normal distribution is quicker to work out, and rules out most changes. */
static bool exceeds(double change, struct error error, double risk)
{
	return student_chance(change / error.size, INFINITY) < risk &&
	       student_chance(change / error.size, error.freedom) < risk;
}

int spread_direction(const struct spread *spread, size_t quantity, double risk)
{
	if (spread->offset == 0)
		return 0;
	struct logs logs = logs_of(spread, quantity);
	double change = change_of(&logs);
	if (change == 0 || !exceeds(change, student_error(&logs), risk) || !exceeds(change, welch_error(&logs), risk) ||
	    may_be_fitful(spread, quantity, logs.runs))
		return 0;
	return change > 0 ? 1 : -1;
}

static double margin_of(const struct logs *logs, double risk, double luck)
{
	struct error student = student_error(logs), welch = welch_error(logs);
	return fmax(student.size * (student_bound(risk, student.freedom) + luck),
	            welch.size * (student_bound(risk, welch.freedom) + luck));
}

/* The test bounds a factor, which is applied to the mean before. An outlier moves a mean more than it moves the
 * logarithms, so the interval may have to be stretched to hold the change that was seen. */
struct change_interval spread_interval(const struct spread *spread, size_t quantity, double risk)
{
	struct logs logs = logs_of(spread, quantity);
	double before = spread_mean(spread, quantity, DIFF_BEFORE), margin = margin_of(&logs, risk, 0);
	double seen = spread_mean(spread, quantity, DIFF_AFTER) - before;
	double low = (before + spread->offset) * expm1(change_of(&logs) - margin);
	double high = (before + spread->offset) * expm1(change_of(&logs) + margin);
	if (may_be_fitful(spread, quantity, logs.runs))
		low = fmin(low, 0);
	if (spread->basis == DIFF_SHARES)
		high = fmin(high, 100 - before);
	return (struct change_interval){ fmin(seen, fmax(low, 0 - before)), fmax(seen, high) };
}

size_t spread_runs_needed(const struct spread *spread, size_t quantity, double risk)
{
	struct logs logs = logs_of(spread, quantity);
	if (logs.runs[0] < 2 || logs.runs[1] < 2)
		logs.variance[0] = logs.variance[1] = pooled_variance(&logs);
	size_t runs = (size_t)fmin(logs.runs[0], logs.runs[1]) + 1;
	for (; runs <= SPREAD_RUNS_MAX; runs++) {
		logs.runs[0] = logs.runs[1] = (double)runs;
		if (margin_of(&logs, risk, USUAL_LUCK) < change_of(&logs) &&
		    !may_be_fitful(spread, quantity, logs.runs))
			return runs;
	}
	return SPREAD_RUNS_MAX + 1;
}
