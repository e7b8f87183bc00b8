#include "model/projection.h"

#include <math.h>

#include "unit.h"

/* Each letter is a frame. */
static node_id stack_of(struct profile *profile, const char *letters)
{
	node_id node = PROFILE_ROOT;
	for (; *letters; letters++)
		node = profile_child(profile, node, profile_frame(profile, (struct slice){ letters, 1 }));
	return node;
}

static bool is_stack(const struct profile *profile, node_id node, const char *letters)
{
	size_t len = strlen(letters);
	for (; len && node != PROFILE_ROOT; node = profile->nodes[node].parent)
		if (profile_frame_name(profile, profile->nodes[node].frame).ptr[0] != letters[--len])
			return false;
	return !len && node == PROFILE_ROOT;
}

static const struct {
	const char *letters;
	uint64_t shown, before;
} stacks[] = { { "abx", 4, 0 }, { "cbx", 3, 0 }, { "adx", 1, 0 }, { "x", 1, 0 }, { "aby", 1, 5 }, { "cby", 1, 5 } };

static const struct {
	double least[METRIC_COLUMNS];
	const char *reversed[ARRAY_LEN(stacks)];
} cases[] = {
	{ { 0, 0 }, { "xba", "xbc", "xda", "x", "yba", "ybc" } },
	{ { 7, INFINITY }, { "xba", "xbc", "xd", "x", "y", "y" } },
	{ { 7.5, INFINITY }, { "xb", "xb", "xd", "x", "y", "y" } },
	{ { 10, 10 }, { "x", "x", "x", "x", "yba", "ybc" } },
	{ { 10, 0 }, { "x", "x", "x", "x", "yba", "ybc" } },
};

UNIT_TEST(projection, follows_reversed_stacks_while_they_are_wide)
{
	CLEANUP(profile_freep) struct profile *profile = profile_new();
	profile_make_differential(profile);
	for (size_t i = 0; i < ARRAY_LEN(stacks); i++) {
		profile_add(profile, stack_of(profile, stacks[i].letters), METRIC_SHOWN, weight_of(stacks[i].shown));
		profile_add(profile, stack_of(profile, stacks[i].letters), METRIC_BEFORE, weight_of(stacks[i].before));
	}
	for (size_t row = 0; row < ARRAY_LEN(cases); row++) {
		CLEANUP(projection_release) struct projection result = projection_reversed(profile, cases[row].least);
		for (size_t i = 0; i < ARRAY_LEN(stacks); i++)
			UNIT_CHECK(is_stack(result.profile,
			                    projection_node(&result, stack_of(profile, stacks[i].letters)),
			                    cases[row].reversed[i]),
			           "case %zu: %s does not become %s", row, stacks[i].letters, cases[row].reversed[i]);
		CU_ASSERT_EQUAL(profile_total(result.profile, METRIC_SHOWN).whole, 11);
		CU_ASSERT_EQUAL(profile_total(result.profile, METRIC_BEFORE).whole, 10);
	}
}
