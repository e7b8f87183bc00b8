#include "collapse/svg/picture.h"

#include <math.h>
#include <stdlib.h>

#include "collapse/svg/tooltip.h"

#define LENGTH_MAX 1e20
#define LABEL_INDENT_PX 3
#define HALF_A_TENTH_PX 0.0551

void picture_release(struct picture *picture)
{
	mem_free(picture->boxes.items);
	strtab_release(&picture->names);
	buffer_release(&picture->unit);
	buffer_release(&picture->draft.tooltip);
	buffer_release(&picture->draft.label);
	buffer_release(&picture->draft.stated_name);
}

static bool attribute_is(const struct xml_tag *tag, const char *name, const char *value)
{
	const char *found = xml_input_attribute(tag, name);
	return found && strcmp(found, value) == 0;
}

/* A unit after the number is ignored: one file uses one throughout. */
static bool read_length(const struct xml_tag *tag, const char *name, double *length)
{
	const char *text = xml_input_attribute(tag, name);
	if (!text)
		return false;
	char *end;
	*length = strtod(text, &end);
	return end != text && fabs(*length) < LENGTH_MAX;
}

static size_t count_decimals(const char *number)
{
	const char *point = strchr(number, '.');
	return point ? strspn(point + 1, "0123456789") : 0;
}

/* A frame with a tooltip of the user's own (--nameattr) has only its label for a name, if that is whole. */
static struct slice name_without_tooltip(const struct picture_draft *draft)
{
	struct slice label = buffer_slice(&draft->label);
	if (draft->stated_name.len)
		return buffer_slice(&draft->stated_name);
	return label.len && !slice_ends_with(label, "..") ? label : buffer_slice(&draft->tooltip);
}

static void take_unit(struct picture *picture, const struct tooltip *root)
{
	const struct picture_draft *draft = &picture->draft;
	/* Under --factor, inferno's exact counts are not in the unit that it shows. */
	bool is_scaled = draft->has_exact_count && weight_compare(draft->box.count, root->count) != 0;
	picture->unit.len = 0;
	if (!is_scaled && !slice_is(root->unit, "samples"))
		buffer_add(&picture->unit, root->unit);
}

static void add_box(struct picture *picture)
{
	struct picture_draft *draft = &picture->draft;
	struct picture_box box = draft->box;
	struct tooltip tooltip;
	if (!draft->stated_name.len && tooltip_parse(buffer_slice(&draft->tooltip), &tooltip)) {
		if (picture->counts_time && !tooltip_convert_time(&tooltip))
			picture->counts_time = false; /* drawn with --countname */
		if (tooltip.is_root)
			take_unit(picture, &tooltip);
		if (!draft->has_exact_count)
			box.count = tooltip.count;
		box.has_count = true;
		box.is_root = tooltip.is_root;
		picture->is_differential |= tooltip.has_change;
	} else {
		tooltip.name = name_without_tooltip(draft);
		box.has_count = draft->has_exact_count;
	}
	box.name = strtab_intern(&picture->names, tooltip.name);
	box.order = (uint32_t)picture->boxes.count;
	VECTOR_PUSH(picture->boxes, box);
}

static void end_frame(struct picture *picture)
{
	struct picture_draft *draft = &picture->draft;
	if (draft->has_rect && draft->has_tooltip)
		add_box(picture);
	draft->tooltip.len = draft->label.len = draft->stated_name.len = 0;
	draft->has_rect = draft->has_tooltip = false;
}

/* The oldest files have their tooltips only in onmouseover="s('...')". */
static void read_hover(struct picture_draft *draft, const struct xml_tag *tag)
{
	const char *handler = xml_input_attribute(tag, "onmouseover");
	struct slice text = slice_from(handler ? handler : "");
	if (!slice_eat(&text, "s('") || !slice_chop(&text, "')"))
		return;
	draft->tooltip.len = 0;
	xml_input_add_text(&draft->tooltip, text);
	draft->has_tooltip = true;
}

static void read_rect(struct picture *picture, const struct xml_tag *tag)
{
	struct picture_draft *draft = &picture->draft;
	struct picture_box *box = &draft->box;
	*box = (struct picture_box){ 0 };
	const char *exact_count = xml_input_attribute(tag, "fg:w");
	bool is_exact = exact_count && slice_to_u64(slice_from(exact_count), &box->count.whole);
	if (!read_length(tag, is_exact ? "fg:x" : "x", &box->left) || !read_length(tag, "y", &box->y) ||
	    !read_length(tag, is_exact ? "fg:w" : "width", &box->width) || box->width < 0)
		return;
	box->fine_left = box->left;
	draft->has_rect = true;
	draft->has_exact_count = is_exact;
	picture->has_exact_edges |= is_exact;
	if (!is_exact && draft->has_tooltip)
		picture->decimals = MAX_OF(picture->decimals, count_decimals(xml_input_attribute(tag, "x")));
}

/* flamegraph.pl places a label, even an empty one, ten times as finely as its box. That tells thin frames apart. */
static void read_label_place(struct picture_draft *draft, const struct xml_tag *tag)
{
	double x;
	if (!draft->has_exact_count && read_length(tag, "x", &x) &&
	    fabs(x - LABEL_INDENT_PX - draft->box.left) < HALF_A_TENTH_PX)
		draft->box.fine_left = x - LABEL_INDENT_PX;
}

static bool is_group(const struct xml_tag *tag)
{
	return strcmp(tag->name, "g") == 0 || strcmp(tag->name, "a") == 0;
}

static void read_landmarks(struct picture *picture, const struct xml_tag *tag)
{
	if (!tag->depth) {
		picture->is_ours = xml_input_attribute(tag, "data-fg-version") != NULL;
		picture->counts_time = attribute_is(tag, "data-unit", METRIC_UNIT_NS);
	}
	if (!picture->frames_depth && attribute_is(tag, "id", "frames"))
		picture->frames_depth = tag->depth;
	picture->says_empty |= picture->is_ours && attribute_is(tag, "id", "error");
}

struct buffer *picture_start_tag(struct picture *picture, const struct xml_tag *tag)
{
	struct picture_draft *draft = &picture->draft;
	read_landmarks(picture, tag);
	bool is_rect = strcmp(tag->name, "rect") == 0;
	if (is_rect || is_group(tag)) {
		if (draft->has_rect)
			end_frame(picture);
		read_hover(draft, tag);
		const char *stated_name = xml_input_attribute(tag, "data-fg-name");
		if (stated_name)
			xml_input_add_text(&draft->stated_name, slice_from(stated_name));
		if (is_rect)
			read_rect(picture, tag);
	} else if (strcmp(tag->name, "title") == 0 && tag->depth > 1) {
		draft->has_tooltip = true;
		draft->tooltip.len = 0;
		return &draft->tooltip;
	} else if (strcmp(tag->name, "text") == 0 && draft->has_rect && draft->has_tooltip && !draft->label.len) {
		read_label_place(draft, tag);
		return &draft->label;
	}
	return NULL;
}

void picture_end_tag(struct picture *picture, const struct xml_tag *tag)
{
	if (is_group(tag) || !tag->depth)
		end_frame(picture);
	picture->is_complete |= tag->depth == picture->frames_depth;
}
