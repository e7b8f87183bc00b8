#include <math.h>

#include "analysis/diff/noise.h"
#include "analysis/diff/sampling.h"
#include "analysis/diff/student.h"
#include "unit.h"

#define TRIALS 200
#define FUNCTIONS 40

static bool is_near(double found, double wanted, double share)
{
	return fabs(found - wanted) <= share * fabs(wanted);
}

/* From printed tables. */
UNIT_TEST(gate, bounds_of_t)
{
	static const struct {
		double chance, freedom, bound;
	} cases[] = {
		{ 0.05, 1, 12.706 }, { 0.05, 2, 4.303 },       { 0.05, 10, 2.228 },
		{ 0.01, 4, 4.604 },  { 0.001, 1, 636.62 },     { 0.001, 8, 5.041 },
		{ 0.5, 5, 0.7267 },  { 0.05, INFINITY, 1.96 }, { 0.001, 120, 3.373 },
	};
	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		double found = student_bound(cases[i].chance, cases[i].freedom);
		UNIT_CHECK(is_near(found, cases[i].bound, 2e-4), "row %zu: %g", i, found);
	}
}

/* From mpmath's betainc. */
UNIT_TEST(gate, chances_of_t)
{
	static const struct {
		double t, freedom, chance;
	} cases[] = {
		{ 0, 3, 1 },
		{ 0.5, 3, 0.6514479648 },
		{ -2, 2.5, 0.1573914958 },
		{ 4, 8, 0.003949772803 },
		{ 30, 18, 8.016968967e-17 },
		{ 1e4, 2, 9.99999985e-9 },
		{ 2, 1998, 0.04563540849 },
		{ INFINITY, 4, 0 },
	};
	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		double found = student_chance(cases[i].t, cases[i].freedom);
		UNIT_CHECK(is_near(found, cases[i].chance, 1e-8), "row %zu: %.10g", i, found);
	}
}

/* Each side ends in -1. The whole is 1,000 and the grain 1, so the logarithms are of the value plus 2. */
static struct spread *spread_of(const double values[DIFF_SIDES][8])
{
	struct spread *spread = spread_new(DIFF_AMOUNTS);
	for (enum diff_side side = 0; side < DIFF_SIDES; side++) {
		for (const double *value = values[side]; *value >= 0; value++) {
			spread_begin_run(spread, side, 1000, 1);
			spread_add(spread, 0, *value);
		}
	}
	spread_finish(spread);
	return spread;
}

/* Worked out with mpmath. */
UNIT_TEST(gate, intervals)
{
	static const struct {
		const char *name;
		double values[DIFF_SIDES][8], low, high;
		int direction;
	} cases[] = {
		{ "equal sides", { { 100, 110, 90, 105, -1 }, { 130, 125, 150, 140, -1 } }, 16.72812, 56.13152, 1 },
		{ "Welch's is wider",
		  { { 100, 110, 90, 105, 95, 102, -1 }, { 130, 170, -1 } },
		  -65.25769,
		  512.5362,
		  0 },
		{ "one run after", { { 100, 110, 90, 105, -1 }, { 150, -1 } }, 9.657012, 102.4581, 1 },
	};
	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		CLEANUP(spread_freep) struct spread *spread = spread_of(cases[i].values);
		struct change_interval found = spread_interval(spread, 0, 0.05);
		UNIT_CHECK(is_near(found.low, cases[i].low, 1e-5) && is_near(found.high, cases[i].high, 1e-5),
		           "%s: %g to %g", cases[i].name, found.low, found.high);
		UNIT_CHECK(spread_direction(spread, 0, 0.05) == cases[i].direction, "%s", cases[i].name);
	}
}

UNIT_TEST(gate, directions)
{
	static const struct {
		const char *name;
		double values[DIFF_SIDES][8];
		int direction;
	} cases[] = {
		{ "all equal", { { 50, 50, 50, -1 }, { 50, 50, 50, -1 } }, 0 },
		{ "no variance", { { 50, 50, 50, -1 }, { 55, 55, 55, -1 } }, 1 },
		{ "ties one grain apart", { { 1, 1, -1 }, { 2, 2, -1 } }, 0 },
		{ "new", { { 0, 0, 0, -1 }, { 30, 36, 33, -1 } }, 1 },
		{ "gone", { { 30, 36, 33, -1 }, { 0, 0, 0, -1 } }, -1 },
		{ "rare before", { { 0, 1, 0, 2, -1 }, { 30, 36, 33, 29, -1 } }, 1 },
		{ "in one run", { { 0, 0, 0, -1 }, { 0, 900, 0, -1 } }, 0 },
		{ "in no run", { { 0, 0, -1 }, { 0, 0, -1 } }, 0 },
	};
	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		CLEANUP(spread_freep) struct spread *spread = spread_of(cases[i].values);
		UNIT_CHECK(spread_direction(spread, 0, 0.05) == cases[i].direction, "%s", cases[i].name);
	}
}

/* Tables of power give 17 runs a side for a change of one standard deviation. */
UNIT_TEST(gate, runs_needed)
{
	double values[DIFF_SIDES][8] = { [0][3] = -1, [1][3] = -1 };
	for (int side = 0; side < DIFF_SIDES; side++)
		for (int run = 0; run < 3; run++)
			values[side][run] = 100 * exp(0.1 * (run + side)) - 2;
	CLEANUP(spread_freep) struct spread *spread = spread_of((const double(*)[8])values);
	CU_ASSERT_EQUAL(spread_runs_needed(spread, 0, 0.05), 17);
}

UNIT_TEST(gate, sampling_margins)
{
	struct sampled_part sampled = { .part = { 400, 600 }, .whole = { 1000, 1000 }, .sample_weight = { 10, 10 } };
	CU_ASSERT(is_near(sampling_margin(&sampled, DIFF_SHARES, 0.05), 196 * sqrt(0.25 * 2 / 100), 1e-4));
	CU_ASSERT(is_near(sampling_margin(&sampled, DIFF_AMOUNTS, 0.05), 1.96 * 10 * sqrt(40 + 60), 1e-4));
}

static double uniform(uint64_t *seed)
{
	return ((double)(unit_random(seed) >> 11) + 0.5) / 0x1p53;
}

static double by_factors(uint64_t *seed, unsigned function)
{
	double radius = sqrt(-2 * log(uniform(seed)));
	return 1e6 / (function + 1) * exp(0.25 * radius * cos(2 * M_PI * uniform(seed)));
}

static double few_samples(uint64_t *seed, unsigned function)
{
	double count = 0;
	for (int tick = 0; tick < 30; tick++)
		count += uniform(seed) < 0.5 / (function + 1);
	return count + !function;
}

static double coming_and_going(uint64_t *seed, unsigned function)
{
	return function && uniform(seed) < 0.5 ? 0 : 1e6 * (1 + 0.2 * uniform(seed));
}

struct scene {
	const char *name;
	double (*cost)(uint64_t *seed, unsigned function);
	unsigned runs[DIFF_SIDES];
	double slower; /* the factor of f3 in AFTER, or 0 */
};

static void add_runs(struct diff *diff, const struct scene *scene, uint64_t *seed)
{
	for (enum diff_side side = 0; side < DIFF_SIDES; side++) {
		for (unsigned i = 0; i < scene->runs[side]; i++) {
			CLEANUP(profile_freep) struct profile *run = profile_new();
			node_id top = profile_child(run, PROFILE_ROOT, profile_frame(run, slice_from("main")));
			for (unsigned function = 0; function < FUNCTIONS; function++) {
				char name[16];
				snprintf(name, sizeof(name), "f%u", function);
				double factor =
					side == DIFF_AFTER && function == 3 && scene->slower ? scene->slower : 1;
				profile_add(run, profile_child(run, top, profile_frame(run, slice_from(name))),
				            METRIC_SHOWN, weight_of((uint64_t)(factor * scene->cost(seed, function))));
			}
			diff_add_run(diff, side, run);
		}
	}
	diff_finish(diff);
}

/* Of all trials, those in which the gate trips, f3 is named first, and the picture has any colour. */
struct outcome {
	unsigned tripped, led, coloured;
};

static struct outcome try_scene(const struct scene *scene, enum diff_basis basis)
{
	struct outcome outcome = { 0 };
	uint64_t seed = 1;
	for (int trial = 0; trial < TRIALS; trial++) {
		CLEANUP(diff_release) struct diff diff;
		diff_init(&diff, (struct diff_settings){ .gates = true, .finds_noise = true, basis, basis });
		add_runs(&diff, scene, &seed);
		CLEANUP(gate_release) struct gate gate;
		gate_judge(&gate, &diff, 1);
		outcome.tripped += gate.grown.count > 0;
		outcome.led +=
			gate.grown.count && slice_is(profile_frame_name(diff.pair, gate.grown.items[0].function), "f3");
		CLEANUP(mem_freep) struct noise *noise = noise_find(&diff, &gate.grown);
		uint8_t flags = 0;
		for (node_id node = 0; node < diff.pair->node_count; node++)
			flags |= noise->nodes[node];
		outcome.coloured += (flags & NOISE_TOTAL_STANDS_OUT) != 0;
	}
	return outcome;
}

UNIT_TEST(gate, is_quiet_on_noise)
{
	static const struct scene scenes[] = {
		{ "two runs", by_factors, { 2, 2 }, 0 },
		{ "five runs", by_factors, { 5, 5 }, 0 },
		{ "few after", by_factors, { 10, 2 }, 0 },
		{ "few before", by_factors, { 2, 10 }, 0 },
		{ "ties", few_samples, { 2, 2 }, 0 },
		{ "few samples", few_samples, { 5, 5 }, 0 },
		{ "fitful functions", coming_and_going, { 3, 3 }, 0 },
	};
	for (size_t i = 0; i < ARRAY_LEN(scenes); i++) {
		for (enum diff_basis basis = DIFF_SHARES; basis <= DIFF_AMOUNTS; basis++) {
			struct outcome found = try_scene(&scenes[i], basis);
			UNIT_CHECK(found.tripped <= TRIALS / 20 && found.coloured <= TRIALS / 10,
			           "%s, basis %d: %u tripped, %u coloured", scenes[i].name, basis, found.tripped,
			           found.coloured);
		}
	}
}

UNIT_TEST(gate, names_a_slowdown)
{
	static const struct scene scene = { "f3 is slower", by_factors, { 6, 6 }, 4 };
	for (enum diff_basis basis = DIFF_SHARES; basis <= DIFF_AMOUNTS; basis++) {
		struct outcome found = try_scene(&scene, basis);
		UNIT_CHECK(found.led >= TRIALS * 9 / 10 && found.coloured >= found.led, "basis %d: %u led, %u coloured",
		           basis, found.led, found.coloured);
	}
}
