#include "render/flame/flame.h"

#include <math.h>
#include <time.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/intmap.h"
#include "model/embedded-format.h"
#include "model/projection.h"
#include "render/assets.h"
#include "render/flame/viewer.h"

#define DEFAULT_FONT_FAMILY "Verdana, sans-serif"
#define ESTIMATED_SUBTITLE "Call paths are estimated from a call graph"
#define TITLE_EXTRA_PX 5

static void graph_release(struct flame_graph *graph)
{
	projection_release(&graph->reversed);
	flame_layout_release(&graph->layout);
	buffer_release(&graph->own_subtitle);
	nameattr_release(&graph->nameattrs);
	palette_map_release(&graph->palette_map);
}

static uint64_t choose_seed(const struct flame_opts *opts)
{
	if (!opts->random || opts->seed)
		return opts->seed;
	struct timespec now = { 0 };
	clock_gettime(CLOCK_REALTIME, &now);
	return hash_u64(intmap_pair((uint32_t)now.tv_sec ^ (uint32_t)getpid(), (uint32_t)now.tv_nsec));
}

static struct weight choose_total(struct weight sum, struct weight wanted, struct diag *diag)
{
	if (weight_compare(wanted, sum) >= 0)
		return wanted;
	if (!weight_is_zero(wanted)) {
		char text[NUMBER_TEXT_MAX];
		int len = (int)weight_format(text, sum);
		diag_warn(diag, "ignoring --total, which is less than the sum of the counts, %.*s", len, text);
	}
	return sum;
}

static const char *choose_title(const struct flame_opts *opts, bool icicle)
{
	if (opts->title)
		return opts->title;
	if (opts->flamechart)
		return "Flame Chart";
	return icicle ? "Icicle Graph" : "Flame Graph";
}

static const char *choose_subtitle(struct flame_graph *graph)
{
	if (graph->opts->subtitle)
		return graph->opts->subtitle[0] ? graph->opts->subtitle : NULL;
	const struct profile *profile = graph->drawn->source;
	struct buffer *text = &graph->own_subtitle;
	if (profile->noise)
		buffer_printf(text, "Means of %u and %u runs; grey is within the noise", profile->noise->runs_before,
		              profile->noise->runs_after);
	if (profile->traits.estimated)
		buffer_printf(text, "%s" ESTIMATED_SUBTITLE, text->len ? ". " : "");
	return text->len ? buffer_string(text) : NULL;
}

static void lay_out(struct flame_graph *graph)
{
	if (graph->opts->reverse) {
		const double least[] = { [METRIC_SHOWN] = graph->geometry.min_weight, [METRIC_BEFORE] = INFINITY };
		graph->reversed = projection_reversed(graph->drawn->source, least);
		graph->drawn = &graph->reversed;
		graph->profile = graph->reversed.profile;
	}
	if (graph->opts->flamechart)
		flame_layout_runs(&graph->layout, graph->drawn, graph->geometry.min_weight);
	else
		flame_layout_tree(&graph->layout, graph->drawn, graph->geometry.min_weight);

	/* Under --total the root stands for more than was sampled. The rest is taken not to have changed. */
	struct weight *root = graph->layout.boxes.items[0].weight;
	weight_add(&root[METRIC_BEFORE], weight_difference(graph->geometry.total, root[METRIC_SHOWN]));
	root[METRIC_SHOWN] = graph->geometry.total;
}

static int plan(struct flame_graph *graph, struct diag *diag)
{
	const struct flame_opts *opts = graph->opts;
	const struct profile *profile = graph->profile;
	if (opts->nameattr_path && nameattr_load(&graph->nameattrs, opts->nameattr_path, diag) < 0)
		return -1;
	if (opts->use_palette_map && palette_map_load(&graph->palette_map, PALETTE_MAP_PATH, diag) < 0)
		return -1;

	if (profile->traits.had_noise && !graph->drawn->source->noise)
		diag_warn(diag, "noise is no longer grey, since stacks were merged or changed; give the runs and these "
		                "flags to fg-diff");

	bool icicle =
		opts->direction == FLAME_AS_PROFILE_PREFERS ? profile->traits.icicle : opts->direction == FLAME_ICICLE;
	graph->title = choose_title(opts, icicle);
	graph->subtitle = choose_subtitle(graph);
	graph->seed = choose_seed(opts);

	struct weight sum = profile_total(profile, METRIC_SHOWN);
	flame_geometry_init(&graph->geometry, opts, choose_total(sum, opts->total, diag), icicle,
	                    graph->subtitle != NULL);
	if (!weight_is_zero(sum))
		lay_out(graph);
	else if (!profile_is_empty(profile) && opts->no_script)
		diag_warn(diag,
		          "every second count is 0, so no frame has a width; swap the two profiles and use --negate");
	flame_geometry_set_depth(&graph->geometry, graph->layout.max_depth);
	return 0;
}

static void write_root_tag(struct xml *xml, const struct flame_graph *graph, bool has_viewer)
{
	char width[NUMBER_TEXT_MAX] = "", height[NUMBER_TEXT_MAX] = "";
	xml_format_tenths(width, flame_tenths(graph->geometry.width));
	xml_format_tenths(height, flame_tenths(graph->geometry.height));
	output_string(xml->out,
	              "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\"");
	output_printf(xml->out, " data-fg-version=\"%d\"", EMBEDDED_VERSION);
	output_printf(xml->out, " width=\"%s\" height=\"%s\" viewBox=\"0 0 %s %s\" font-size=\"%g\"", width, height,
	              width, height, graph->geometry.font_size);
	xml_attr(xml, "font-family", graph->opts->font_family ? graph->opts->font_family : DEFAULT_FONT_FAMILY);
	if (!has_viewer && profile_unit(graph->profile)[0])
		xml_attr(xml, "data-unit", profile_unit(graph->profile));
	output_string(xml->out, ">\n");
}

static void write_background(struct output *out, const struct flame_opts *opts)
{
	struct background background = opts->background.is_set ? opts->background : palette_background(opts->palette);
	output_printf(out,
	              "<linearGradient id=\"background\" x2=\"0\" y2=\"1\">"
	              "<stop offset=\"5%%\" stop-color=\"#%06x\"/><stop offset=\"95%%\" stop-color=\"#%06x\"/>"
	              "</linearGradient>\n"
	              "<rect width=\"100%%\" height=\"100%%\" fill=\"url(#background)\"/>\n",
	              background.top, background.bottom);
}

/* A centred line. `style` is further attributes, as XML. */
static void write_heading(struct xml *xml, const char *id, double y, const char *style, const char *text)
{
	output_printf(xml->out, "<text id=\"%s\" x=\"50%%\" text-anchor=\"middle\"%s", id, style);
	xml_attr_tenths(xml, "y", flame_tenths(y));
	output_byte(xml->out, '>');
	xml_text(xml, slice_from(text));
	output_string(xml->out, "</text>\n");
}

static void write_headings(struct xml *xml, const struct flame_graph *graph)
{
	const struct flame_geometry *geometry = &graph->geometry;
	CLEANUP(buffer_release) struct buffer large = { 0 };
	buffer_printf(&large, " font-size=\"%g\"", geometry->font_size + TITLE_EXTRA_PX);
	write_heading(xml, "title", 2 * geometry->font_size, buffer_string(&large), graph->title);
	if (graph->subtitle)
		write_heading(xml, "subtitle", 4 * geometry->font_size, " fill=\"#606060\"", graph->subtitle);
	if (!graph->layout.boxes.count)
		write_heading(xml, "error", geometry->header_height + 2 * geometry->font_size, "",
		              profile_is_empty(graph->profile) ? "Nothing to draw: the profile has no samples"
		                                               : "Nothing to draw: every second count is 0");
}

static void write_document(struct output *out, struct flame_graph *graph, const struct projection *original,
                           struct diag *diag)
{
	const struct flame_opts *opts = graph->opts;
	bool has_frames = graph->layout.boxes.count > 0;
	bool has_viewer = !profile_is_empty(original->profile) && !opts->no_script;

	CLEANUP(xml_release) struct xml xml;
	xml_begin(&xml, out, opts->encoding);
	write_root_tag(&xml, graph, has_viewer);
	if (opts->notes)
		xml_comment(&xml, "NOTES:", opts->notes);
	xml_code(&xml, "style", has_viewer ? asset_viewer_style : slice_from("#frames rect { rx: 2px; }\n"));
	if (has_viewer)
		flame_viewer_write(&xml, graph, original, diag);
	bool shows_lines = has_viewer && original->source->frames->has_lines && !original->source->differential;
	if ((opts->embeds_source || opts->source_url) && !shows_lines)
		diag_warn(diag, "--source%s does nothing: %s", opts->embeds_source ? "" : "-url",
		          opts->no_script ? "a static picture lists no lines" : "the profile has no source lines");
	write_background(out, opts);
	write_headings(&xml, graph);
	if (has_frames)
		flame_frames_write(&xml, graph);
	output_string(out, "</svg>\n");
}

int flame_write(struct output *out, const struct profile *profile, const struct flame_opts *opts, struct diag *diag)
{
	struct flame_opts for_heap = *opts;
	for_heap.palette = palette_find("mem");
	if (!opts->palette && metric_is_of_heap(slice_from(profile->metrics[METRIC_SHOWN].name)))
		opts = &for_heap;
	CLEANUP(projection_release) struct projection functions = projection_of(profile);
	CLEANUP(graph_release)
	struct flame_graph graph = { .opts = opts, .drawn = &functions, .profile = functions.profile };
	if (plan(&graph, diag) < 0)
		return -1;
	write_document(out, &graph, &functions, diag);
	if (opts->use_palette_map && graph.palette_map.colours.count)
		return palette_map_save(&graph.palette_map, PALETTE_MAP_PATH, diag);
	return 0;
}
