#include "analysis/diff/noise.h"

/* Frames and functions are both judged, so each kind gets half of the risk. */
#define FAMILY_RISK (SPREAD_RISK / 2)

static double size_of(const struct spread *spread, size_t quantity)
{
	return spread_mean(spread, quantity, DIFF_BEFORE) + spread_mean(spread, quantity, DIFF_AFTER);
}

/* The direction of each function's change. They share the risk by their sizes, so that thousands which are too narrow
 * to see do not hide a change in a wide one. */
static int *judge_functions(const struct spread *spread, size_t count)
{
	int *directions = mem_alloc(count, sizeof(*directions));
	double sum = 0;
	for (size_t function = 0; function < count; function++)
		sum += size_of(spread, function);
	for (size_t function = 0; sum > 0 && function < count; function++)
		directions[function] =
			spread_direction(spread, function, FAMILY_RISK * size_of(spread, function) / sum);
	return directions;
}

/* A frame whose total is all of its parent's is the same test again. */
static double sum_sizes(const struct profile *pair, const struct spread *spread, int part)
{
	double sum = size_of(spread, PROFILE_ROOT);
	for (node_id node = 1; node < pair->node_count; node++)
		if (part == DIFF_SELF || size_of(spread, node) != size_of(spread, pair->nodes[node].parent))
			sum += size_of(spread, node);
	return sum;
}

/* A frame stands out by itself, or with less evidence if it changed as its function is known to have. */
static void judge_part(struct noise *noise, const struct diff *diff, int part, const int *directions)
{
	const struct profile *pair = diff->pair;
	const struct spread *spread = diff->nodes[part];
	uint8_t flag = part == DIFF_SELF ? NOISE_SELF_STANDS_OUT : NOISE_TOTAL_STANDS_OUT;
	double sum = sum_sizes(pair, spread, part);
	for (frame_id function = 0; function < profile_function_count(pair); function++)
		noise->functions[function] |= directions[function] ? flag : 0;
	for (node_id node = 0; sum > 0 && node < pair->node_count; node++) {
		frame_id function = pair->nodes[node].frame;
		int known = node == PROFILE_ROOT ? 0 : directions[function];
		if (!(known && spread_direction(spread, node, SPREAD_RISK) == known) &&
		    !spread_direction(spread, node, FAMILY_RISK * size_of(spread, node) / sum))
			continue;
		noise->nodes[node] |= flag;
		if (node != PROFILE_ROOT)
			noise->functions[function] |= flag;
	}
}

struct noise *noise_find(const struct diff *diff, const growth_list *grown)
{
	size_t function_count = profile_function_count(diff->pair);
	struct noise *noise = noise_new(diff->pair->node_count, function_count);
	noise->runs_before = diff->runs[DIFF_BEFORE];
	noise->runs_after = diff->runs[DIFF_AFTER];
	for (int part = 0; part < DIFF_PARTS; part++) {
		CLEANUP(mem_freep) int *directions = judge_functions(diff->functions[part], function_count);
		/* The gate may be on shares while the picture is of amounts, or the other way round. */
		for (size_t i = 0; part == DIFF_TOTAL && i < grown->count; i++) {
			frame_id function = grown->items[i].function;
			if (spread_direction(diff->functions[part], function, SPREAD_RISK) > 0)
				directions[function] = 1;
		}
		judge_part(noise, diff, part, directions);
	}
	return noise;
}
