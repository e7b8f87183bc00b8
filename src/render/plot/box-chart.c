/* A chart of lanes with labelled boxes, and its data for lane.js. */
#include <inttypes.h>
#include <math.h>

#include "render/plot/canvas.h"

#define NAME_HEIGHT 18
#define ROW_HEIGHT 17
#define LANE_GAP 5
#define MIN_BOX_WIDTH 0.6
#define PADDING 3
/* Cut to fewer characters, a label says nothing. */
#define MIN_CUT_LABEL 10
#define WARM_COUNT 11 /* the classes warm0 and up in plot.css */
#define COOL_COUNT 4  /* cool0 and up */
#define MAIN_TAG ", main thread"

/* Labels are numbered as they first appear, so neighbours seldom share a colour. */
static void write_colour(struct output *out, const struct box_lane *lane, const struct box *box)
{
	bool is_waiting = box->role == SPAN_WAITING;
	if (box->role == SPAN_ON_TIME || box->role == SPAN_LATE)
		output_string(out, box->role == SPAN_LATE ? "late" : "warm1");
	else if (box->label == BOX_MIXED)
		output_string(out, is_waiting ? "cool0" : "mixed");
	else
		output_printf(out, "%s%" PRIu32, is_waiting ? "cool" : "warm",
		              lane->labels.items[box->label] % (is_waiting ? COOL_COUNT : WARM_COUNT));
}

static void write_desc(struct canvas *canvas, struct slice text)
{
	canvas_add_name(canvas, text, PLOT_NAME_MAX);
	canvas_flush_text(canvas);
	output_string(canvas->xml.out, "</desc>");
}

/* The rest of the lane's start tag, and its labels and notes. */
static void write_data(struct canvas *canvas, const struct box_lane *lane)
{
	struct output *out = canvas->xml.out;
	if (lane->lane->process.len) {
		output_printf(out, " data-pid=\"%" PRId64 "\"%s data-process=\"", lane->lane->pid,
		              lane->lane->is_main ? " data-main=\"\"" : "");
		canvas_add_name(canvas, lane->lane->process, PLOT_NAME_MAX);
		canvas_flush_text(canvas);
		output_byte(out, '"');
	}
	output_string(out, " data-boxes=\"");
	for (size_t i = 0; i < lane->boxes.count; i++) {
		const struct box *box = &lane->boxes.items[i];
		canvas_write_time(canvas, box->start_ns);
		output_printf(out, ",%" PRIu64 ",%" PRIu64 ",%d,%d,", box->length_ns, box->count, box->row,
		              box->label == BOX_MIXED ? -1 : (int)box->label);
		write_colour(out, lane, box);
		output_byte(out, ' ');
	}
	output_string(out, "\">\n<metadata>");
	for (size_t i = 0; i < lane->labels.count; i++) {
		output_string(out, "<desc>");
		write_desc(canvas, strtab_get(canvas->charts->boxes.labels, lane->labels.items[i]));
	}
	for (size_t i = 0; i < lane->boxes.count; i++) {
		if (!lane->boxes.items[i].note)
			continue;
		output_printf(out, "<desc data-box=\"%zu\">", i);
		write_desc(canvas, strtab_get(canvas->charts->boxes.notes, lane->boxes.items[i].note - 1));
	}
	output_string(out, "</metadata>\n");
}

static void write_label(struct canvas *canvas, const struct box_lane *lane, const struct box *box, double width,
                        double y)
{
	if (box->label == BOX_MIXED || width < BOX_LABEL_MIN_PX)
		return;
	struct slice label = strtab_get(canvas->charts->boxes.labels, lane->labels.items[box->label]);
	size_t room = (size_t)((width - 2 * PADDING) / CANVAS_CHAR_WIDTH);
	if (room < MIN_CUT_LABEL && canvas_count_chars(label) > room)
		return;
	canvas_add_name(canvas, label, room);
	canvas_text(canvas, "label", canvas_x(canvas, box->start_ns) + PADDING, y + 4);
}

static void write_boxes(struct canvas *canvas, const struct box_lane *lane, double top)
{
	struct output *out = canvas->xml.out;
	double covered[BOX_MAX_ROWS] = { 0 };
	output_string(out, "<g class=\"boxes\">\n");
	for (size_t i = 0; i < lane->boxes.count; i++) {
		const struct box *box = &lane->boxes.items[i];
		double x = canvas_x(canvas, box->start_ns), y = top + box->row * ROW_HEIGHT + 8;
		double width = canvas_x(canvas, box->start_ns + box->length_ns) - x;
		if (x + width < covered[box->row])
			continue;
		/* A gap tells neighbours of one colour apart. */
		double drawn = width > 3 ? width - MIN_BOX_WIDTH : fmax(width, MIN_BOX_WIDTH);
		covered[box->row] = x + drawn;
		output_string(out, "<path class=\"");
		write_colour(out, lane, box);
		output_printf(out, "\" d=\"M%.1f %gh%.1f\"/>", x, y, drawn);
		write_label(canvas, lane, box, width, y);
	}
	output_string(out, "</g>\n");
}

static double lane_height(const struct box_lane *lane)
{
	return NAME_HEIGHT + (double)lane->rows * ROW_HEIGHT + LANE_GAP;
}

static void write_lane(struct canvas *canvas, const struct box_lane *lane, double top)
{
	canvas_begin_series(canvas, lane->lane->name);
	if (canvas->has_script)
		write_data(canvas, lane);
	else
		output_string(canvas->xml.out, ">\n");
	canvas_add_name(canvas, lane->lane->name, (size_t)((canvas->right - canvas->left) / CANVAS_CHAR_WIDTH));
	buffer_add_string(&canvas->text, lane->lane->is_main ? MAIN_TAG : "");
	canvas_text(canvas, "ink", canvas->left + PADDING, top + NAME_HEIGHT - 5);
	write_boxes(canvas, lane, top + NAME_HEIGHT);
	output_string(canvas->xml.out, "</g>\n");
}

double plot_boxes_write(struct canvas *canvas, const struct box_chart *chart)
{
	double height = 0, top = 0;
	for (size_t i = 0; i < chart->lanes.count; i++)
		height += lane_height(&chart->lanes.items[i]);
	canvas_time_axis(canvas, height);
	for (size_t i = 0; i < chart->lanes.count; i++) {
		write_lane(canvas, &chart->lanes.items[i], top);
		top += lane_height(&chart->lanes.items[i]);
	}
	return height + CANVAS_TIME_AXIS_HEIGHT;
}
