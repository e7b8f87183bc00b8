#include "analysis/diff/gate.h"

#include <stdlib.h>

#include "analysis/diff/sampling.h"

/* Growth that equals the bar must not trip it through rounding. */
#define POINTS_TOLERANCE 1e-9

static double whole_of(const struct diff *diff, enum diff_side side)
{
	return weight_to_double(profile_total(diff->pair, diff_column(side)));
}

static double self_points(const struct diff *diff, node_id node)
{
	enum diff_side base = diff->settings.gate_basis == DIFF_SHARES ? DIFF_AFTER : DIFF_BEFORE;
	return 100 * weight_to_double(profile_self(diff->pair, METRIC_SHOWN, node)) / whole_of(diff, base) -
	       100 * weight_to_double(profile_self(diff->pair, METRIC_BEFORE, node)) / whole_of(diff, DIFF_BEFORE);
}

/* Such as [waiting], [unknown], or [libc.so.6] for all of a library that has no names. */
static bool is_placeholder(struct slice name)
{
	return slice_starts_with(name, "[") && slice_ends_with(name, "]");
}

/* The change of each stack belongs to the innermost of its functions that is in the list. A placeholder says less than
 * its caller, and yields to it. */
static void find_heirs(growth_list *list, const struct diff *diff)
{
	const struct profile *pair = diff->pair;
	CLEANUP(mem_freep) uint32_t *place = mem_alloc(profile_function_count(pair), sizeof(*place)); /* from 1 */
	CLEANUP(mem_freep) uint32_t *owner = mem_alloc(pair->node_count, sizeof(*owner));
	CLEANUP(mem_freep) double *own_points = mem_alloc(list->count + 1, sizeof(*own_points));
	for (uint32_t i = 0; i < list->count; i++)
		place[list->items[i].function] = i + 1;
	for (node_id node = 1; node < pair->node_count; node++) {
		const struct profile_node *at = &pair->nodes[node];
		bool yields = at->parent != PROFILE_ROOT && place[pair->nodes[at->parent].frame] &&
		              is_placeholder(profile_frame_name(pair, at->frame));
		owner[node] = place[at->frame] && !yields ? place[at->frame] : owner[at->parent];
		own_points[owner[node]] += self_points(diff, node);
	}
	for (size_t i = 0; i < list->count; i++)
		list->items[i].is_inherited = own_points[i + 1] <= list->items[i].points / 2 + POINTS_TOLERANCE;
}

static int compare_growth(const void *left, const void *right)
{
	const struct growth *a = left, *b = right;
	if (a->is_inherited != b->is_inherited)
		return COMPARE(a->is_inherited, b->is_inherited);
	return a->points != b->points ? COMPARE(b->points, a->points) : COMPARE(b->function, a->function);
}

static void rank(growth_list *list, const struct diff *diff)
{
	if (!list->count)
		return;
	find_heirs(list, diff);
	qsort(list->items, list->count, sizeof(*list->items), compare_growth);
}

/* The risk is shared by the functions that are large enough to pass the limit, had all their weight been AFTER's. To
 * count only those that did pass it would be to pick the lucky ones first. */
static double share_risk(const struct diff *diff, double limit)
{
	double after = diff->runs[DIFF_AFTER], least = limit * after / (diff->runs[DIFF_BEFORE] + after);
	size_t tested = spread_count_above(diff->gated, least);
	return SPREAD_RISK / (double)MAX_OF(tested, 1);
}

void gate_judge(struct gate *gate, const struct diff *diff, double limit_points)
{
	bool is_absolute = diff->settings.gate_basis == DIFF_AMOUNTS;
	*gate = (struct gate){ .points_per_unit = is_absolute ? 100 / whole_of(diff, DIFF_BEFORE) : 1 };
	gate->risk = share_risk(diff, limit_points / gate->points_per_unit);
	for (frame_id function = 0; function < profile_function_count(diff->pair); function++) {
		struct growth growth = { .function = function };
		for (enum diff_side side = 0; side < DIFF_SIDES; side++)
			growth.mean[side] = spread_mean(diff->gated, function, side);
		growth.points = (growth.mean[DIFF_AFTER] - growth.mean[DIFF_BEFORE]) * gate->points_per_unit;
		if (growth.points <= limit_points + POINTS_TOLERANCE)
			continue;
		if (!diff_has_spread(diff) || spread_direction(diff->gated, function, gate->risk) > 0)
			VECTOR_PUSH(gate->grown, growth);
		else
			VECTOR_PUSH(gate->doubtful, growth);
	}
	rank(&gate->grown, diff);
	rank(&gate->doubtful, diff);
}

void gate_release(struct gate *gate)
{
	mem_free(gate->grown.items);
	mem_free(gate->doubtful.items);
}

struct change_interval gate_interval(const struct gate *gate, const struct diff *diff, const struct growth *growth)
{
	struct change_interval interval = spread_interval(diff->gated, growth->function, gate->risk);
	return (struct change_interval){ interval.low * gate->points_per_unit, interval.high * gate->points_per_unit };
}

double gate_sampling_error(const struct gate *gate, const struct diff *diff, const struct growth *growth)
{
	enum diff_basis basis = diff->settings.gate_basis;
	struct sampled_part sampled;
	for (enum diff_side side = 0; side < DIFF_SIDES; side++) {
		if (diff->sample_weight[side] == 0)
			return 0;
		sampled.sample_weight[side] = diff->sample_weight[side];
		sampled.whole[side] = whole_of(diff, side);
		sampled.part[side] = growth->mean[side] * (basis == DIFF_SHARES ? sampled.whole[side] / 100 : 1);
	}
	return sampling_margin(&sampled, basis, gate->risk) * gate->points_per_unit;
}
