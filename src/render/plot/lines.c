/* A chart of values over time, with its legend. */
#include <inttypes.h>
#include <math.h>

#include "render/plot/canvas.h"
#include "render/plot/reduce.h"
#include "render/plot/strokes.h"

#define HEIGHT 170
#define LEGEND_ROW 19
#define SWATCH_WIDTH 18
#define LEGEND_GAP 16
#define MAX_LABEL 72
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

static enum counter_shape shape_of(const struct track *track)
{
	return track->counter ? counter_series_shape(track->counter) : COUNTER_SAMPLED;
}

/* How far back a point of a covering counter reaches. Those that are left of a reduced line stand for more. */
static uint64_t reach_of(const struct track *track, struct line line)
{
	return line.count < track_length(track) ? UINT64_MAX : COUNTER_COVERS_MAX_NS;
}

static void write_data(struct canvas *canvas, const struct track *track, struct line line)
{
	static const char *const shapes[] = { "sampled", "stepped", "held", "covering" };
	struct output *out = canvas->xml.out;
	output_printf(out, " data-axis=\"%d\" data-shape=\"%s\"", track->on_right_axis, shapes[shape_of(track)]);
	if (shape_of(track) == COUNTER_COVERING)
		output_printf(out, " data-reach=\"%" PRIu64 "\"", reach_of(track, line));
	output_string(out, " data-points=\"");
	for (size_t i = 0; i < line.count; i++) {
		canvas_write_time(canvas, line.items[i].time_ns);
		output_printf(out, ",%.10g ", line.items[i].value);
	}
	output_byte(out, '"');
}

static void write_move(const struct lines *lines, const struct track *track, struct line line, size_t index)
{
	struct output *out = lines->canvas->xml.out;
	struct counter_point point = line.items[index];
	double x = canvas_x(lines->canvas, point.time_ns), y = y_of(&lines->axes[track->on_right_axis], point.value);
	uint64_t start_ns = point.time_ns - MIN_OF(point.time_ns, reach_of(track, line));
	enum counter_shape shape = shape_of(track);
	if (shape == COUNTER_COVERING && index && line.items[index - 1].time_ns >= start_ns)
		output_printf(out, "V%.1fH%.1f", y, x);
	else if (shape == COUNTER_COVERING)
		output_printf(out, "M%.1f %.1fH%.1f", canvas_x(lines->canvas, start_ns), y, x);
	else
		output_printf(out,
		              !index                     ? "M%.1f %.1fh0.01"
		              : shape == COUNTER_SAMPLED ? "L%.1f %.1f"
		                                         : "H%.1fV%.1f",
		              x, y);
}

static void write_path(const struct lines *lines, size_t index)
{
	const struct track *track = &lines->chart->tracks.items[index];
	struct output *out = lines->canvas->xml.out;
	/* More than a min and a max for each pixel would only slow the drawing. */
	size_t visible = 2 * (size_t)(lines->canvas->right - lines->canvas->left);
	struct line line = reduce_line(track, MIN_OF(lines->canvas->charts->max_points, visible));
	bool is_dot = line.count == 1 && shape_of(track) <= COUNTER_STEPPED;
	output_printf(out, "<path class=\"line %s", is_dot ? "dot " : "");
	strokes_write(out, track);
	output_string(out, "\" d=\"");
	for (size_t i = 0; i < line.count; i++)
		write_move(lines, track, line, i);
	if (line.count && shape_of(track) == COUNTER_HELD)
		output_printf(out, "H%g", lines->canvas->right);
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
	strokes_write(canvas->xml.out, track);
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
		lines.reduced[i] = reduce_line(&chart->tracks.items[i], canvas->charts->max_points);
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
