/* A chart of values over time, with its legend. */
#include <math.h>

#include "render/plot/canvas.h"
#include "render/plot/reduce.h"

#define HEIGHT 170
#define LEGEND_ROW 19
#define SWATCH_WIDTH 18
#define LEGEND_GAP 16
#define MAX_LABEL 72
#define COLOUR_COUNT 12 /* the classes c0 and up in plot.css */
#define COLD_COUNT 6    /* cold0 and up */
#define RIGHT_AXIS_TAG " (right)"

struct lines {
	struct canvas *canvas;
	const struct chart *chart;
	struct line *reduced; /* for each track */
	struct axis axes[2];
	double legend_x, legend_y; /* of the next entry */
};

static struct axis fit_axis(const struct lines *lines, bool is_right)
{
	double low = 0, high = 0;
	for (size_t i = 0; i < lines->chart->tracks.count; i++) {
		if (lines->chart->tracks.items[i].on_right_axis != is_right)
			continue;
		for (size_t j = 0; j < lines->reduced[i].count; j++) {
			low = fmin(low, lines->reduced[i].items[j].value);
			high = fmax(high, lines->reduced[i].items[j].value);
		}
	}
	return axis_for_values(low, high, lines->chart->units[is_right]);
}

static double y_of(const struct axis *axis, double value)
{
	return HEIGHT * (1 - fmin(fmax(axis_fraction(axis, value), 0), 1));
}

static void write_value_axis(struct canvas *canvas, const struct axis *axis, bool is_right)
{
	struct output *out = canvas->xml.out;
	output_string(out, "<g class=\"value-axis\"");
	xml_attr(&canvas->xml, "data-unit", axis->unit);
	output_string(out, ">\n");
	for (long tick = lround(axis->low / axis->step); tick <= lround(axis->high / axis->step); tick++) {
		double value = (double)tick * axis->step, y = y_of(axis, value);
		output_printf(out, "<path class=\"grid\" d=\"M%g %.1fH%g\"/>",
		              is_right ? canvas->right + 4 : canvas->left - 4, y, canvas->right);
		axis_format_tick(&canvas->text, axis, value);
		canvas_text(canvas, is_right ? "muted" : "muted end", is_right ? canvas->right + 8 : canvas->left - 8,
		            y + 4);
	}
	output_string(out, "</g>\n");
}

/* These are reported only when they change, so the last value lasts to the end of the trace. */
static bool is_held(const struct track *track)
{
	return track->counter &&
	       (slice_is(track->counter->kind, "gpu-frequency") || slice_is(track->counter->kind, "gpu-memory") ||
	        slice_is(track->counter->kind, "atrace"));
}

static struct line reduce_track(const struct charts *charts, const struct track *track, size_t limit)
{
	struct line line = reduce_line(track, limit);
	if (!is_held(track) || !line.count)
		return line;
	struct line held = { mem_alloc(line.count + 1, sizeof(*line.items)), line.count + 1 };
	memcpy(held.items, line.items, line.count * sizeof(*line.items));
	double last = track_point(track, track_length(track) - 1).value;
	held.items[line.count] = (struct counter_point){ charts->origin_ns + charts->span_ns,
		                                         isfinite(last) ? last : line.items[line.count - 1].value };
	mem_free(line.items);
	return held;
}

/* A level or a clock keeps its value until the next sample. */
static bool is_stepped(const struct track *track)
{
	return track->counter && (is_held(track) || slice_starts_with(track->counter->kind, "queuelevel") ||
	                          slice_ends_with(slice_from(track->counter->unit), "Hz"));
}

/* Dashes tell the right axis from the left, and a colour's later uses from its first. */
static void write_stroke_classes(struct output *out, const struct track *track, size_t index)
{
	size_t colours = track_is_waiting(track) ? COLD_COUNT : COLOUR_COUNT;
	if (track_is_average(track))
		output_string(out, "average");
	else
		output_printf(out, "%s%zu", track_is_waiting(track) ? "cold" : "c", index % colours);
	if (track->on_right_axis)
		output_string(out, " dashed");
	else if (index / colours % 2)
		output_string(out, " dotted");
}

static void write_data(struct canvas *canvas, const struct track *track, struct line line)
{
	struct output *out = canvas->xml.out;
	output_printf(out, " data-axis=\"%d\"%s data-points=\"", track->on_right_axis,
	              is_stepped(track) ? " data-stepped=\"\"" : "");
	for (size_t i = 0; i < line.count; i++) {
		output_u64(out, line.items[i].time_ns - canvas->charts->origin_ns);
		output_printf(out, ",%.10g ", line.items[i].value);
	}
	output_byte(out, '"');
}

static void write_path(const struct lines *lines, size_t index)
{
	const struct track *track = &lines->chart->tracks.items[index];
	struct output *out = lines->canvas->xml.out;
	/* More than a min and a max for each pixel would only slow the drawing. */
	size_t visible = 2 * (size_t)(lines->canvas->right - lines->canvas->left);
	struct line line =
		reduce_track(lines->canvas->charts, track, MIN_OF(lines->canvas->charts->max_points, visible));
	output_printf(out, "<path class=\"line %s", line.count == 1 ? "dot " : "");
	write_stroke_classes(out, track, index);
	output_string(out, "\" d=\"");
	for (size_t i = 0; i < line.count; i++)
		output_printf(out,
		              i == 0              ? "M%.1f %.1fh0.01"
		              : is_stepped(track) ? "H%.1fV%.1f"
		                                  : "L%.1f %.1f",
		              canvas_x(lines->canvas, line.items[i].time_ns),
		              y_of(&lines->axes[track->on_right_axis], line.items[i].value));
	output_string(out, "\"/>\n");
	mem_free(line.items);
}

static void write_legend_entry(struct lines *lines, size_t index)
{
	const struct track *track = &lines->chart->tracks.items[index];
	struct canvas *canvas = lines->canvas;
	double end = canvas->width - CANVAS_MARGIN;
	size_t tag_chars = track->on_right_axis ? strlen(RIGHT_AXIS_TAG) : 0;
	size_t room = (size_t)((end - canvas->left - SWATCH_WIDTH) / CANVAS_CHAR_WIDTH);
	size_t chars = canvas_add_name(canvas, track_name(track), MIN_OF(room - tag_chars, MAX_LABEL)) + tag_chars;
	buffer_add(&canvas->text, (struct slice){ RIGHT_AXIS_TAG, tag_chars });

	double width = SWATCH_WIDTH + 5 + (double)chars * CANVAS_CHAR_WIDTH;
	if (index && lines->legend_x + width > end) {
		lines->legend_x = canvas->left;
		lines->legend_y += LEGEND_ROW;
	}
	double x = lines->legend_x, y = lines->legend_y;
	output_printf(canvas->xml.out,
	              "<g class=\"entry\"><rect class=\"target\" x=\"%.0f\" y=\"%g\" width=\"%.0f\" height=\"%d\"/>"
	              "<path d=\"M%.0f %gh%d\" class=\"swatch ",
	              x, y, width, LEGEND_ROW, x, y + 10, SWATCH_WIDTH);
	write_stroke_classes(canvas->xml.out, track, index);
	output_string(canvas->xml.out, "\"/>");
	canvas_text(canvas, "ink", x + SWATCH_WIDTH + 5, y + 14);
	output_string(canvas->xml.out, "</g>");
	lines->legend_x += width + LEGEND_GAP;
}

double plot_lines_write(struct canvas *canvas, const struct chart *chart)
{
	struct lines lines = { canvas, chart, mem_alloc(chart->tracks.count, sizeof(struct line)),
		               .legend_x = canvas->left, .legend_y = HEIGHT + CANVAS_TIME_AXIS_HEIGHT };
	for (size_t i = 0; i < chart->tracks.count; i++)
		lines.reduced[i] = reduce_track(canvas->charts, &chart->tracks.items[i], canvas->charts->max_points);
	canvas_time_axis(canvas, HEIGHT);
	for (int side = 0; side < 2 && chart->units[side]; side++) {
		lines.axes[side] = fit_axis(&lines, side);
		write_value_axis(canvas, &lines.axes[side], side);
	}
	for (size_t i = 0; i < chart->tracks.count; i++) {
		canvas_begin_series(canvas, track_name(&chart->tracks.items[i]));
		if (canvas->has_script)
			write_data(canvas, &chart->tracks.items[i], lines.reduced[i]);
		output_string(canvas->xml.out, ">\n");
		write_path(&lines, i);
		write_legend_entry(&lines, i);
		output_string(canvas->xml.out, "</g>\n");
		mem_free(lines.reduced[i].items);
	}
	mem_free(lines.reduced);
	return lines.legend_y + LEGEND_ROW;
}
