#include "analysis/diff/diff.h"

#include "analysis/diff/sampling.h"
#include "analysis/functions.h"
#include "base/buffer.h"
#include "model/projection.h"

void diff_init(struct diff *diff, struct diff_settings settings)
{
	*diff = (struct diff){ .settings = settings, .pair = profile_new() };
	profile_make_differential(diff->pair);
	if (settings.gates)
		diff->gated = spread_new(settings.gate_basis);
	for (int part = 0; settings.finds_noise && part < DIFF_PARTS; part++) {
		diff->functions[part] = spread_new(settings.noise_basis);
		diff->nodes[part] = spread_new(settings.noise_basis);
	}
}

void diff_release(struct diff *diff)
{
	profile_free(diff->pair);
	for (int metric = 0; metric < METRIC_COLUMNS; metric++)
		weight_column_release(&diff->scaled.metrics[metric].self);
	spread_free(diff->gated);
	for (int part = 0; part < DIFF_PARTS; part++) {
		spread_free(diff->functions[part]);
		spread_free(diff->nodes[part]);
	}
}

static struct slice without_hex(struct buffer *text, struct slice name)
{
	text->len = 0;
	for (const char *at; (at = slice_find(name, "0x"));) {
		buffer_add(text, slice_between(name.ptr, at + 2));
		name = slice_between(at + 2, slice_end(name));
		if (name.len && is_hex_digit(name.ptr[0]))
			buffer_add_string(text, "...");
		while (name.len && is_hex_digit(name.ptr[0]))
			name = slice_skip(name, 1);
	}
	buffer_add(text, name);
	return buffer_slice(text);
}

/* For each of the run's functions, that of the pair, which is added if it is new. The caller frees the array. */
static frame_id *place_functions(struct diff *diff, const struct profile *run)
{
	CLEANUP(buffer_release) struct buffer text = { 0 };
	frame_id *frames = mem_alloc(profile_function_count(run), sizeof(*frames));
	for (frame_id frame = 0; frame < profile_function_count(run); frame++) {
		struct slice name = profile_frame_name(run, frame);
		if (diff->settings.drops_marks)
			name = frame_without_mark(name);
		frames[frame] = profile_frame(diff->pair, diff->settings.strips_hex ? without_hex(&text, name) : name);
	}
	return frames;
}

/* Whether the pair is still empty, and no two of the run's frames become one in it. */
static bool can_take_tree(const struct diff *diff, const struct profile *run)
{
	return !diff->runs[DIFF_BEFORE] && !diff->runs[DIFF_AFTER] && !run->frames->details.count &&
	       profile_function_count(diff->pair) == profile_function_count(run);
}

/* The same for its nodes. */
static node_id *place_nodes(struct diff *diff, const struct profile *run, const frame_id *frames, bool takes_tree)
{
	node_id *nodes = mem_alloc(run->node_count, sizeof(*nodes));
	for (node_id node = 1; takes_tree && node < run->node_count; node++)
		nodes[node] = node;
	for (node_id node = 1; !takes_tree && node < run->node_count; node++) {
		const struct profile_node *at = &run->nodes[node];
		projection_look_ahead(diff->pair, run, nodes, node);
		nodes[node] =
			profile_child(diff->pair, nodes[at->parent], frames[frames_function(run->frames, at->frame)]);
	}
	return nodes;
}

/* What a spread needs to know of a run. */
struct run_facts {
	enum diff_side side;
	double whole, grain;
};

static void tally(struct spread *spread, struct run_facts run, const struct function_weights *weights, size_t count,
                  int part)
{
	if (!spread)
		return;
	spread_begin_run(spread, run.side, run.whole, run.grain);
	for (size_t i = 0; i < count; i++)
		spread_add(spread, i, weight_to_double(part == DIFF_SELF ? weights[i].self : weights[i].total));
}

static void tally_functions(struct diff *diff, const struct profile *run, const frame_id *frames,
                            struct run_facts facts)
{
	size_t count = profile_function_count(diff->pair);
	CLEANUP(mem_freep) frame_id *functions = mem_alloc(run->node_count, sizeof(*functions));
	for (node_id node = 1; node < run->node_count; node++)
		functions[node] = frames[frames_function(run->frames, run->nodes[node].frame)];
	CLEANUP(preorder_release) struct preorder preorder = preorder_of(run, functions);
	CLEANUP(mem_freep) struct function_weights *weights = functions_weigh_by(&preorder, METRIC_SHOWN, count);
	tally(diff->gated, facts, weights, count, DIFF_TOTAL);
	for (int part = 0; part < DIFF_PARTS; part++)
		tally(diff->functions[part], facts, weights, count, part);
}

/* Several of the run's nodes may be one of the pair's, but then none is above another. */
static void tally_nodes(struct diff *diff, const struct profile *run, const node_id *nodes, struct run_facts facts)
{
	size_t count = MAX_OF(diff->pair->node_count, run->node_count);
	CLEANUP(weight_column_release) struct weight_column totals = profile_totals(run, METRIC_SHOWN);
	for (int part = 0; part < DIFF_PARTS; part++) {
		const struct weight_column *column = part == DIFF_SELF ? &run->metrics[METRIC_SHOWN].self : &totals;
		CLEANUP(mem_freep) struct weight *sums = mem_alloc(count, sizeof(*sums));
		for (node_id node = 0; node < run->node_count; node++)
			sums[nodes[node]] = weight_sum(sums[nodes[node]], weight_column_get(column, node));
		spread_begin_run(diff->nodes[part], facts.side, facts.whole, facts.grain);
		for (size_t node = 0; node < count; node++)
			spread_add(diff->nodes[part], node, weight_to_double(sums[node]));
	}
}

static void tally_run(struct diff *diff, enum diff_side side, const struct profile *run, const frame_id *frames,
                      const node_id *nodes)
{
	double grain = diff->sample_weight[side] = sampling_weight(run);
	if (grain == 0)
		grain = profile_has_fractions(run) ? 1.0 / WEIGHT_NANOS_PER_WHOLE : 1;
	struct run_facts facts = { side, weight_to_double(profile_total(run, METRIC_SHOWN)), grain };
	tally_functions(diff, run, frames, facts);
	if (diff->settings.finds_noise)
		tally_nodes(diff, run, nodes, facts);
}

bool diff_add_run(struct diff *diff, enum diff_side side, struct profile *run)
{
	struct profile *pair = diff->pair;
	if (profile_unit(run)[0])
		memcpy(pair->metrics[METRIC_SHOWN].unit, profile_unit(run), METRIC_WORD_SIZE);
	pair->traits.icicle |= run->traits.icicle;
	pair->traits.estimated |= run->traits.estimated;
	pair->traits.from_picture |= run->traits.from_picture;

	CLEANUP(mem_freep) frame_id *frames = place_functions(diff, run);
	bool takes_tree = can_take_tree(diff, run);
	CLEANUP(mem_freep) node_id *nodes = place_nodes(diff, run, frames, takes_tree);
	if (diff->settings.gates || diff->settings.finds_noise)
		tally_run(diff, side, run, frames, nodes);
	if (takes_tree)
		profile_take_tree(pair, run);
	for (node_id node = 0; node < run->node_count; node++)
		if (!profile_add(pair, nodes[node], diff_column(side), profile_self(run, METRIC_SHOWN, node)))
			return false;
	diff->runs[side]++;
	return true;
}

void diff_finish(struct diff *diff)
{
	profile_drop_index(diff->pair);
	if (!diff_has_spread(diff))
		return;
	if (diff->settings.gates)
		spread_finish(diff->gated);
	for (int part = 0; diff->settings.finds_noise && part < DIFF_PARTS; part++) {
		spread_finish(diff->functions[part]);
		spread_finish(diff->nodes[part]);
	}
	for (enum diff_side side = 0; side < DIFF_SIDES; side++) {
		CLEANUP(weight_column_release)
		struct weight_column sums = profile_take_column(diff->pair, diff_column(side));
		for (node_id node = 0; node < diff->pair->node_count; node++)
			profile_add(diff->pair, node, diff_column(side),
			            weight_share(weight_column_get(&sums, node), weight_of(1),
			                         weight_of(diff->runs[side])));
	}
}

const struct profile *diff_normalize(struct diff *diff)
{
	const struct profile *pair = diff->pair;
	bool has_fractions = profile_has_fractions(pair) || diff_has_spread(diff);
	struct profile *scaled = &diff->scaled;
	*scaled = *pair;
	for (int metric = 0; metric < METRIC_COLUMNS; metric++)
		profile_take_column(scaled, (metric_id)metric); /* the old one is still the pair's */
	for (node_id node = 0; node < pair->node_count; node++) {
		struct weight before =
			weight_share(profile_total(pair, METRIC_SHOWN), profile_self(pair, METRIC_BEFORE, node),
		                     profile_total(pair, METRIC_BEFORE));
		profile_add(scaled, node, METRIC_SHOWN, profile_self(pair, METRIC_SHOWN, node));
		profile_add(scaled, node, METRIC_BEFORE, has_fractions ? before : weight_of(before.whole));
	}
	return scaled;
}
