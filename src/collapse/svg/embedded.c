#include "collapse/svg/embedded.h"

#include <inttypes.h>

#define NAMESPACE "urn:fg-tools:profile"
#define PROFILE_VERSION 1
#define DAMAGED "the embedded profile is damaged: "

#define DIGIT_ZERO 63
#define DIGIT_BITS 5
#define DIGIT_CONTINUES (1U << DIGIT_BITS)

enum { NODE_HAS_WEIGHTS = 1, NODE_CLIMBS = 2, NODE_FLAG_BITS = 2 };

/* A flame chart's node, and the self weights that its runs have yet to account for. */
struct chart_node {
	node_id node;
	struct weight owed[COLUMN_COUNT];
};

struct decoder {
	const struct embedded *embedded;
	struct sink *sink;
	struct slice digits; /* what is left of the element being read */
	const char *element;
	VECTOR(frame_id) frames;
	VECTOR(struct chart_node) chart;
};

void embedded_release(struct embedded *embedded)
{
	buffer_release(&embedded->names);
	buffer_release(&embedded->tree);
	buffer_release(&embedded->runs);
	buffer_release(&embedded->margin);
}

/* An editor may have moved the namespace to a prefix. */
bool embedded_is_start(const struct xml_tag *tag)
{
	if (strcmp(tag->name, "profile") != 0)
		return false;
	const char *space = xml_input_attribute(tag, "xmlns");
	return space ? strcmp(space, NAMESPACE) == 0 : xml_input_attribute(tag, "nodes") != NULL;
}

static int unescape(struct input *in, struct slice text, struct buffer *bytes)
{
	bytes->len = 0;
	for (const char *mark; (mark = slice_find_byte(text, '%'));) {
		buffer_add(bytes, slice_between(text.ptr, mark));
		text = slice_between(mark, slice_end(text));
		uint64_t byte;
		if (text.len < 3 || !slice_hex_to_u64((struct slice){ mark + 1, 2 }, &byte))
			return input_error(in, DAMAGED "expected %%XX, found '%s'", DIAG_EXCERPT(text));
		buffer_add_byte(bytes, (char)byte);
		text = slice_skip(text, 3);
	}
	buffer_add(bytes, text);
	return 0;
}

/* An absent attribute is 0. */
static int read_number(struct input *in, const struct xml_tag *tag, const char *name, uint64_t least, uint64_t most,
                       uint64_t *value)
{
	const char *text = xml_input_attribute(tag, name);
	*value = 0;
	if (!text)
		return least ? input_error(in, DAMAGED "the attribute '%s' is missing", name) : 0;
	if (!slice_to_u64(slice_from(text), value) || *value < least || *value > most)
		return input_error(in, DAMAGED "%s cannot be '%s'", name, DIAG_EXCERPT(slice_from(text)));
	return 0;
}

int embedded_begin(struct embedded *embedded, const struct xml_tag *tag, struct sink *sink)
{
	struct input *in = sink->in;
	uint64_t version, columns, fractions, icicle, estimated;
	if (read_number(in, tag, "version", 1, UINT64_MAX, &version) < 0)
		return -1;
	if (version > PROFILE_VERSION)
		return input_error(in,
		                   "the embedded profile has version %" PRIu64
		                   ", and this release reads up to %d; install a newer release",
		                   version, PROFILE_VERSION);
	if (read_number(in, tag, "nodes", 1, UINT32_MAX, &embedded->node_count) < 0 ||
	    read_number(in, tag, "columns", 1, COLUMN_COUNT, &columns) < 0 ||
	    read_number(in, tag, "fractions", 0, 1, &fractions) < 0 ||
	    read_number(in, tag, "icicle", 0, 1, &icicle) < 0 ||
	    read_number(in, tag, "estimated", 0, 1, &estimated) < 0)
		return -1;
	embedded->differential = columns == COLUMN_COUNT;
	embedded->has_fractions = fractions;
	sink->profile->traits.icicle |= icicle;
	sink->profile->traits.estimated |= estimated;

	const char *escaped_unit = xml_input_attribute(tag, "unit");
	CLEANUP(buffer_release) struct buffer unit = { 0 };
	if (escaped_unit && unescape(in, slice_from(escaped_unit), &unit) < 0)
		return -1;
	return unit.len ? sink_unit(sink, buffer_slice(&unit)) : 0;
}

struct buffer *embedded_part(struct embedded *embedded, const struct xml_tag *tag)
{
	if (strcmp(tag->name, "names") == 0)
		return &embedded->names;
	if (strcmp(tag->name, "tree") == 0)
		return &embedded->tree;
	if (strcmp(tag->name, "runs") != 0)
		return NULL;
	embedded->has_runs = true;
	return &embedded->runs;
}

static int refuse(const struct decoder *decoder, const char *cause)
{
	input_error(decoder->sink->in, DAMAGED "<%s> %s", decoder->element, cause);
	return -1;
}

/* Passes over white space, which a mail program may have added. */
static bool has_digits(struct decoder *decoder)
{
	while (decoder->digits.len && (is_blank(decoder->digits.ptr[0]) || decoder->digits.ptr[0] == '\n'))
		decoder->digits = slice_skip(decoder->digits, 1);
	return decoder->digits.len > 0;
}

static int take_number(struct decoder *decoder, uint64_t *number)
{
	*number = 0;
	for (unsigned shift = 0; has_digits(decoder); shift += DIGIT_BITS) {
		unsigned digit = (unsigned char)decoder->digits.ptr[0] - DIGIT_ZERO;
		decoder->digits = slice_skip(decoder->digits, 1);
		if (digit >= 2 * DIGIT_CONTINUES)
			return refuse(decoder, "has a character that is not a digit");
		uint64_t bits = digit % DIGIT_CONTINUES;
		if (shift >= 64 || bits > UINT64_MAX >> shift)
			return refuse(decoder, "has a number above 2^64 - 1");
		*number |= bits << shift;
		if (digit < DIGIT_CONTINUES)
			return 0;
	}
	return refuse(decoder, "ends too early");
}

static int take_weights(struct decoder *decoder, struct weight weights[COLUMN_COUNT])
{
	for (int column = 0; column < (decoder->embedded->differential ? COLUMN_COUNT : 1); column++) {
		uint64_t whole, nanos = 0;
		if (take_number(decoder, &whole) < 0 ||
		    (decoder->embedded->has_fractions && take_number(decoder, &nanos) < 0))
			return -1;
		if (nanos >= WEIGHT_NANOS_PER_WHOLE)
			return refuse(decoder, "has a fraction that is not below 1");
		weights[column] = (struct weight){ whole, (uint32_t)nanos };
	}
	return 0;
}

static int add_sample(struct decoder *decoder, node_id node, const struct weight weights[COLUMN_COUNT])
{
	decoder->sink->records++;
	if (decoder->embedded->differential)
		return sink_sample_pair(decoder->sink, node, weights[COLUMN_BEFORE], weights[COLUMN_VALUE]);
	return sink_sample(decoder->sink, node, weights[COLUMN_VALUE]);
}

/* A name may end in a blank, but the line of the start tag does so only if a terminal or an editor padded the lines. */
static bool has_padded_lines(const struct embedded *embedded)
{
	struct slice margin = buffer_slice(&embedded->margin);
	return margin.len && is_blank(margin.ptr[0]) && slice_starts_with(slice_trim_left(margin), "\n");
}

static int read_names(struct decoder *decoder)
{
	struct input *in = decoder->sink->in;
	bool is_padded = has_padded_lines(decoder->embedded);
	bool is_indented = is_blank(slice_last(buffer_slice(&decoder->embedded->margin)));
	CLEANUP(buffer_release) struct buffer name = { 0 };
	for (struct slice lines = buffer_slice(&decoder->embedded->names); lines.len;) {
		struct slice line = slice_next_field(&lines, '\n');
		line = is_padded ? slice_trim_right(line) : line;
		line = is_indented ? slice_trim_left(line) : line;
		if (!line.len && decoder->frames.count) /* names are sorted, so only the first can be empty */
			continue;
		if (unescape(in, line, &name) < 0)
			return -1;
		if (name.len > INPUT_RECORD_MAX)
			return input_error(in, "a name is longer than the limit of %zu MiB", INPUT_RECORD_MAX >> 20);
		VECTOR_PUSH(decoder->frames, sink_frame(decoder->sink, buffer_slice(&name)));
	}
	return 0;
}

/* A flame chart's samples are added from its runs, which have their order. */
static int read_self(struct decoder *decoder, node_id node, bool has_weights)
{
	struct chart_node self = { .node = node };
	if (has_weights && take_weights(decoder, self.owed) < 0)
		return -1;
	if (!decoder->embedded->has_runs)
		return has_weights ? add_sample(decoder, node, self.owed) : 0;
	VECTOR_PUSH(decoder->chart, self);
	return 0;
}

/* `*node` is the previous node, and becomes this one. */
static int read_node(struct decoder *decoder, node_id *node)
{
	struct sink *sink = decoder->sink;
	uint64_t head, levels = 0;
	if (take_number(decoder, &head) < 0 || ((head & NODE_CLIMBS) && take_number(decoder, &levels) < 0))
		return -1;
	if (head >> NODE_FLAG_BITS >= decoder->frames.count)
		return refuse(decoder, "uses a name that is not in <names>");
	if (levels > sink->profile->nodes[*node].depth)
		return refuse(decoder, "climbs above the root");
	for (; levels; levels--)
		*node = sink->profile->nodes[*node].parent;
	*node = sink_child(sink, *node, decoder->frames.items[head >> NODE_FLAG_BITS]);
	if (sink_check_depth(sink, sink->profile->nodes[*node].depth) < 0)
		return -1;
	return read_self(decoder, *node, head & NODE_HAS_WEIGHTS);
}

static int read_tree(struct decoder *decoder)
{
	decoder->element = "tree";
	decoder->digits = buffer_slice(&decoder->embedded->tree);
	node_id node = PROFILE_ROOT;
	if (read_self(decoder, node, true) < 0)
		return -1;
	for (uint64_t i = 1; i < decoder->embedded->node_count; i++)
		if (read_node(decoder, &node) < 0)
			return -1;
	return has_digits(decoder) ? refuse(decoder, "has more nodes than stated") : 0;
}

static int read_run(struct decoder *decoder)
{
	uint64_t index;
	struct weight weights[COLUMN_COUNT] = { 0 };
	if (take_number(decoder, &index) < 0 || take_weights(decoder, weights) < 0)
		return -1;
	if (index >= decoder->chart.count)
		return refuse(decoder, "uses a node that is not in <tree>");
	struct chart_node *self = &decoder->chart.items[index];
	for (int column = 0; column < COLUMN_COUNT; column++) {
		if (weight_compare(weights[column], self->owed[column]) > 0)
			return refuse(decoder, "weighs more than <tree>");
		self->owed[column] = weight_difference(self->owed[column], weights[column]);
	}
	return add_sample(decoder, self->node, weights);
}

static int read_runs(struct decoder *decoder)
{
	decoder->element = "runs";
	decoder->digits = buffer_slice(&decoder->embedded->runs);
	while (has_digits(decoder))
		if (read_run(decoder) < 0)
			return -1;
	for (size_t i = 0; i < decoder->chart.count; i++)
		for (int column = 0; column < COLUMN_COUNT; column++)
			if (!weight_is_zero(decoder->chart.items[i].owed[column]))
				return refuse(decoder, "weighs less than <tree>");
	return 0;
}

int embedded_end(struct embedded *embedded, struct sink *sink)
{
	struct decoder decoder = { .embedded = embedded, .sink = sink };
	bool failed = read_names(&decoder) < 0 || read_tree(&decoder) < 0 || read_runs(&decoder) < 0;
	mem_free(decoder.frames.items);
	mem_free(decoder.chart.items);
	return failed ? -1 : 0;
}
