#include "render/flame/embedded-profile.h"

#include <inttypes.h>
#include <stdlib.h>

#include "render/flame/embedded-samples.h"
#include "render/flame/preorder.h"

struct embedder {
	struct embedded_text text;
	const struct projection *projection;
	const struct profile *profile;
	struct embedded_samples samples;
	uint32_t *name_number; /* by function */
	uint32_t *node_number; /* by node id; 0 for the root and for nodes that are left out */
	size_t node_count;
};

struct sort_entry {
	struct slice name;
	frame_id frame;
};

static int compare_names(const void *a, const void *b)
{
	return slice_compare(((const struct sort_entry *)a)->name, ((const struct sort_entry *)b)->name);
}

/* Mark the names of the nodes that have weight in any metric, themselves or below, and count those in each subtree. */
static void mark_weighted(struct embedder *embedder)
{
	const struct profile *profile = embedder->profile;
	const uint32_t is_sampled = UINT32_C(1) << 31;
	uint32_t *sizes = embedder->node_number;
	for (size_t i = 0; embedder->samples.list && i < embedder->samples.list->count; i++)
		sizes[projection_node(embedder->projection, embedder->samples.list->items[i].stack)] = is_sampled;
	for (node_id node = (node_id)profile->node_count; --node;) {
		prefetch(&sizes[profile->nodes[node - MIN_OF(node, PROFILE_NODES_AHEAD)].parent]);
		if (!(sizes[node] | profile_has_self(profile, node)))
			continue;
		sizes[node] = (sizes[node] & ~is_sampled) + 1;
		sizes[profile->nodes[node].parent] += sizes[node];
		embedder->name_number[profile->nodes[node].frame] = 1;
	}
	embedder->node_count = sizes[PROFILE_ROOT] = (sizes[PROFILE_ROOT] & ~is_sampled) + 1;
}

static embedded_names number_names(struct embedder *embedder)
{
	const struct profile *profile = embedder->profile;
	CLEANUP(mem_freep) struct sort_entry *entries = mem_alloc(profile_function_count(profile), sizeof(*entries));
	size_t count = 0;
	for (frame_id frame = 0; frame < profile_function_count(profile); frame++)
		if (embedder->name_number[frame])
			entries[count++] = (struct sort_entry){ profile_frame_name(profile, frame), frame };
	qsort(entries, count, sizeof(*entries), compare_names);

	embedded_names names = { mem_alloc(count, sizeof(frame_id)), count, count };
	for (uint32_t number = 0; number < count; number++) {
		names.items[number] = entries[number].frame;
		embedder->name_number[entries[number].frame] = number;
	}
	return names;
}

static void write_self(struct embedder *embedder, node_id node)
{
	embedded_put_weight(&embedder->text, profile_self(embedder->profile, METRIC_SHOWN, node));
	if (embedder->profile->differential)
		embedded_put_weight(&embedder->text, profile_self(embedder->profile, METRIC_BEFORE, node));
}

static void write_tree(struct embedder *embedder)
{
	const struct profile *profile = embedder->profile;
	size_t count = embedder->node_count;
	CLEANUP(mem_freep)
	node_id *order = preorder_number(profile, embedder->name_number, embedder->node_number);
	embedded_open(&embedder->text, EMBEDDED_TREE);
	write_self(embedder, PROFILE_ROOT);
	for (uint32_t number = 1, previous_depth = 0; number < count; number++) {
		node_id node = order[number], later = order[MIN_OF(number + PROFILE_NODES_AHEAD, count - 1)];
		prefetch(&profile->nodes[later].frame);
		prefetch(&profile->nodes[later].depth);
		prefetch(&profile->metrics[METRIC_SHOWN].self.whole[later]);
		uint64_t name = embedder->name_number[profile->nodes[node].frame];
		uint32_t levels_up = previous_depth + 1 - profile->nodes[node].depth;
		bool has_self = profile_has_self(profile, node);

		embedded_put_number(&embedder->text, name << EMBEDDED_NODE_FLAG_BITS |
		                                             (levels_up ? EMBEDDED_NODE_CLIMBS : 0) |
		                                             (has_self ? EMBEDDED_NODE_HAS_WEIGHTS : 0));
		if (levels_up)
			embedded_put_number(&embedder->text, levels_up);
		if (has_self)
			write_self(embedder, node);
		previous_depth = profile->nodes[node].depth;
	}
	embedded_close(&embedder->text);
}

static void write_runs(struct embedder *embedder)
{
	embedded_open(&embedder->text, EMBEDDED_RUNS);
	size_t next = 0;
	for (struct projected_run run; projection_next_run(embedder->projection, &next, &run);) {
		embedded_put_number(&embedder->text, embedder->node_number[run.node]);
		for (metric_id metric = 0; metric < profile_column_count(embedder->profile); metric++)
			embedded_put_weight(&embedder->text, run.weight[metric]);
	}
	embedded_close(&embedder->text);
}

static void write_noise(struct embedder *embedder, const embedded_names *names)
{
	const struct profile *profile = embedder->profile;
	const struct noise *noise = profile->noise;
	CLEANUP(mem_freep) uint8_t *by_number = mem_alloc(embedder->node_count, sizeof(*by_number));
	for (node_id node = 0; node < profile->node_count; node++)
		if (node == PROFILE_ROOT || embedder->node_number[node])
			by_number[embedder->node_number[node]] = noise->nodes[node];

	embedded_open(&embedder->text, EMBEDDED_NOISE);
	embedded_put_number(&embedder->text, noise->runs_before);
	embedded_put_number(&embedder->text, noise->runs_after);
	for (size_t i = 0; i < names->count; i++)
		embedded_put_number(&embedder->text, noise->functions[names->items[i]]);
	for (size_t i = 0; i < embedder->node_count; i++)
		embedded_put_number(&embedder->text, by_number[i]);
	embedded_close(&embedder->text);
}

static void write_start_tag(const struct embedder *embedder)
{
	const struct profile_traits *traits = &embedder->profile->traits;
	struct output *out = embedder->text.out;
	output_printf(out, "<profile xmlns=\"" EMBEDDED_NAMESPACE "\" version=\"%d\"", EMBEDDED_VERSION);
	embedded_put_attribute(out, "unit", profile_unit(embedder->profile));
	output_printf(out, " columns=\"%d\" nodes=\"%zu\"%s%s%s%s", profile_column_count(embedder->profile),
	              embedder->node_count, embedder->text.has_fractions ? " fractions=\"1\"" : "",
	              traits->icicle ? " icicle=\"1\"" : "", traits->estimated ? " estimated=\"1\"" : "",
	              embedder->samples.has_spans ? " spans=\"1\"" : "");
	if (embedder->samples.step_ns)
		output_printf(out, " step=\"%" PRIu64 "\"", embedder->samples.step_ns);
	if (embedder->projection->source->log.bucket_ns)
		output_printf(out, " bucket=\"%" PRIu64 "\"", embedder->projection->source->log.bucket_ns);
	output_string(out, ">\n");
}

embedded_names embedded_profile_write(struct output *out, const struct projection *projection)
{
	const struct profile *profile = projection->profile;
	CLEANUP(mem_freep) uint32_t *name_number = mem_alloc(profile_function_count(profile), sizeof(*name_number));
	CLEANUP(mem_freep) uint32_t *node_number = mem_alloc(profile->node_count, sizeof(*node_number));
	struct embedder embedder = { { .out = out }, projection, profile, .name_number = name_number, node_number };
	embedded_samples_init(&embedder.samples, projection);
	embedder.text.has_fractions = profile_has_fractions(projection->source) || embedder.samples.has_fractions;
	mark_weighted(&embedder);
	embedded_names names = number_names(&embedder);

	write_start_tag(&embedder);
	embedded_open(&embedder.text, EMBEDDED_NAMES);
	for (size_t i = 0; i < names.count; i++)
		embedded_put_line(&embedder.text, profile_frame_name(profile, names.items[i]));
	embedded_close(&embedder.text);
	write_tree(&embedder);
	if (projection->source->log.keeps_order)
		write_runs(&embedder);
	if (profile->noise)
		write_noise(&embedder, &names);
	if (embedder.samples.list)
		embedded_samples_write(
			&embedder.samples, &embedder.text,
			&(struct embedded_numbers){ name_number, node_number, names.count, embedder.node_count });
	output_string(out, "</profile>\n");
	embedded_samples_release(&embedder.samples);
	return names;
}
