/* The page: its heading, then the pipeline and the charts, one below the other. */
#include "render/plot/plot.h"

#include <inttypes.h>

#include "base/clock.h"
#include "render/assets.h"
#include "render/plot/budget.h"
#include "render/plot/canvas.h"
#include "render/plot/diagram.h"
#include "render/plot/strokes.h"
#include "render/quantity.h"

#define FORMAT_VERSION "1"
#define DEFAULT_TITLE "Timeline"
#define DEFAULT_WIDTH 1200
#define MIN_WIDTH 480
#define LEFT_MARGIN 96
#define RIGHT_MARGIN 64
#define HEADER_HEIGHT 58
#define HEADING_BASELINE 20
#define AREA_GAP 16
#define NOTE_HEIGHT 16
#define CHART_GAP 10

static const struct {
	const char *name;
	double (*write)(struct canvas *, const struct chart *);
} chart_types[] = {
	[CHART_LINES] = { "lines", plot_lines_write },
	[CHART_LANES] = { "lanes", plot_lanes_write },
	[CHART_BARS] = { "bars", plot_bars_write },
};

static void write_header(struct canvas *canvas, const char *title)
{
	const struct charts *charts = canvas->charts;
	canvas_add_name(canvas, slice_from(title),
	                (size_t)((canvas->width - 2 * CANVAS_MARGIN) / (1.5 * CANVAS_CHAR_WIDTH)));
	canvas_text(canvas, "ink title", CANVAS_MARGIN, 28);
	if (!charts->list.count && !charts->boxes.list.count)
		buffer_add_string(&canvas->text, "No spans or counters to plot. ");
	if (charts->origin_ns)
		buffer_printf(&canvas->text, "Time counts from %" PRIu64 ".%09" PRIu64 " s on the trace's clock. ",
		              charts->origin_ns / NS_PER_SECOND, charts->origin_ns % NS_PER_SECOND);
	if (charts->tracks_left_out)
		buffer_printf(&canvas->text, "%zu series of further kinds left out; choose with --track. ",
		              charts->tracks_left_out);
	canvas_text(canvas, "muted summary", CANVAS_MARGIN, 48);
}

static double write_note(struct canvas *canvas, double baseline)
{
	canvas_text(canvas, "muted note", CANVAS_MARGIN, baseline + NOTE_HEIGHT);
	return baseline + NOTE_HEIGHT;
}

/* Say what the chart lacks. Returns the baseline of the last line. */
static double write_notes(struct canvas *canvas, const struct chart *chart, double baseline)
{
	size_t points = 0, longest = 0;
	for (size_t i = 0; i < chart->tracks.count; i++) {
		points += track_length(&chart->tracks.items[i]);
		longest = MAX_OF(longest, track_length(&chart->tracks.items[i]));
	}
	if (longest > canvas->charts->max_points) {
		if (chart->type == CHART_LANES)
			buffer_printf(&canvas->text, "%zu spans reduced: neighbours are joined", points);
		else
			buffer_printf(&canvas->text, "%zu points reduced to each interval's min and max", points);
		baseline = write_note(canvas, baseline);
	}
	if (chart->tracks_left_out) {
		buffer_printf(&canvas->text, "%zu series with lower %s left out; choose with --track",
		              chart->tracks_left_out, chart->type == CHART_LINES ? "peaks" : "totals");
		baseline = write_note(canvas, baseline);
	}
	return baseline;
}

/* The heading is what the canvas's text holds. Returns its baseline. */
static double begin_chart(struct canvas *canvas, const char *type, double top)
{
	output_printf(canvas->xml.out, "<g class=\"chart\" data-type=\"%s\" data-top=\"%g\">\n", type, top);
	canvas_text(canvas, "ink heading", CANVAS_MARGIN, top + HEADING_BASELINE);
	return top + HEADING_BASELINE;
}

/* Below the last line of the heading and the notes. Returns the area's top. */
static double begin_area(struct canvas *canvas, double baseline)
{
	output_printf(canvas->xml.out, "<g class=\"area\" transform=\"translate(0 %g)\">\n", baseline + AREA_GAP);
	return baseline + AREA_GAP;
}

/* Returns the top of the next chart. */
static double end_chart(struct canvas *canvas, double bottom)
{
	output_string(canvas->xml.out, "</g>\n</g>\n");
	return bottom + CHART_GAP;
}

static double write_chart(struct canvas *canvas, const struct chart *chart, double top)
{
	canvas_add_name(canvas, slice_from(chart->title), PLOT_NAME_MAX);
	buffer_add_string(&canvas->text, chart->qualifier);
	if (chart->long_unit) {
		buffer_add_string(&canvas->text, ": ");
		canvas_add_name(canvas, slice_from(chart->long_unit), PLOT_NAME_MAX);
	}
	if (chart->is_by_size) {
		buffer_add_string(&canvas->text, ", up to ");
		quantity_add(&canvas->text, chart->peak, chart->units[0]);
	}
	double baseline = begin_chart(canvas, chart_types[chart->type].name, top);
	top = begin_area(canvas, write_notes(canvas, chart, baseline));
	return end_chart(canvas, top + chart_types[chart->type].write(canvas, chart));
}

static double write_box_notes(struct canvas *canvas, const struct box_chart *chart, double baseline)
{
	size_t reduced = 0, too_deep = 0;
	if (chart->legend) {
		buffer_add_string(&canvas->text, chart->legend);
		baseline = write_note(canvas, baseline);
	}
	for (size_t i = 0; i < chart->lanes.count; i++) {
		const struct box_lane *lane = &chart->lanes.items[i];
		reduced += lane->is_reduced ? lane->lane->spans.count : 0;
		too_deep += lane->spans_too_deep;
	}
	if (reduced) {
		buffer_printf(&canvas->text, "%zu spans reduced: short neighbours are joined; narrow with --time-range",
		              reduced);
		baseline = write_note(canvas, baseline);
	}
	if (too_deep) {
		buffer_printf(&canvas->text, "%zu spans below a lane's %d rows left out", too_deep, BOX_MAX_ROWS);
		baseline = write_note(canvas, baseline);
	}
	if (chart->lanes_left_out) {
		buffer_printf(&canvas->text, "%zu less busy lanes left out; choose with --track",
		              chart->lanes_left_out);
		baseline = write_note(canvas, baseline);
	}
	return baseline;
}

static double write_box_chart(struct canvas *canvas, const struct box_chart *chart, double top)
{
	buffer_add_string(&canvas->text, chart->title);
	double baseline = begin_chart(canvas, "boxes", top);
	top = begin_area(canvas, write_box_notes(canvas, chart, baseline));
	return end_chart(canvas, top + plot_boxes_write(canvas, chart));
}

/* Returns the picture's height. */
static double write_body(struct canvas *canvas, const struct pipeline *pipeline, const char *title)
{
	double top = HEADER_HEIGHT;
	write_header(canvas, title);
	if (pipeline->links.count) {
		output_printf(canvas->xml.out, "<g class=\"figure\" data-top=\"%g\">\n", top);
		top += plot_diagram_write(&canvas->xml, pipeline, top, canvas->width);
		output_string(canvas->xml.out, "</g>\n");
	}
	for (size_t i = 0; i < canvas->charts->boxes.list.count; i++)
		top = write_box_chart(canvas, &canvas->charts->boxes.list.items[i], top);
	for (size_t i = 0; i < canvas->charts->list.count; i++)
		top = write_chart(canvas, &canvas->charts->list.items[i], top);
	return top + CHART_GAP;
}

static void write_root(struct canvas *canvas, double height, const char *title)
{
	struct output *out = canvas->xml.out;
	output_printf(out,
	              "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"fg-plot\" width=\"%.0f\" height=\"%.0f\" "
	              "viewBox=\"0 0 %.0f %.0f\" data-fg-plot-version=\"" FORMAT_VERSION "\" data-from=\"%" PRIu64
	              "\" data-to=\"%" PRIu64 "\"",
	              canvas->width, height, canvas->width, height, canvas->charts->from_ns, canvas->charts->to_ns);
	xml_attr(&canvas->xml, "aria-label", title);
	output_string(out, ">\n");
	xml_code(&canvas->xml, "style", asset_plot_style);
	if (canvas->has_script)
		xml_code(&canvas->xml, "style", asset_plot_page_style);
	output_string(out, "<rect class=\"paper\" width=\"100%\" height=\"100%\"/>\n");
}

void plot_write(struct output *out, const struct model *model, struct time_range range, const struct plot_opts *opts)
{
	const char *title = opts->title ? opts->title : DEFAULT_TITLE;
	struct charts charts;
	double width = opts->width_px ? MAX_OF(opts->width_px, MIN_WIDTH) : DEFAULT_WIDTH;
	charts_init(&charts, &model->trace, range);
	budget_fit(&charts, width - LEFT_MARGIN - RIGHT_MARGIN);
	strokes_choose(&charts, &model->pipeline);
	struct canvas canvas = {
		.charts = &charts,
		.width = width,
		.left = LEFT_MARGIN,
		.right = width - RIGHT_MARGIN,
		.time = axis_for_time((double)charts.from_ns, (double)charts.to_ns, width - LEFT_MARGIN - RIGHT_MARGIN),
		.has_script = !opts->no_script,
	};

	/* The root states the height, which is known only once the legends have been wrapped. */
	struct buffer body = { 0 };
	canvas.xml.out = output_to_buffer(&body);
	double height = write_body(&canvas, &model->pipeline, title);
	output_flush(canvas.xml.out);
	output_free(canvas.xml.out);
	xml_release(&canvas.xml);

	xml_begin(&canvas.xml, out, NULL);
	write_root(&canvas, height, title);
	output_write(out, buffer_slice(&body));
	if (canvas.has_script)
		xml_code(&canvas.xml, "script", asset_plot_script);
	output_string(out, "</svg>\n");

	xml_release(&canvas.xml);
	buffer_release(&canvas.text);
	buffer_release(&body);
	charts_release(&charts);
}
