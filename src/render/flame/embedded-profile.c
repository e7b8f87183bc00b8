#include "render/flame/embedded-profile.h"

#include <stdlib.h>

#define FORMAT_VERSION 1
/* libxml2, and so rsvg, refuses a text of 10 MB. */
#define CHUNK_SIZE ((size_t)1 << 20)
#define NUMBER_LEN_MAX 13

enum { HAS_SELF = 1, GOES_UP = 2, NODE_FLAG_BITS = 2 };

struct embedder {
	struct output *out;
	const struct profile *profile;
	bool fractions;
	const char *element; /* the open one */
	size_t chunk_len;
	uint32_t *name_number; /* by frame id */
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

/* Mark the nodes that have weight, themselves or below, and their names. */
static void mark_weighted(struct embedder *embedder)
{
	const struct profile *profile = embedder->profile;
	embedder->node_count = 1;
	for (node_id node = (node_id)profile->node_count; --node;) {
		if (!embedder->node_number[node] && !profile_has_self(profile, node))
			continue;
		embedder->node_number[node] = embedder->node_number[profile->nodes[node].parent] = 1;
		embedder->name_number[profile->nodes[node].frame] = 1;
		embedder->node_count++;
	}
	embedder->node_number[PROFILE_ROOT] = 0;
}

static embedded_names number_names(struct embedder *embedder)
{
	const struct profile *profile = embedder->profile;
	CLEANUP(mem_freep) struct sort_entry *entries = mem_alloc(profile->names->count, sizeof(*entries));
	size_t count = 0;
	for (frame_id frame = 0; frame < profile->names->count; frame++)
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

static void open_element(struct embedder *embedder, const char *element)
{
	embedder->element = element;
	embedder->chunk_len = 0;
	output_printf(embedder->out, "<%s>", element);
}

static void close_element(struct embedder *embedder)
{
	output_printf(embedder->out, "</%s>\n", embedder->element);
}

/* Count what was added to the open element, and start another if it is full. */
static inline void account(struct embedder *embedder, size_t len)
{
	embedder->chunk_len += len;
	if (unlikely(embedder->chunk_len > CHUNK_SIZE)) {
		close_element(embedder);
		open_element(embedder, embedder->element);
	}
}

static inline bool is_literal(unsigned char byte)
{
	return byte >= ' ' && byte <= '~' && byte != '%' && byte != '<' && byte != '>' && byte != '&';
}

static void write_escaped_byte(struct output *out, unsigned char byte)
{
	static const char digits[] = "0123456789ABCDEF";
	output_write(out, (struct slice){ (char[]){ '%', digits[byte >> 4], digits[byte & 15] }, 3 });
}

static void write_name(struct embedder *embedder, struct slice name)
{
	while (name.len) {
		size_t len = 0;
		while (len < name.len && len < CHUNK_SIZE && is_literal((unsigned char)name.ptr[len]))
			len++;
		if (len)
			output_write(embedder->out, slice_take(name, len));
		else
			write_escaped_byte(embedder->out, (unsigned char)name.ptr[0]);
		account(embedder, len ? len : 3);
		name = slice_skip(name, len ? len : 1);
	}
	output_byte(embedder->out, '\n');
	account(embedder, 1);
}

static inline void write_number(struct embedder *embedder, uint64_t value)
{
	char *text = output_reserve(embedder->out, NUMBER_LEN_MAX);
	size_t len = 0;
	for (; value >= 32; value >>= 5)
		text[len++] = (char)('?' + 32 + (value & 31));
	text[len++] = (char)('?' + value);
	embedder->out->next += len;
	account(embedder, len);
}

static void write_weight(struct embedder *embedder, struct weight weight)
{
	write_number(embedder, weight.whole);
	if (embedder->fractions)
		write_number(embedder, weight.nanos);
}

static void write_self(struct embedder *embedder, node_id node)
{
	write_weight(embedder, profile_self(embedder->profile, COLUMN_VALUE, node));
	if (embedder->profile->differential)
		write_weight(embedder, profile_self(embedder->profile, COLUMN_BEFORE, node));
}

/* Each is the number of a node's name and, in the low half, the node. */
typedef VECTOR(uint64_t) node_stack;

static int compare_descending(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)b, *(const uint64_t *)a);
}

static inline void push_children(const struct embedder *embedder, node_stack *pending, node_id parent)
{
	const struct profile_node *nodes = embedder->profile->nodes;
	size_t first = pending->count;
	for (node_id node = nodes[parent].first_child; node; node = nodes[node].next_sibling)
		if (embedder->node_number[node])
			VECTOR_PUSH(*pending, intmap_pair(embedder->name_number[nodes[node].frame], node));
	if (pending->count - first > 1)
		qsort(pending->items + first, pending->count - first, sizeof(uint64_t), compare_descending);
}

static void write_tree(struct embedder *embedder)
{
	const struct profile *profile = embedder->profile;
	node_stack pending = { 0 };
	open_element(embedder, "tree");
	write_self(embedder, PROFILE_ROOT);
	push_children(embedder, &pending, PROFILE_ROOT);
	for (uint32_t number = 1, previous_depth = 0; pending.count; number++) {
		uint64_t entry = pending.items[--pending.count];
		node_id node = (node_id)entry;
		uint32_t levels_up = previous_depth + 1 - profile->nodes[node].depth;
		bool has_self = profile_has_self(profile, node);

		write_number(embedder,
		             entry >> 32 << NODE_FLAG_BITS | (levels_up ? GOES_UP : 0) | (has_self ? HAS_SELF : 0));
		if (levels_up)
			write_number(embedder, levels_up);
		if (has_self)
			write_self(embedder, node);
		embedder->node_number[node] = number;
		previous_depth = profile->nodes[node].depth;
		push_children(embedder, &pending, node);
	}
	close_element(embedder);
	mem_free(pending.items);
}

static void write_runs(struct embedder *embedder)
{
	const struct profile *profile = embedder->profile;
	open_element(embedder, "runs");
	for (size_t i = 0; i < profile->runs.count; i++) {
		const struct profile_run *run = &profile->runs.items[i];
		write_number(embedder, embedder->node_number[run->node]);
		write_weight(embedder, run->weight[COLUMN_VALUE]);
		if (profile->differential)
			write_weight(embedder, run->weight[COLUMN_BEFORE]);
	}
	close_element(embedder);
}

static void write_start_tag(const struct embedder *embedder)
{
	const struct profile_traits *traits = &embedder->profile->traits;
	struct output *out = embedder->out;
	output_printf(out, "<profile xmlns=\"urn:fg-tools:profile\" version=\"%d\"", FORMAT_VERSION);
	if (traits->unit[0]) {
		output_string(out, " unit=\"");
		for (const char *at = traits->unit; *at; at++) {
			if (is_literal((unsigned char)*at) && *at != '"')
				output_byte(out, *at);
			else
				write_escaped_byte(out, (unsigned char)*at);
		}
		output_byte(out, '"');
	}
	output_printf(out, " columns=\"%d\" nodes=\"%zu\"%s%s%s>\n", embedder->profile->differential ? 2 : 1,
	              embedder->node_count, embedder->fractions ? " fractions=\"1\"" : "",
	              traits->icicle ? " icicle=\"1\"" : "", traits->estimated ? " estimated=\"1\"" : "");
}

embedded_names embedded_profile_write(struct output *out, const struct profile *profile)
{
	CLEANUP(mem_freep) uint32_t *name_number = mem_alloc(profile->names->count, sizeof(*name_number));
	CLEANUP(mem_freep) uint32_t *node_number = mem_alloc(profile->node_count, sizeof(*node_number));
	struct embedder embedder = {
		.out = out,
		.profile = profile,
		.fractions = profile->self[COLUMN_VALUE].nanos || profile->self[COLUMN_BEFORE].nanos,
		.name_number = name_number,
		.node_number = node_number,
	};
	mark_weighted(&embedder);
	embedded_names names = number_names(&embedder);

	write_start_tag(&embedder);
	open_element(&embedder, "names");
	for (size_t i = 0; i < names.count; i++)
		write_name(&embedder, profile_frame_name(profile, names.items[i]));
	close_element(&embedder);
	write_tree(&embedder);
	if (profile->keeps_runs)
		write_runs(&embedder);
	output_string(out, "</profile>\n");
	return names;
}
