/* GStreamer writes one statement on each line and does not escape the quotes in a name, so its files are read by line
 * and not by dot's grammar. */
#include "collapse/gst/dot.h"

#include "collapse/gst/side-file.h"

#define NONE UINT32_MAX

/* An element, a bin, or the invisible box around some of their pads. */
struct cluster {
	uint32_t parent;
	uint32_t name, class_name; /* in `labels`; NONE for a box of pads */
	bool is_bin;
	element_id element;
};

struct pad {
	uint32_t owner; /* a cluster that has a name */
	uint32_t peer;  /* the pad that its data goes to */
};

struct dot {
	struct strtab labels, pad_ids;
	VECTOR(struct cluster) clusters;
	VECTOR(struct pad) pads; /* numbered as `pad_ids` is */
	uint32_t current;        /* the innermost open cluster */
	bool is_open, was_opened;
};

static void dot_release(struct dot *dot)
{
	strtab_release(&dot->labels);
	strtab_release(&dot->pad_ids);
	mem_free(dot->clusters.items);
	mem_free(dot->pads.items);
}

static uint32_t pad_of(struct dot *dot, struct slice id)
{
	uint32_t pad = strtab_intern(&dot->pad_ids, id);
	if (pad == dot->pads.count)
		VECTOR_PUSH(dot->pads, (struct pad){ NONE, NONE });
	return pad;
}

/* The element or bin that the current line is in. */
static uint32_t current_owner(const struct dot *dot)
{
	if (dot->current == NONE || dot->clusters.items[dot->current].name != NONE)
		return dot->current;
	uint32_t parent = dot->clusters.items[dot->current].parent;
	return parent != NONE && dot->clusters.items[parent].name != NONE ? parent : NONE;
}

/* CLASS\nNAME\n[STATE]..., where \n is two characters, and the state may be left out. */
static void read_label(struct dot *dot, struct slice label)
{
	const char *class_end = slice_find(label, "\\n");
	if (!class_end || class_end == label.ptr || dot->current == NONE)
		return;
	struct slice class_name = slice_between(label.ptr, class_end);
	struct slice name = slice_skip(label, class_name.len + strlen("\\n"));
	const char *name_end = slice_find(name, "\\n[");
	if (name_end || (name_end = slice_find(name, "\\n")))
		name = slice_between(name.ptr, name_end);
	else
		slice_chop(&name, "\";");

	struct cluster *cluster = &dot->clusters.items[dot->current];
	cluster->class_name = strtab_intern(&dot->labels, class_name);
	cluster->name = strtab_intern(&dot->labels, name);
	cluster->is_bin |= slice_is(class_name, "GstBin");
	if (cluster->parent != NONE)
		dot->clusters.items[cluster->parent].is_bin = true;
}

static void read_pad_or_link(struct dot *dot, struct slice line)
{
	struct slice id = slice_next_word(&line), next = slice_next_word(&line);
	if (!slice_contains(id, "_0x"))
		return;
	uint32_t pad = pad_of(dot, id);
	if (slice_starts_with(next, "[")) {
		dot->pads.items[pad].owner = current_owner(dot);
	} else if (slice_is(next, "->")) {
		struct slice peer_id = slice_next_word(&line);
		slice_chop(&peer_id, ";");
		uint32_t peer = pad_of(dot, peer_id);
		if (!slice_starts_with(slice_trim_left(line), "[style=\"invis\""))
			dot->pads.items[pad].peer = peer;
	}
}

static void read_line(struct dot *dot, struct slice line)
{
	if (!dot->is_open) {
		dot->is_open = slice_starts_with(line, "digraph ");
		dot->was_opened |= dot->is_open;
	} else if (slice_starts_with(line, "subgraph ")) {
		VECTOR_PUSH(dot->clusters, (struct cluster){ .parent = dot->current, .name = NONE });
		dot->current = (uint32_t)dot->clusters.count - 1;
	} else if (slice_is(line, "}")) {
		if (dot->current == NONE)
			dot->is_open = false;
		else
			dot->current = dot->clusters.items[dot->current].parent;
	} else if (slice_eat(&line, "label=\"")) {
		read_label(dot, line);
	} else {
		read_pad_or_link(dot, line);
	}
}

static size_t add_elements(struct dot *dot, struct pipeline *pipeline)
{
	size_t count = 0;
	for (size_t i = 0; i < dot->clusters.count; i++) {
		struct cluster *cluster = &dot->clusters.items[i];
		if (cluster->name == NONE || cluster->is_bin)
			continue;
		cluster->element = pipeline_element(pipeline, strtab_get(&dot->labels, cluster->name));
		pipeline_set_class(pipeline, cluster->element, strtab_get(&dot->labels, cluster->class_name));
		count++;
	}
	return count;
}

/* NONE for the ghost and proxy pads of a bin. */
static element_id element_of(const struct dot *dot, uint32_t pad)
{
	uint32_t owner = dot->pads.items[pad].owner;
	return owner == NONE || dot->clusters.items[owner].is_bin ? NONE : dot->clusters.items[owner].element;
}

/* The element that `pad` feeds, or NONE. The way is erased behind it, so that a circle of pads ends. */
static element_id follow(struct dot *dot, uint32_t pad)
{
	for (uint32_t peer; (peer = dot->pads.items[pad].peer) != NONE; pad = peer) {
		dot->pads.items[pad].peer = NONE;
		if (element_of(dot, peer) != NONE)
			return element_of(dot, peer);
	}
	return NONE;
}

static void add_links(struct dot *dot, struct pipeline *pipeline)
{
	for (uint32_t pad = 0; pad < dot->pads.count; pad++) {
		element_id from = element_of(dot, pad), to = from == NONE ? NONE : follow(dot, pad);
		/* Elements of two bins may share a name, and a trace cannot tell them apart. */
		if (to != NONE && to != from)
			pipeline_link(pipeline, from, to);
	}
}

int gst_dot_read(const char *path, struct pipeline *pipeline, struct diag *diag)
{
	CLEANUP(input_freep) struct input *in = gst_side_file_open(path, diag);
	if (!in)
		return -1;
	CLEANUP(dot_release) struct dot dot = { .current = NONE };
	int status;
	for (struct slice line; (status = input_next_line(in, &line)) > 0;)
		read_line(&dot, slice_trim_left(line));
	if (status < 0)
		return -1;
	if (!add_elements(&dot, pipeline))
		return diag_error(
			diag, "%s: %s; GStreamer writes one into the folder that GST_DEBUG_DUMP_DOT_DIR names",
			in->name, dot.was_opened ? "no elements in this dot file" : "not a pipeline's dot file");
	add_links(&dot, pipeline);
	return dot.is_open ? input_damaged(in, "the dot file is cut off, so links may be missing") : 0;
}
