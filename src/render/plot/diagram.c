#include "render/plot/diagram.h"

#include "base/number.h"
#include "base/printable.h"
#include "render/plot/diagram-layout.h"

#define TOP_PADDING 6
#define KEY_ROW_HEIGHT 20
#define KEY_ENTRY_WIDTH 132
#define TEXT_PADDING 8

#define INK "#1b1f26"
#define LINK_COLOUR "#7b8492"
#define CHEAP_COLOUR 0xffefb8u
#define COSTLY_COLOUR 0xf7704au
#define QUEUE_COLOUR 0xb5d5f5u
#define UNTIMED_COLOUR 0xe1e3e8u

static const struct {
	const char *label;
	unsigned colour;
} key[] = {
	{ "slowest", COSTLY_COLOUR },
	{ "little work", CHEAP_COLOUR },
	{ "holds or waits", QUEUE_COLOUR },
	{ "not timed", UNTIMED_COLOUR },
};

struct text_style {
	int baseline;
	double character_width; /* an estimate: the font is the reader's */
	const char *attributes;
};

static const struct text_style name_style = { 16, 7.6, "font-size=\"12\" font-weight=\"bold\"" };
static const struct text_style class_style = { 30, 5.8, "font-size=\"10\"" };
static const struct text_style time_style = { 45, 6, "font-size=\"11\"" };

static unsigned element_colour(const struct pipeline *pipeline, element_id id)
{
	enum element_role role = element_role(pipeline, &pipeline->elements.items[id]);
	double load = pipeline_load(pipeline, id);
	if (role == ELEMENT_HOLDS || role == ELEMENT_WAITS)
		return QUEUE_COLOUR;
	if (role == ELEMENT_UNTIMED && !(load > 0))
		return UNTIMED_COLOUR;
	/* Full red is for the element that the verdict names. */
	double most = pipeline->verdict.limit == LIMIT_UNKNOWN ? 1 : pipeline->verdict.share;
	double share = load < most ? load / most : load > 0;
	unsigned colour = 0;
	for (unsigned shift = 0; shift < 24; shift += 8) {
		double cheap = CHEAP_COLOUR >> shift & 0xff;
		double costly = COSTLY_COLOUR >> shift & 0xff;
		colour |= (unsigned)(cheap + (costly - cheap) * share) << shift;
	}
	return colour;
}

static size_t characters_that_fit(const struct text_style *style, int box_width)
{
	return (size_t)((box_width - TEXT_PADDING) / style->character_width);
}

/* Text that is too long loses its middle, since names tend to differ at the end. */
static void write_label(struct xml *xml, struct slice text, const struct text_style *style, int box_width)
{
	if (!text.len || box_width < 3 * TEXT_PADDING)
		return;
	size_t room = characters_that_fit(style, box_width);
	CLEANUP(buffer_release) struct buffer printable = { 0 };
	printable_add_cell(&printable, text);
	text = buffer_slice(&printable);
	output_printf(xml->out, "<text x=\"%d\" y=\"%d\" fill=\"" INK "\" %s>", box_width / 2, style->baseline,
	              style->attributes);
	if (printable_width(text) > room) {
		xml_text(xml, printable_head(text, room / 2));
		xml_text(xml, slice_from("…"));
		text = printable_tail(text, room - room / 2 - 1);
	}
	xml_text(xml, text);
	output_string(xml->out, "</text>");
}

static void describe_time(struct buffer *text, const struct pipeline *pipeline, element_id id)
{
	const struct element *element = &pipeline->elements.items[id];
	enum element_role role = element_role(pipeline, element);
	double percent = 100 * pipeline_load(pipeline, id);
	char mean[NUMBER_TEXT_MAX] = "";
	if (role == ELEMENT_HOLDS || role == ELEMENT_WAITS) {
		number_format_duration(mean, element->time_ns / element->buffers);
		buffer_printf(text, "%s %s", role == ELEMENT_HOLDS ? "holds" : "waits", mean);
	} else if (role == ELEMENT_WORKS) {
		number_format_duration(mean, element_busy_ns(element) / element->buffers);
		buffer_printf(text, "%.*f%% busy, %s", percent < 10, percent, mean);
	} else if (percent > 0) {
		buffer_printf(text, "about %.0f%% busy", percent);
	}
}

static void write_title(struct xml *xml, const struct element *element, struct slice time)
{
	output_string(xml->out, "<title>");
	xml_text(xml, element->name);
	if (element->class_name.len) {
		output_string(xml->out, " (");
		xml_text(xml, element->class_name);
		output_byte(xml->out, ')');
	}
	output_string(xml->out, ": ");
	if (element->buffers) {
		char count[NUMBER_TEXT_MAX];
		xml_text(xml, time);
		output_printf(xml->out, " per buffer, the mean of %.*s",
		              (int)number_format_grouped(count, element->buffers), count);
	} else {
		output_string(xml->out, "not timed");
	}
	output_string(xml->out, "</title>");
}

static void write_boxes(struct xml *xml, const struct diagram_layout *layout, const struct pipeline *pipeline)
{
	for (const struct diagram_box *box = layout->boxes; box < layout->boxes + layout->box_count; box++) {
		const struct element *element = &pipeline->elements.items[box->element];
		CLEANUP(buffer_release) struct buffer time = { 0 };
		describe_time(&time, pipeline, box->element);
		output_printf(xml->out, "<g class=\"element\" transform=\"translate(%d %d)\" text-anchor=\"middle\">",
		              box->x, box->y);
		write_title(xml, element, buffer_slice(&time));
		output_printf(xml->out,
		              "<rect width=\"%d\" height=\"%d\" rx=\"6\" fill=\"#%06x\" stroke=\"" INK
		              "\" stroke-opacity=\"0.25\"/>",
		              layout->box_width, DIAGRAM_BOX_HEIGHT, element_colour(pipeline, box->element));
		write_label(xml, element->name, &name_style, layout->box_width);
		write_label(xml, element->class_name, &class_style, layout->box_width);
		struct slice label = buffer_slice(&time), rest = label;
		if (label.len > characters_that_fit(&time_style, layout->box_width))
			label = slice_next_field(&rest, ','); /* the share matters more than the mean */
		write_label(xml, label, &time_style, layout->box_width);
		output_string(xml->out, "</g>\n");
	}
}

/* Whether `to` lies ahead without a wrap, and the row of `from` is free up to it. */
static bool has_clear_run(const struct diagram_layout *layout, const struct diagram_box *from,
                          const struct diagram_box *to)
{
	int pitch = layout->box_width + DIAGRAM_COLUMN_GAP;
	if (to->step <= from->step || to->x - from->x != (int)(to->step - from->step) * pitch)
		return false;
	for (const struct diagram_box *box = layout->boxes; box < layout->boxes + layout->box_count; box++)
		if (box->y == from->y && box->x > from->x && box->x < to->x)
			return false;
	return true;
}

/* Without a clear run, a link keeps to the gaps, on a track that depends on its lane. */
static void write_link(struct output *out, const struct diagram_layout *layout, struct link link)
{
	const struct diagram_box *from = &layout->boxes[link.from];
	const struct diagram_box *to = &layout->boxes[link.to];
	int start = from->x + layout->box_width;
	int end = to->x - 1;
	int start_y = from->y + DIAGRAM_BOX_HEIGHT / 2;
	int end_y = to->y + DIAGRAM_BOX_HEIGHT / 2;
	output_printf(out, "<path class=\"link\" fill=\"none\" stroke=\"" LINK_COLOUR "\" d=\"M%d %d", start, start_y);
	if (has_clear_run(layout, from, to)) {
		int bend = to->x - DIAGRAM_COLUMN_GAP;
		output_printf(out, "H%dC%d %d %d %d %d %d", bend, bend + 16, start_y, bend + 6, end_y, end - 7, end_y);
	} else {
		int track = (int)(from->lane % 4) * 4;
		output_printf(out, "h8V%dH%dV%d", from->y + DIAGRAM_BOX_HEIGHT + DIAGRAM_ROW_GAP / 2, end - 11 - track,
		              end_y);
	}
	output_printf(out, "H%dm-5 -4l5 4l-5 4\"/>\n", end);
}

static int key_columns(double width)
{
	int columns = ((int)width - DIAGRAM_MARGIN) / KEY_ENTRY_WIDTH;
	return columns > 1 ? columns : 1;
}

static int key_height(double width)
{
	return (((int)ARRAY_LEN(key) - 1) / key_columns(width) + 1) * KEY_ROW_HEIGHT;
}

static void write_note(struct output *out, int x, int y, const char *text)
{
	output_printf(out, "<text class=\"ink\" x=\"%d\" y=\"%d\" font-size=\"11\" fill=\"" INK "\">%s</text>\n", x,
	              y + 10, text);
}

static void write_key(struct output *out, int top, double width)
{
	int columns = key_columns(width);
	for (int i = 0; i < (int)ARRAY_LEN(key); i++) {
		int x = DIAGRAM_MARGIN + i % columns * KEY_ENTRY_WIDTH;
		int y = top + i / columns * KEY_ROW_HEIGHT;
		output_printf(out, "<rect x=\"%d\" y=\"%d\" width=\"12\" height=\"12\" rx=\"3\" fill=\"#%06x\"/>", x, y,
		              key[i].colour);
		write_note(out, x + 18, y, key[i].label);
	}
}

double plot_diagram_write(struct xml *xml, const struct pipeline *pipeline, double top, double width)
{
	CLEANUP(diagram_layout_release) struct diagram_layout layout;
	diagram_layout_init(&layout, pipeline, width);
	output_printf(xml->out, "<g class=\"diagram\" transform=\"translate(0 %d)\">\n", (int)top + TOP_PADDING);
	output_string(xml->out, "<g stroke-width=\"1.5\" stroke-linejoin=\"round\">\n");
	for (size_t i = 0; i < layout.links.count; i++)
		write_link(xml->out, &layout, layout.links.items[i]);
	output_string(xml->out, "</g>\n");
	write_boxes(xml, &layout, pipeline);
	write_key(xml->out, layout.height, width);
	int bottom = layout.height + key_height(width);
	if (layout.box_count < pipeline->elements.count) {
		CLEANUP(buffer_release) struct buffer note = { 0 };
		buffer_printf(&note, "The %zu slowest of %zu elements are shown.", layout.box_count,
		              pipeline->elements.count);
		write_note(xml->out, DIAGRAM_MARGIN, bottom, buffer_string(&note));
		bottom += KEY_ROW_HEIGHT;
	}
	output_string(xml->out, "</g>\n");
	return TOP_PADDING + bottom;
}
