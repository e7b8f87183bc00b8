#include "render/flame/layout.h"

#include "unit.h"

#define ROUNDS 200

typedef void layout_function(struct flame_layout *layout, const struct projection *projection, double min_weight);

static struct profile *random_profile(uint64_t *seed)
{
	static const char *const names[] = { "a", "a.b", "ab", "b", "B", "é" };
	struct profile *profile = profile_new();
	profile->log.keeps_order = true;
	profile_make_differential(profile);
	for (int stack = 0; stack < 40; stack++) {
		node_id node = PROFILE_ROOT;
		for (uint64_t depth = unit_random(seed) % 5; depth; depth--) {
			struct slice name = slice_from(names[unit_random(seed) % ARRAY_LEN(names)]);
			node = profile_child(profile, node, profile_frame(profile, name));
		}
		for (int metric = 0; metric < METRIC_COLUMNS; metric++)
			profile_log(profile, &(struct sample){ { unit_random(seed) % 8, stack % 7 ? 0 : 750000000 },
			                                       .stack = node,
			                                       .metric = metric });
	}
	return profile;
}

static bool are_equal(const struct flame_box *a, const struct flame_box *b)
{
	return a->node == b->node && weight_compare(a->start, b->start) == 0 &&
	       weight_compare(a->weight[METRIC_SHOWN], b->weight[METRIC_SHOWN]) == 0 &&
	       weight_compare(a->weight[METRIC_BEFORE], b->weight[METRIC_BEFORE]) == 0;
}

static void check_narrow_frames_move_nothing(layout_function *lay_out)
{
	uint64_t seed = 1;
	for (int round = 0; round < ROUNDS; round++) {
		CLEANUP(profile_freep) struct profile *profile = random_profile(&seed);
		CLEANUP(flame_layout_release) struct flame_layout all = { 0 };
		CLEANUP(flame_layout_release) struct flame_layout wide = { 0 };
		double min_weight = round % 20;
		lay_out(&all, &(struct projection){ .source = profile, .profile = profile }, 0);
		lay_out(&wide, &(struct projection){ .source = profile, .profile = profile }, min_weight);

		size_t kept = 0;
		uint32_t max_depth = 0;
		for (const struct flame_box *box = all.boxes.items; box < all.boxes.items + all.boxes.count; box++) {
			if (weight_to_double(box->weight[METRIC_SHOWN]) < min_weight)
				continue;
			UNIT_CHECK(kept < wide.boxes.count && are_equal(box, &wide.boxes.items[kept]), "round %d",
			           round);
			max_depth = MAX_OF(max_depth, box->depth);
			kept++;
		}
		UNIT_CHECK(kept == wide.boxes.count && max_depth == wide.max_depth, "round %d", round);
	}
}

UNIT_TEST(flame_layout, narrow_frames_move_nothing)
{
	check_narrow_frames_move_nothing(flame_layout_tree);
	check_narrow_frames_move_nothing(flame_layout_runs);
}

static struct weight end_of(const struct flame_box *box)
{
	return weight_sum(box->start, box->weight[METRIC_SHOWN]);
}

/* Each box lies within its parent and right of its elder sibling, and a node's boxes add up to its total. */
static void check_nesting(layout_function *lay_out, const struct profile *profile)
{
	CLEANUP(flame_layout_release) struct flame_layout layout = { 0 };
	CLEANUP(weight_column_release) struct weight_column totals = profile_totals(profile, METRIC_SHOWN);
	CLEANUP(mem_freep) struct weight *drawn = mem_alloc(profile->node_count, sizeof(*drawn));
	lay_out(&layout, &(struct projection){ .source = profile, .profile = profile }, 0);

	struct flame_box path[8] = { layout.boxes.items[0] };
	for (size_t i = 1; i < layout.boxes.count; i++) {
		const struct flame_box *box = &layout.boxes.items[i], *parent = &path[box->depth - 1];
		CU_ASSERT(parent->node == profile->nodes[box->node].parent);
		CU_ASSERT(weight_compare(box->start, parent->start) >= 0);
		CU_ASSERT(weight_compare(end_of(box), end_of(parent)) <= 0);
		CU_ASSERT(weight_compare(box->start, end_of(&path[box->depth])) >= 0);
		path[box->depth] = *box;
		drawn[box->node] = weight_sum(drawn[box->node], box->weight[METRIC_SHOWN]);
	}
	for (node_id node = 1; node < profile->node_count; node++)
		CU_ASSERT(weight_compare(drawn[node], weight_column_get(&totals, node)) == 0);
}

UNIT_TEST(flame_layout, boxes_nest_and_keep_every_sample)
{
	uint64_t seed = 2;
	for (int round = 0; round < ROUNDS; round++) {
		CLEANUP(profile_freep) struct profile *profile = random_profile(&seed);
		check_nesting(flame_layout_tree, profile);
		check_nesting(flame_layout_runs, profile);
	}
}
