#include "render/flame/viewer.h"

#include <limits.h>
#include <unistd.h>

#include "base/home.h"
#include "render/assets.h"
#include "render/flame/embedded-profile.h"
#include "render/flame/embedded-source.h"

/* This keeps each text below the size that XML libraries accept. */
#define COLOURS_PER_ELEMENT 100000

/* The palettes in which colour has a meaning, with a name that gets each colour. */
static const struct {
	const char *palette, *label, *example;
	enum frame_kind mark;
} legends[] = {
	{ "java", "Java", "f", FRAME_JIT },        { "java", "inlined", "f", FRAME_INLINED },
	{ "java", "C++", "c::f", FRAME_NATIVE },   { "java", "kernel", "f", FRAME_KERNEL },
	{ "java", "other", "f", FRAME_NATIVE },    { "js", "JavaScript", "d/f.js", FRAME_NATIVE },
	{ "js", "built-in", "f", FRAME_JIT },      { "js", "C++", "c::f", FRAME_NATIVE },
	{ "js", "kernel", "f", FRAME_KERNEL },     { "js", "other", "f", FRAME_NATIVE },
	{ "perl", "Perl", "Perl", FRAME_NATIVE },  { "perl", "C++", "c::f", FRAME_NATIVE },
	{ "perl", "kernel", "f", FRAME_KERNEL },   { "perl", "other", "f", FRAME_NATIVE },
	{ "chain", "blocked", "f", FRAME_NATIVE }, { "chain", "waker", "f", FRAME_WAKER },
};

static void write_text_setting(struct xml *xml, const char *name, const char *value)
{
	if (value)
		xml_attr(xml, name, value);
}

/* Zero means the default, and is left out. */
static void write_number_setting(struct xml *xml, const char *name, double value)
{
	if (value != 0)
		output_printf(xml->out, " %s=\"%.17g\"", name, value);
}

static void write_source_url(struct xml *xml, const char *url)
{
	char here[PATH_MAX];
	xml_attr(xml, "source-url", url);
	if (!getcwd(here, sizeof(here)) || !here[1])
		return;
	CLEANUP(buffer_release) struct buffer folder = { 0 };
	home_hide(&folder, slice_from(here));
	buffer_add_byte(&folder, '/');
	xml_attr(xml, "source-folder", buffer_string(&folder));
}

static void write_settings(struct xml *xml, const struct flame_graph *graph)
{
	const struct flame_opts *opts = graph->opts;
	write_text_setting(xml, "title", graph->title);
	write_text_setting(xml, "subtitle", graph->subtitle);
	write_text_setting(xml, "count-name", opts->count_name);
	write_text_setting(xml, "name-type", opts->name_type);
	write_text_setting(xml, "font-family", opts->font_family);
	write_number_setting(xml, "font-size", opts->font_size_px);
	write_number_setting(xml, "row-height", opts->row_height_px);
	write_number_setting(xml, "width", opts->width_px);
	write_number_setting(xml, "icicle", graph->geometry.icicle);
	write_number_setting(xml, "reverse", opts->reverse);
	write_number_setting(xml, "flamechart", opts->flamechart);
	write_number_setting(xml, "negate", opts->negate);
	write_number_setting(xml, "total", weight_to_double(opts->total));
	write_number_setting(xml, "factor", opts->factor);
	if (opts->min_width.unit != MIN_WIDTH_DEFAULT)
		output_printf(xml->out, " min-width=\"%g%s\"", opts->min_width.amount,
		              opts->min_width.unit == MIN_WIDTH_PERCENT ? "%" : "");
	if (opts->source_url)
		write_source_url(xml, opts->source_url);
	if (opts->background.is_set)
		output_printf(xml->out, " background=\"#%06x,#%06x\"", opts->background.top, opts->background.bottom);
}

static bool has_name(const struct profile *profile, const embedded_names *names, const char *name)
{
	for (size_t i = 0; i < names->count; i++)
		if (slice_is(profile_frame_name(profile, names->items[i]), name))
			return true;
	return false;
}

/* Six hexadecimal digits for the root, and then for each name. */
static void write_colours(struct output *out, struct flame_graph *graph, const embedded_names *names, bool as_waker)
{
	const char *element = as_waker ? "waker-colours" : "colours";
	output_printf(out, "<%s>", element);
	for (size_t i = 0; i <= names->count; i++) {
		struct slice name = i ? profile_frame_name(graph->profile, names->items[i - 1]) : slice_from("");
		rgb colour = 0;
		if (!palette_separator_colour(name, &colour))
			colour = flame_name_colour(graph, name, graph->seed, as_waker);
		char text[RGB_TEXT_LEN];
		rgb_format(text, colour);
		output_write(out, (struct slice){ text + 1, RGB_TEXT_LEN - 1 });
		if ((i + 1) % COLOURS_PER_ELEMENT == 0)
			output_printf(out, "</%s>\n<%s>", element, element);
	}
	output_printf(out, "</%s>\n", element);
}

static void write_legend_entry(struct xml *xml, const struct palette *palette, const char *label, const char *example,
                               enum frame_kind mark)
{
	const struct shade middle = { { 0.6, 0.6, 0.6 } };
	output_string(xml->out, "<legend");
	xml_attr(xml, "label", label);
	output_printf(xml->out, " colour=\"#%06x\"/>\n", palette_colour(palette, slice_from(example), mark, middle));
}

static void write_palette(struct xml *xml, struct flame_graph *graph, const embedded_names *names)
{
	const struct palette *palette = graph->opts->palette;
	write_colours(xml->out, graph, names, false);
	if (palette_marks_wakers(palette) && has_name(graph->profile, names, "--"))
		write_colours(xml->out, graph, names, true);
	for (size_t i = 0; i < ARRAY_LEN(legends); i++)
		if (palette == palette_find(legends[i].palette))
			write_legend_entry(xml, palette, legends[i].label, legends[i].example, legends[i].mark);
	if (has_name(graph->profile, names, PROFILE_WAITING))
		write_legend_entry(xml, palette, "waiting", PROFILE_WAITING, FRAME_NATIVE);
	else if (has_name(graph->profile, names, PROFILE_RUNNABLE))
		write_legend_entry(xml, palette, "waiting", PROFILE_RUNNABLE, FRAME_NATIVE);
}

static void write_function(struct xml *xml, size_t number, const struct nameattr *nameattr)
{
	output_printf(xml->out, "<function name=\"%zu\"", number);
	write_text_setting(xml, "title", nameattr->title);
	for (size_t i = 0; i < nameattr->attributes.count; i++) {
		const struct nameattr_attribute *attribute = &nameattr->attributes.items[i];
		if (strcmp(attribute->name, "xlink:href") == 0)
			xml_attr(xml, "link", attribute->value);
		else if (strcmp(attribute->name, "target") == 0)
			xml_attr(xml, "target", attribute->value);
	}
	output_string(xml->out, "/>\n");
}

static void write_functions(struct xml *xml, const struct flame_graph *graph, const embedded_names *names)
{
	for (size_t i = 0; i < names->count; i++) {
		struct slice name = profile_frame_name(graph->profile, names->items[i]);
		const struct nameattr *nameattr = nameattr_find(&graph->nameattrs, name);
		if (nameattr)
			write_function(xml, i, nameattr);
	}
}

void flame_viewer_write(struct xml *xml, struct flame_graph *graph, const struct projection *original,
                        struct diag *diag)
{
	output_string(xml->out, "<metadata>\n");
	embedded_names names = embedded_profile_write(xml->out, original);
	output_string(xml->out, "<viewer xmlns=\"urn:fg-tools:viewer\"");
	write_settings(xml, graph);
	output_string(xml->out, ">\n");
	if (!graph->profile->differential)
		write_palette(xml, graph, &names);
	if (graph->opts->nameattr_path)
		write_functions(xml, graph, &names);
	if (graph->opts->embeds_source)
		embedded_source_write(xml, original->source, diag);
	output_string(xml->out, "</viewer>\n</metadata>\n");
	xml_code(xml, "script", asset_viewer_script);
	mem_free(names.items);
}
