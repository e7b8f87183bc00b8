#include "render/flame/frames.h"

#include "base/utf8.h"
#include "render/flame/title.h"

#define LABEL_MIN_CHARACTERS 3
#define ELLIPSIS ".."
#define TAG_MAX (64 + 4 * NUMBER_TEXT_MAX)
#define NO_DEPTH UINT32_MAX

/* What is worked out once for a name, however many frames bear it. */
struct name_style {
	struct slice name;
	struct slice shown; /* without its mark */
	struct slice escaped;
	const struct nameattr *nameattr;
	rgb colour;
	bool has_colour, is_separator;
};

struct place {
	uint64_t left_tenths, width_tenths;
	double top;
};

struct frame_writer {
	struct xml *xml;
	struct flame_graph *graph;
	struct flame_titles titles;
	struct name_style **styles; /* by frame id, made on first use */
	struct arena arena;
	bool *is_noise; /* by box; NULL if that is not known */
	double largest_change;
	uint32_t waker_depth; /* that of the first "--" in the current stack */
};

static struct name_style *new_style(struct frame_writer *writer, struct slice name, struct slice shown)
{
	struct name_style *style = arena_alloc(&writer->arena, sizeof(*style));
	*style = (struct name_style){
		.name = name,
		.shown = shown,
		.escaped = arena_copy(&writer->arena, xml_escape(writer->xml, shown)),
		.nameattr = nameattr_find(&writer->graph->nameattrs, name),
	};
	style->is_separator = palette_separator_colour(name, &style->colour);
	return style;
}

static struct name_style *style_of(struct frame_writer *writer, node_id node)
{
	if (node == PROFILE_ROOT)
		return new_style(writer, slice_from(""), slice_from("all"));
	const struct profile *profile = writer->graph->profile;
	frame_id frame = profile->nodes[node].frame;
	if (!writer->styles[frame]) {
		struct slice name = profile_frame_name(profile, frame);
		writer->styles[frame] = new_style(writer, name, frame_without_mark(name));
	}
	return writer->styles[frame];
}

static rgb choose_colour(struct flame_graph *graph, struct slice name, uint64_t seed)
{
	const struct flame_opts *opts = graph->opts;
	struct shade shade = opts->hash ? shade_from_spelling(name) : shade_from_seed(name, seed);
	struct slice bare = name;
	enum frame_kind mark = frame_chop_mark(&bare);
	rgb colour = palette_colour(opts->palette, bare, mark, shade);
	return opts->use_palette_map ? palette_map_settle(&graph->palette_map, name, colour) : colour;
}

rgb flame_name_colour(struct flame_graph *graph, struct slice name, uint64_t seed, bool as_waker)
{
	if (!as_waker)
		return choose_colour(graph, name, seed);
	CLEANUP(buffer_release) struct buffer annotated = { 0 };
	buffer_add(&annotated, name);
	frame_add_mark(&annotated, FRAME_WAKER);
	return choose_colour(graph, buffer_slice(&annotated), seed);
}

/* Call it for every box, in order. */
static bool follow_wakers(struct frame_writer *writer, const struct flame_box *box, struct slice name)
{
	if (box->depth > writer->waker_depth)
		return true;
	writer->waker_depth = slice_is(name, "--") ? box->depth : NO_DEPTH;
	return false;
}

static rgb colour_of(struct frame_writer *writer, const struct flame_box *box, struct name_style *style)
{
	struct flame_graph *graph = writer->graph;
	const struct flame_opts *opts = graph->opts;
	bool is_waker = palette_marks_wakers(opts->palette) && follow_wakers(writer, box, style->name);
	if (style->is_separator)
		return style->colour;
	if (writer->is_noise && writer->is_noise[box - graph->layout.boxes.items])
		return PALETTE_NOISE;
	if (graph->profile->differential)
		return palette_change_colour(writer->titles.change_sign * flame_box_change(box),
		                             writer->largest_change);

	uint64_t seed = graph->seed + (opts->random ? (uint64_t)(box - graph->layout.boxes.items) : 0);
	if (is_waker)
		return flame_name_colour(graph, style->name, seed, true);
	if (!style->has_colour || opts->random)
		style->colour = choose_colour(graph, style->name, seed);
	style->has_colour = true;
	return style->colour;
}

static void write_start_tag(struct xml *xml, const struct name_style *style)
{
	const struct nameattr *nameattr = style->nameattr;
	if (likely(!nameattr)) {
		output_string(xml->out, "<g>");
		return;
	}
	output_string(xml->out, nameattr->is_link ? "<a" : "<g");
	for (size_t i = 0; i < nameattr->attributes.count; i++)
		xml_attr(xml, nameattr->attributes.items[i].name, nameattr->attributes.items[i].value);
	if (nameattr->title) { /* a reader cannot take the name from the tooltip */
		output_string(xml->out, " data-fg-name=\"");
		output_write(xml->out, style->escaped);
		output_byte(xml->out, '"');
	}
	output_byte(xml->out, '>');
}

static void write_title(struct frame_writer *writer, const struct flame_box *box, const struct name_style *style)
{
	struct xml *xml = writer->xml;
	output_string(xml->out, "<title>");
	if (style->nameattr && style->nameattr->title) {
		xml_text(xml, slice_from(style->nameattr->title));
	} else {
		output_write(xml->out, style->escaped);
		output_write(xml->out, flame_titles_figures(&writer->titles, xml, box));
	}
	output_string(xml->out, "</title>");
}

/* Copy a string literal to `at`, in reserved room, and return the end. */
#define PUT(at, literal) ((char *)memcpy(at, literal, sizeof(literal)) + sizeof(literal) - 1)

static char *put_tenths(char *at, uint64_t tenths)
{
	return at + xml_format_tenths(at, tenths);
}

static void write_rect(struct output *out, const struct place *place, double height, rgb colour)
{
	char *at = output_reserve(out, TAG_MAX);
	at = put_tenths(PUT(at, "<rect x=\""), place->left_tenths);
	at = put_tenths(PUT(at, "\" y=\""), flame_tenths(place->top));
	at = put_tenths(PUT(at, "\" width=\""), place->width_tenths);
	at = put_tenths(PUT(at, "\" height=\""), flame_tenths(height));
	at = PUT(at, "\" fill=\"");
	rgb_format(at, colour);
	out->next = PUT(at + RGB_TEXT_LEN, "\"/>");
}

static struct slice skip_characters(struct slice text, size_t count)
{
	for (; text.len && count; count--)
		utf8_next(&text);
	return text;
}

static void write_label(struct xml *xml, const struct name_style *style, size_t room)
{
	struct slice rest = skip_characters(style->shown, room - strlen(ELLIPSIS));
	if (!skip_characters(rest, strlen(ELLIPSIS)).len) {
		output_write(xml->out, style->escaped);
		return;
	}
	xml_text(xml, slice_between(style->shown.ptr, rest.ptr));
	output_string(xml->out, ELLIPSIS);
}

static void write_text(struct frame_writer *writer, const struct place *place, const struct name_style *style)
{
	struct output *out = writer->xml->out;
	const struct flame_geometry *geometry = &writer->graph->geometry;
	double room = (double)place->width_tenths / 10 / geometry->glyph_width;
	char *at = output_reserve(out, TAG_MAX);
	if (room < LABEL_MIN_CHARACTERS || !place->width_tenths) {
		out->next = PUT(at, "<text/>");
		return;
	}
	at = put_tenths(PUT(at, "<text x=\""), place->left_tenths + flame_tenths(FLAME_LABEL_INDENT_PX));
	at = put_tenths(PUT(at, "\" y=\""), flame_tenths(place->top + geometry->label_baseline));
	out->next = PUT(at, "\">");
	write_label(writer->xml, style, (size_t)MIN_OF(room, UINT32_MAX));
	output_string(out, "</text>");
}

/* Both edges are rounded, not the width, so that neighbours meet. */
static struct place place_of(const struct flame_geometry *geometry, const struct flame_box *box)
{
	uint64_t left = flame_tenths(flame_geometry_x(geometry, box->start));
	uint64_t right = flame_tenths(flame_geometry_x(geometry, weight_sum(box->start, box->weight[METRIC_SHOWN])));
	return (struct place){ left, right - left, flame_geometry_y(geometry, box->depth) };
}

static void write_frame(struct frame_writer *writer, const struct flame_box *box)
{
	struct output *out = writer->xml->out;
	const struct flame_geometry *geometry = &writer->graph->geometry;
	struct name_style *style = style_of(writer, box->node);
	struct place place = place_of(geometry, box);

	write_start_tag(writer->xml, style);
	write_title(writer, box, style);
	write_rect(out, &place, geometry->frame_height, colour_of(writer, box, style));
	write_text(writer, &place, style);
	if (style->nameattr && style->nameattr->is_link)
		output_string(out, "</a>\n");
	else
		output_string(out, "</g>\n");
}

/* Merged from the leaves, frames are not those that were judged, and follow the self weight of their leaf. */
static bool *find_noise(const struct flame_graph *graph)
{
	const struct noise *noise = graph->drawn->source->noise;
	if (!noise)
		return NULL;
	bool *is_noise = mem_alloc(graph->layout.boxes.count, sizeof(*is_noise));
	for (size_t i = 0; i < graph->layout.boxes.count; i++) {
		const struct flame_box *box = &graph->layout.boxes.items[i];
		if (!graph->opts->reverse || !box->depth)
			is_noise[i] = !(noise->nodes[box->node] & NOISE_TOTAL_STANDS_OUT);
		else if (box->depth == 1)
			is_noise[i] =
				!(noise->functions[graph->profile->nodes[box->node].frame] & NOISE_SELF_STANDS_OUT);
		else
			is_noise[i] = is_noise[i - 1];
	}
	return is_noise;
}

static double largest_change(const struct flame_layout *layout, const bool *is_noise)
{
	double largest = 0;
	for (size_t i = 0; i < layout->boxes.count; i++) {
		double change = is_noise && is_noise[i] ? 0 : flame_box_change(&layout->boxes.items[i]);
		double size = change < 0 ? -change : change;
		largest = MAX_OF(largest, size);
	}
	return largest;
}

void flame_frames_write(struct xml *xml, struct flame_graph *graph)
{
	CLEANUP(mem_freep) bool *is_noise = find_noise(graph);
	struct frame_writer writer = {
		.xml = xml,
		.graph = graph,
		.styles = (struct name_style **)mem_alloc(profile_function_count(graph->profile),
		                                          sizeof(struct name_style *)),
		.is_noise = is_noise,
		.largest_change = graph->profile->differential ? largest_change(&graph->layout, is_noise) : 0,
		.waker_depth = NO_DEPTH,
	};
	flame_titles_init(&writer.titles, xml, graph->profile, graph->opts, graph->geometry.total);

	output_string(xml->out, "<g id=\"frames\">\n");
	for (size_t i = 0; i < graph->layout.boxes.count; i++)
		write_frame(&writer, &graph->layout.boxes.items[i]);
	output_string(xml->out, "</g>\n");

	flame_titles_release(&writer.titles);
	arena_release(&writer.arena);
	mem_free((void *)writer.styles);
}
