#include "analysis/diff/diff.h"

#include "analysis/diff/sampling.h"
#include "analysis/functions.h"
#include "base/buffer.h"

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

/* For each of the run's nodes, that of the pair, which is added if it is new. The caller frees the array. */
static node_id *place_nodes(struct diff *diff, const struct profile *run)
{
	CLEANUP(buffer_release) struct buffer text = { 0 };
	CLEANUP(mem_freep) frame_id *frames = mem_alloc(profile_function_count(run), sizeof(*frames));
	for (frame_id frame = 0; frame < profile_function_count(run); frame++) {
		struct slice name = profile_frame_name(run, frame);
		if (diff->settings.drops_marks)
			name = frame_without_mark(name);
		frames[frame] = profile_frame(diff->pair, diff->settings.strips_hex ? without_hex(&text, name) : name);
	}

	node_id *nodes = mem_alloc(run->node_count, sizeof(*nodes));
	for (node_id node = 1; node < run->node_count; node++)
		nodes[node] = profile_child(diff->pair, nodes[run->nodes[node].parent],
		                            frames[frames_function(run->frames, run->nodes[node].frame)]);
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

static void tally_functions(struct diff *diff, const struct profile *run, const node_id *nodes, struct run_facts facts)
{
	size_t count = profile_function_count(diff->pair);
	CLEANUP(mem_freep) frame_id *functions = mem_alloc(run->node_count, sizeof(*functions));
	for (node_id node = 1; node < run->node_count; node++)
		functions[node] = diff->pair->nodes[nodes[node]].frame;
	CLEANUP(mem_freep) struct function_weights *weights = functions_weigh_by(run, METRIC_SHOWN, functions, count);
	tally(diff->gated, facts, weights, count, DIFF_TOTAL);
	for (int part = 0; part < DIFF_PARTS; part++)
		tally(diff->functions[part], facts, weights, count, part);
}

static void tally_nodes(struct diff *diff, const struct profile *run, const node_id *nodes, struct run_facts facts)
{
	size_t count = diff->pair->node_count;
	CLEANUP(mem_freep) struct function_weights *weights = functions_weigh_by(run, METRIC_SHOWN, nodes, count);
	weights[PROFILE_ROOT] = (struct function_weights){ .self = profile_self(run, METRIC_SHOWN, PROFILE_ROOT),
		                                           .total = profile_total(run, METRIC_SHOWN) };
	for (int part = 0; part < DIFF_PARTS; part++)
		tally(diff->nodes[part], facts, weights, count, part);
}

bool diff_add_run(struct diff *diff, enum diff_side side, const struct profile *run)
{
	struct profile *pair = diff->pair;
	if (profile_unit(run)[0])
		memcpy(pair->metrics[METRIC_SHOWN].unit, profile_unit(run), METRIC_WORD_SIZE);
	pair->traits.icicle |= run->traits.icicle;
	pair->traits.estimated |= run->traits.estimated;
	pair->traits.from_picture |= run->traits.from_picture;

	CLEANUP(mem_freep) node_id *nodes = place_nodes(diff, run);
	for (node_id node = 0; node < run->node_count; node++)
		if (!profile_add(pair, nodes[node], diff_column(side), profile_self(run, METRIC_SHOWN, node)))
			return false;
	diff->runs[side]++;
	if (!diff->settings.gates && !diff->settings.finds_noise)
		return true;

	double grain = diff->sample_weight[side] = sampling_weight(run);
	if (grain == 0)
		grain = profile_has_fractions(run) ? 1.0 / WEIGHT_NANOS_PER_WHOLE : 1;
	struct run_facts facts = { side, weight_to_double(profile_total(run, METRIC_SHOWN)), grain };
	tally_functions(diff, run, nodes, facts);
	if (diff->settings.finds_noise)
		tally_nodes(diff, run, nodes, facts);
	return true;
}

void diff_finish(struct diff *diff)
{
	if (!diff_has_spread(diff))
		return;
	if (diff->settings.gates)
		spread_finish(diff->gated);
	for (int part = 0; diff->settings.finds_noise && part < DIFF_PARTS; part++) {
		spread_finish(diff->functions[part]);
		spread_finish(diff->nodes[part]);
	}
	CLEANUP(profile_freep) struct profile *sums = diff->pair;
	diff->pair = profile_new_like(sums);
	for (node_id node = 0; node < sums->node_count; node++) {
		if (node != PROFILE_ROOT)
			profile_child(diff->pair, sums->nodes[node].parent, sums->nodes[node].frame);
		for (enum diff_side side = 0; side < DIFF_SIDES; side++)
			profile_add(diff->pair, node, diff_column(side),
			            weight_share(profile_self(sums, diff_column(side), node), weight_of(1),
			                         weight_of(diff->runs[side])));
	}
}

struct profile *diff_normalize(const struct diff *diff)
{
	const struct profile *pair = diff->pair;
	bool has_fractions = profile_has_fractions(pair) || diff_has_spread(diff);
	struct profile *scaled = profile_new_like(pair);
	for (node_id node = 0; node < pair->node_count; node++) {
		if (node != PROFILE_ROOT)
			profile_child(scaled, pair->nodes[node].parent, pair->nodes[node].frame);
		struct weight before =
			weight_share(profile_total(pair, METRIC_SHOWN), profile_self(pair, METRIC_BEFORE, node),
		                     profile_total(pair, METRIC_BEFORE));
		profile_add(scaled, node, METRIC_SHOWN, profile_self(pair, METRIC_SHOWN, node));
		profile_add(scaled, node, METRIC_BEFORE, has_fractions ? before : weight_of(before.whole));
	}
	return scaled;
}
