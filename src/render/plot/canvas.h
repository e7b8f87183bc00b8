/* What all kinds of chart share: the margins, text, and the time axis. Lengths are in pixels. */
#ifndef FG_RENDER_PLOT_CANVAS_H
#define FG_RENDER_PLOT_CANVAS_H

#include "render/plot/axis.h"
#include "render/plot/charts.h"
#include "render/xml.h"

#define CANVAS_MARGIN 16
/* A little over the mean width of a character. */
#define CANVAS_CHAR_WIDTH 6.9
/* From the foot of a chart's area to below its time labels. */
#define CANVAS_TIME_AXIS_HEIGHT 24

struct canvas {
	struct xml xml;
	const struct charts *charts;
	double width, left, right; /* every chart's area reaches from `left` to `right` */
	struct axis time;
	bool has_script;
	struct buffer text; /* for the next canvas_text */
};

size_t canvas_count_chars(struct slice name);
/* Add `name` to the next text, with its middle cut out if it has over `max_chars`. Returns how many it added. */
size_t canvas_add_name(struct canvas *canvas, struct slice name, size_t max_chars);
/* Write what is in `text`, and empty it. */
void canvas_text(struct canvas *canvas, const char *classes, double x, double y);
/* The same without an element round it. */
void canvas_flush_text(struct canvas *canvas);

/* Open a series' group, and leave its start tag open for more attributes. */
void canvas_begin_series(struct canvas *canvas, struct slice name);

/* A time beyond the axis is at its end. */
double canvas_x(const struct canvas *canvas, uint64_t time_ns);
/* For the script: counted from the origin, with a sign if it is earlier. */
void canvas_write_time(struct canvas *canvas, uint64_t time_ns);
/* Grid lines from 0 down to `height`, and the labels below. */
void canvas_grid(struct canvas *canvas, const struct axis *axis, double height);
void canvas_time_axis(struct canvas *canvas, double height);

/* Each draws a chart from y = 0 down, and returns the height that it took. */
double plot_lines_write(struct canvas *canvas, const struct chart *chart);
double plot_lanes_write(struct canvas *canvas, const struct chart *chart);
double plot_bars_write(struct canvas *canvas, const struct chart *chart);
double plot_boxes_write(struct canvas *canvas, const struct box_chart *chart);

#endif
