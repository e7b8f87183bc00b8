/* The charts that give each series a row under its name: lanes of spans, and bars of totals. */
#include <inttypes.h>
#include <math.h>

#include "render/plot/canvas.h"
#include "render/plot/reduce.h"
#include "render/quantity.h"

#define ROW_HEIGHT 30
#define LABEL_Y 12
#define MARK_Y 21.5
/* The shortest span is still drawn this wide. */
#define MIN_MARK_WIDTH 0.6
#define WAITING_TAG " (waiting)"

static void write_label(struct canvas *canvas, const struct track *track, double top, size_t chars_taken)
{
	size_t room = (size_t)((canvas->right - canvas->left) / CANVAS_CHAR_WIDTH);
	const char *tag = track_is_waiting(track) ? WAITING_TAG : "";
	canvas_add_name(canvas, track_name(track), room - MIN_OF(room, chars_taken + strlen(tag)));
	buffer_add_string(&canvas->text, tag);
	canvas_text(canvas, "ink", canvas->left + 3, top + LABEL_Y);
}

static const char *role_class(const struct track *track)
{
	return track_is_waiting(track) ? "waiting" : "work";
}

static void write_lane(struct canvas *canvas, const struct track *track, double top)
{
	struct output *out = canvas->xml.out;
	struct series_lane lane = reduce_lane(track, canvas->charts->max_points);
	canvas_begin_series(canvas, track_name(track));
	if (canvas->has_script) {
		output_string(out, " data-points=\"");
		for (const struct block *block = lane.items; block && block < lane.items + lane.count; block++) {
			canvas_write_time(canvas, block->start_ns);
			output_printf(out, ",%.10g,%" PRIu64 " ", (double)block->length_ns, block->count);
		}
		output_byte(out, '"');
	}
	output_printf(out, ">\n<path class=\"lane %s c%u\" d=\"", role_class(track), track->colour);
	for (const struct block *block = lane.items; block && block < lane.items + lane.count; block++) {
		double x = canvas_x(canvas, block->start_ns);
		double width = canvas_x(canvas, span_end_ns((struct span){ block->start_ns, block->length_ns })) - x;
		output_printf(out, "M%.1f %gh%.1f", x, top + MARK_Y, fmax(width, MIN_MARK_WIDTH));
	}
	output_string(out, "\"/>\n");
	write_label(canvas, track, top, 0);
	output_string(out, "</g>\n");
	mem_free(lane.items);
}

double plot_lanes_write(struct canvas *canvas, const struct chart *chart)
{
	double height = (double)chart->tracks.count * ROW_HEIGHT;
	canvas_time_axis(canvas, height);
	for (size_t i = 0; i < chart->tracks.count; i++)
		write_lane(canvas, &chart->tracks.items[i], (double)i * ROW_HEIGHT);
	return height + CANVAS_TIME_AXIS_HEIGHT;
}

/* A bar up to the mean, and a whisker from the least to the most. */
static void write_bar(struct canvas *canvas, const struct track *track, const struct axis *axis, double top)
{
	const struct span_totals *totals = &track->spans->totals;
	const char *names[] = { "min ", ", mean ", ", max " };
	double values[] = { (double)totals->min_ns, (double)totals->total_ns / (double)totals->count,
		            (double)totals->max_ns };
	double x[3], y = top + MARK_Y;

	canvas_begin_series(canvas, track_name(track));
	for (int i = 0; i < 3; i++) {
		x[i] = canvas->left + fmin(axis_fraction(axis, values[i]), 1) * (canvas->right - canvas->left);
		buffer_add_string(&canvas->text, names[i]);
		quantity_add(&canvas->text, values[i], "ns");
	}
	buffer_printf(&canvas->text, ", count %" PRIu64, totals->count);
	output_printf(canvas->xml.out,
	              ">\n<path class=\"lane %s\" d=\"M%g %gH%.1f\"/>"
	              "<path class=\"whisker\" d=\"M%.1f %gv8m0 -4H%.1fm0 -4v8\"/>\n",
	              role_class(track), canvas->left, y, fmax(x[1], canvas->left + MIN_MARK_WIDTH), x[0], y - 4, x[2]);
	size_t chars_taken = canvas->text.len + 2;
	canvas_text(canvas, "muted end", canvas->right, top + LABEL_Y);
	write_label(canvas, track, top, chars_taken);
	output_string(canvas->xml.out, "</g>\n");
}

double plot_bars_write(struct canvas *canvas, const struct chart *chart)
{
	double height = (double)chart->tracks.count * ROW_HEIGHT, longest_ns = 0;
	for (size_t i = 0; i < chart->tracks.count; i++)
		longest_ns = fmax(longest_ns, (double)chart->tracks.items[i].spans->totals.max_ns);
	struct axis axis = axis_for_values(0, longest_ns, "ns");
	canvas_grid(canvas, &axis, height);
	for (size_t i = 0; i < chart->tracks.count; i++)
		write_bar(canvas, &chart->tracks.items[i], &axis, (double)i * ROW_HEIGHT);
	return height + CANVAS_TIME_AXIS_HEIGHT;
}
