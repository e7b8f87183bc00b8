/* A trace's lanes laid out as rows of boxes, and cut down to what one file may hold. */
#ifndef FG_RENDER_PLOT_BOXES_H
#define FG_RENDER_PLOT_BOXES_H

#include "model/trace.h"

/* Longer names are cut, even in the script's data. */
#define PLOT_NAME_MAX 120

#define BOX_MAX_ROWS 16
/* A narrower box has no label. */
#define BOX_LABEL_MIN_PX 28
#define BOX_MIXED UINT32_MAX

/* One span, or `count` neighbours in a row. */
struct box {
	uint64_t start_ns, length_ns, count;
	uint32_t label; /* in its lane's `labels`; BOX_MIXED if the spans' labels differ */
	uint32_t note;  /* as a lane_span's */
	uint8_t row;
	enum span_role role : 8;
};

struct box_lane {
	const struct lane *lane;
	size_t order; /* in the trace */
	double busy_ns, process_busy_ns;
	VECTOR(struct box) boxes; /* by start */
	VECTOR(uint32_t) labels;  /* in `trace.labels` */
	size_t rows, spans_too_deep;
	bool is_reduced;
};

/* The lanes of one kind. */
struct box_chart {
	const char *title, *legend; /* the second may be NULL */
	VECTOR(struct box_lane) lanes;
	size_t lanes_left_out;
};

struct box_charts {
	const struct strtab *labels, *notes;
	VECTOR(struct box_chart) list;
};

/* Choose the lanes of a sorted trace, which `charts` borrows from. */
void box_charts_init(struct box_charts *charts, const struct trace *trace);

/* Make the boxes for a time axis of `span_ns` over `width_px`. Returns the most bytes that they take in the file,
 * which is within `budget`. Earlier charts are served first. */
size_t box_charts_lay_out(struct box_charts *charts, uint64_t span_ns, double width_px, size_t budget);

void box_charts_release(struct box_charts *charts);

#endif
