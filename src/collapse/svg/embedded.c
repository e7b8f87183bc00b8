#include "collapse/svg/embedded.h"

#include <inttypes.h>

#include "collapse/svg/embedded-samples.h"

void embedded_release(struct embedded *embedded)
{
	for (int part = 0; part < EMBEDDED_PARTS; part++)
		buffer_release(&embedded->parts[part]);
	buffer_release(&embedded->unit);
	buffer_release(&embedded->margin);
}

/* An editor may have moved the namespace to a prefix. */
bool embedded_is_start(const struct xml_tag *tag)
{
	if (strcmp(tag->name, "profile") != 0)
		return false;
	const char *space = xml_input_attribute(tag, "xmlns");
	return space ? strcmp(space, EMBEDDED_NAMESPACE) == 0 : xml_input_attribute(tag, "nodes") != NULL;
}

/* An absent attribute is 0. */
static int read_number(struct input *in, const struct xml_tag *tag, const char *name, uint64_t least, uint64_t most,
                       uint64_t *value)
{
	const char *text = xml_input_attribute(tag, name);
	*value = 0;
	if (!text)
		return least ? input_error(in, EMBEDDED_DAMAGED "the attribute '%s' is missing", name) : 0;
	if (!slice_to_u64(slice_from(text), value) || *value < least || *value > most)
		return input_error(in, EMBEDDED_DAMAGED "%s cannot be '%s'", name, DIAG_EXCERPT(slice_from(text)));
	return 0;
}

int embedded_begin(struct embedded *embedded, const struct xml_tag *tag, struct sink *sink)
{
	struct input *in = sink_input(sink);
	uint64_t version, columns, fractions, icicle, estimated, spans;
	if (read_number(in, tag, "version", 1, UINT64_MAX, &version) < 0)
		return -1;
	if (version > EMBEDDED_VERSION)
		return input_error(in,
		                   "the embedded profile has version %" PRIu64
		                   ", and this release reads up to %d; install a newer release",
		                   version, EMBEDDED_VERSION);
	if (read_number(in, tag, "nodes", 1, UINT32_MAX, &embedded->node_count) < 0 ||
	    read_number(in, tag, "columns", 1, METRIC_COLUMNS, &columns) < 0 ||
	    read_number(in, tag, "fractions", 0, 1, &fractions) < 0 ||
	    read_number(in, tag, "icicle", 0, 1, &icicle) < 0 ||
	    read_number(in, tag, "estimated", 0, 1, &estimated) < 0 ||
	    read_number(in, tag, "spans", 0, 1, &spans) < 0 ||
	    read_number(in, tag, "step", 0, UINT64_MAX, &embedded->step_ns) < 0 ||
	    read_number(in, tag, "bucket", 0, UINT64_MAX, &embedded->bucket_ns) < 0)
		return -1;
	embedded->differential = columns == METRIC_COLUMNS;
	embedded->has_fractions = fractions;
	embedded->has_spans = spans;
	sink_add_traits(sink, (struct profile_traits){ .icicle = icicle, .estimated = estimated });
	const char *unit = xml_input_attribute(tag, "unit");
	return unit ? embedded_unescape(in, slice_from(unit), &embedded->unit) : 0;
}

struct buffer *embedded_text_of(struct embedded *embedded, const struct xml_tag *tag)
{
	for (enum embedded_part part = 0; part < EMBEDDED_PARTS; part++) {
		if (strcmp(tag->name, embedded_element(part)) == 0) {
			embedded->has_part[part] = true;
			return &embedded->parts[part];
		}
	}
	return NULL;
}

static int add_sample(const struct embedded *embedded, struct sink *sink, node_id stack,
                      const struct weight weights[METRIC_COLUMNS])
{
	sink_count_records(sink, 1);
	if (embedded->differential)
		return sink_sample_pair(sink, stack, weights[METRIC_BEFORE], weights[METRIC_SHOWN]);
	return sink_sample(sink, stack, weights[METRIC_SHOWN]);
}

static int read_runs(const struct embedded *embedded, struct embedded_tree *tree, const node_id *stacks,
                     struct sink *sink)
{
	struct embedded_digits digits = embedded_digits_of(embedded, EMBEDDED_RUNS, sink);
	while (digits_remain(&digits)) {
		uint32_t node;
		struct weight weights[METRIC_COLUMNS] = { 0 };
		if (digits_index(&digits, tree->nodes.count, "a node that is not in <tree>", &node) < 0)
			return -1;
		for (metric_id metric = 0; metric <= embedded->differential; metric++)
			if (digits_weight(&digits, &weights[metric]) < 0 ||
			    embedded_tree_pay(&tree->nodes.items[node], metric, weights[metric], &digits) < 0)
				return -1;
		if (add_sample(embedded, sink, stacks[node], weights) < 0)
			return -1;
	}
	return embedded_tree_check_paid(tree, &digits);
}

static int read_noise_flags(struct embedded_digits *digits, uint8_t *flags)
{
	uint32_t number;
	if (digits_index(digits, NOISE_FLAGS_END, "a flag that there is not", &number) < 0)
		return -1;
	*flags |= (uint8_t)number;
	return 0;
}

static int read_noise(const struct embedded *embedded, const struct embedded_tree *tree, const node_id *stacks,
                      struct sink *sink)
{
	struct embedded_digits digits = embedded_digits_of(embedded, EMBEDDED_NOISE, sink);
	const struct profile *profile = sink_profile(sink);
	if (!embedded->differential)
		return digits_refuse(&digits, "needs two columns");
	struct noise *noise = noise_new(profile->node_count, profile_function_count(profile));
	sink_set_noise(sink, noise);
	if (digits_index(&digits, UINT32_MAX, "too many runs", &noise->runs_before) < 0 ||
	    digits_index(&digits, UINT32_MAX, "too many runs", &noise->runs_after) < 0)
		return -1;
	for (size_t i = 0; i < tree->functions.count; i++)
		if (read_noise_flags(&digits, &noise->functions[tree->functions.items[i]]) < 0)
			return -1;
	for (size_t i = 0; i < tree->nodes.count; i++)
		if (read_noise_flags(&digits, &noise->nodes[stacks[i]]) < 0)
			return -1;
	return digits_remain(&digits) ? digits_refuse(&digits, "has more nodes than <tree>") : 0;
}

/* The weights come from the part that says the most. */
int embedded_end(struct embedded *embedded, struct sink *sink)
{
	CLEANUP(embedded_tree_release) struct embedded_tree tree = { 0 };
	if (embedded_tree_read(&tree, embedded, sink) < 0)
		return -1;
	if (embedded->has_part[EMBEDDED_SAMPLES])
		return embedded_samples_read(embedded, &tree, sink);
	if (embedded->unit.len && sink_unit(sink, buffer_slice(&embedded->unit)) < 0)
		return -1;
	CLEANUP(mem_freep) node_id *stacks = mem_alloc(tree.nodes.count, sizeof(*stacks));
	for (size_t i = 0; i < tree.nodes.count; i++) {
		const struct embedded_node *node = &tree.nodes.items[i];
		stacks[i] = i ? sink_child(sink, stacks[node->parent], tree.functions.items[node->name]) : PROFILE_ROOT;
		if (!embedded->has_part[EMBEDDED_RUNS] && add_sample(embedded, sink, stacks[i], node->owed) < 0)
			return -1;
	}
	if (embedded->has_part[EMBEDDED_RUNS] && read_runs(embedded, &tree, stacks, sink) < 0)
		return -1;
	return embedded->has_part[EMBEDDED_NOISE] ? read_noise(embedded, &tree, stacks, sink) : 0;
}
