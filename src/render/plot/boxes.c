#include "render/plot/boxes.h"

#include <stdlib.h>

#define MAX_LANES_PER_CHART 200
/* The most that each takes in the file; a label's own text comes on top. */
#define LANE_BYTES 2600
#define BOX_BYTES 100
#define LABEL_BYTES 14
#define TEXT_BYTES 56
#define NOTE_BYTES 32
#define ESCAPED_CHAR_BYTES 6
/* With less, a lane would show too little to be worth its room. */
#define LEAST_LANE_SHARE 12000

/* In the order of the picture. The last takes all other kinds. */
static const struct {
	const char *kind, *title, *legend;
} lane_kinds[] = {
	{ "frames", "Frames", "green ones were on time; red ones were late, and bear the cause" },
	{ "gpu", "GPU batches",
	  "queue is the driver's stage, before it submits a batch; in the ring it waits for the GPU, and in hardware "
	  "it runs" },
	{ "render-stage", "Render stages", NULL },
	{ "slice", "Slices", NULL },
	{ "scope", "Calls", NULL },
	{ "async", "Async slices", NULL },
	{ NULL, "Other lanes", NULL },
};

struct layout {
	const struct strtab *labels, *notes;
	uint32_t *places; /* for each of `labels`: where the current lane lists it, if it does */
	uint64_t span_ns;
	double least_labelled_ns;
};

static size_t find_kind(struct slice kind)
{
	size_t i = 0;
	while (lane_kinds[i].kind && !slice_is(kind, lane_kinds[i].kind))
		i++;
	return i;
}

static double busy_time(const struct lane *lane)
{
	double total = 0;
	for (size_t i = 0; i < lane->spans.count; i++)
		if (lane->spans.items[i].role != SPAN_WAITING)
			total += (double)lane->spans.items[i].span.duration_ns;
	return total;
}

void box_charts_init(struct box_charts *charts, const struct trace *trace)
{
	*charts = (struct box_charts){ .labels = &trace->labels, &trace->notes };
	for (size_t kind = 0; kind < ARRAY_LEN(lane_kinds); kind++) {
		struct box_chart chart = { .title = lane_kinds[kind].title, lane_kinds[kind].legend };
		for (size_t i = 0; i < trace->lanes.count; i++) {
			const struct lane *lane = trace->lanes.items[i];
			if (lane->is_hidden || !lane->spans.count || find_kind(lane->kind) != kind)
				continue;
			struct box_lane added = { .lane = lane, .order = i, .busy_ns = busy_time(lane) };
			VECTOR_PUSH(chart.lanes, added);
		}
		if (chart.lanes.count)
			VECTOR_PUSH(charts->list, chart);
	}
}

static size_t escaped_size(struct slice text)
{
	size_t size = 0;
	for (size_t i = 0; i < text.len && size < (size_t)PLOT_NAME_MAX * ESCAPED_CHAR_BYTES; i++) {
		unsigned char byte = (unsigned char)text.ptr[i];
		size += byte < ' ' || byte > '~' || strchr("<>&\"'", byte) ? ESCAPED_CHAR_BYTES : 1;
	}
	/* Of a long text, the end is kept too. */
	return text.len > PLOT_NAME_MAX ? (size_t)PLOT_NAME_MAX * ESCAPED_CHAR_BYTES : size;
}

/* List the lane's labels, and number its boxes' labels by that list. Returns the lane's size in the file. */
static size_t list_labels(struct layout *layout, struct box_lane *lane)
{
	size_t bytes = LANE_BYTES + lane->boxes.count * BOX_BYTES;
	lane->labels.count = 0;
	for (size_t i = 0; i < lane->boxes.count; i++) {
		struct box *box = &lane->boxes.items[i];
		size_t size = box->label == BOX_MIXED ? 0 : escaped_size(strtab_get(layout->labels, box->label));
		if ((double)box->length_ns >= layout->least_labelled_ns)
			bytes += TEXT_BYTES + LABEL_BYTES + size;
		if (box->note)
			bytes += NOTE_BYTES + escaped_size(strtab_get(layout->notes, box->note - 1));
		if (box->label == BOX_MIXED)
			continue;
		uint32_t *place = &layout->places[box->label];
		if (*place >= lane->labels.count || lane->labels.items[*place] != box->label) {
			*place = (uint32_t)lane->labels.count;
			VECTOR_PUSH(lane->labels, box->label);
			bytes += LABEL_BYTES + size;
		}
		box->label = *place;
	}
	return bytes;
}

static void join(struct box *box, const struct box *next)
{
	box->length_ns = next->start_ns + next->length_ns - box->start_ns;
	box->count++;
	box->note = 0;
	if (box->role != next->role)
		box->role = box->role == SPAN_LATE || next->role == SPAN_LATE ? SPAN_LATE : SPAN_WORK;
	if (box->label != next->label)
		box->label = BOX_MIXED;
}

/* Put each span in the first free row, joining neighbours that together are shorter than `grain_ns`, so that long
 * spans stay as they are. False if that takes over `limit` boxes. */
static bool fill_rows(struct box_lane *lane, uint64_t grain_ns, size_t limit)
{
	uint64_t ends_ns[BOX_MAX_ROWS] = { 0 };
	size_t last[BOX_MAX_ROWS] = { 0 };
	lane->boxes.count = lane->rows = lane->spans_too_deep = 0;
	for (size_t i = 0; i < lane->lane->spans.count; i++) {
		const struct lane_span *span = &lane->lane->spans.items[i];
		uint64_t start_ns = span->span.start_ns, end_ns = span_end_ns(span->span);
		uint8_t row = 0;
		while (row < BOX_MAX_ROWS && ends_ns[row] > start_ns)
			row++;
		if (row == BOX_MAX_ROWS) {
			lane->spans_too_deep++;
			continue;
		}
		ends_ns[row] = end_ns;
		struct box box = { start_ns, end_ns - start_ns, 1, span->label, span->note, row, span->role };
		if (row < lane->rows && end_ns - lane->boxes.items[last[row]].start_ns < grain_ns) {
			join(&lane->boxes.items[last[row]], &box);
			continue;
		}
		if (lane->boxes.count == limit)
			return false;
		last[row] = lane->boxes.count;
		lane->rows = MAX_OF(lane->rows, (size_t)row + 1);
		VECTOR_PUSH(lane->boxes, box);
	}
	return true;
}

/* At the finest grain that fits. Returns the size, or 0 if none does. */
static size_t lay_out_lane(struct layout *layout, struct box_lane *lane, size_t budget)
{
	size_t limit = budget / BOX_BYTES;
	uint64_t grain_ns = 0;
	for (;;) {
		size_t bytes = fill_rows(lane, grain_ns, limit) ? list_labels(layout, lane) : SIZE_MAX;
		if (bytes <= budget) {
			lane->is_reduced = lane->boxes.count + lane->spans_too_deep < lane->lane->spans.count;
			return bytes;
		}
		if (grain_ns > MIN_OF(layout->span_ns, UINT64_MAX / 2))
			return 0;
		grain_ns = grain_ns ? 2 * grain_ns : layout->span_ns / MAX_OF(16 * limit, 1) + 1;
	}
}

static int compare_order(const void *left, const void *right)
{
	const struct box_lane *a = left, *b = right;
	return COMPARE(a->order, b->order);
}

static int compare_busy(const void *left, const void *right)
{
	const struct box_lane *a = left, *b = right;
	int order = COMPARE(b->busy_ns, a->busy_ns);
	return order ? order : compare_order(a, b);
}

static int compare_length(const void *left, const void *right)
{
	const struct box_lane *a = left, *b = right;
	int order = COMPARE(a->lane->spans.count, b->lane->spans.count);
	return order ? order : compare_order(a, b);
}

static bool is_same_process(const struct lane *a, const struct lane *b)
{
	return a->process.len && b->process.len && a->pid == b->pid && slice_equal(a->process, b->process);
}

/* Threads stand by process, the busiest first, and behind their main thread. */
static int compare_places(const void *left, const void *right)
{
	const struct box_lane *a = left, *b = right;
	int order = COMPARE(b->process_busy_ns, a->process_busy_ns);
	order = order ? order : COMPARE(a->lane->pid, b->lane->pid);
	order = order ? order : COMPARE(b->lane->is_main, a->lane->is_main);
	return order ? order : compare_order(a, b);
}

static void place_lanes(struct box_lane *lanes, size_t count)
{
	for (size_t i = 0; i < count; i++)
		for (size_t j = 0; j < count; j++)
			lanes[i].process_busy_ns +=
				is_same_process(lanes[i].lane, lanes[j].lane) ? lanes[j].busy_ns : 0;
	qsort(lanes, count, sizeof(*lanes), compare_places);
}

static void release_lane(struct box_lane *lane)
{
	mem_free(lane->boxes.items);
	mem_free(lane->labels.items);
}

/* The busiest lanes stay, and what the short ones leave of their share goes to the long. */
static size_t lay_out_chart(struct layout *layout, struct box_chart *chart, size_t budget)
{
	struct box_lane *lanes = chart->lanes.items;
	size_t count = MIN_OF(chart->lanes.count, MIN_OF(budget / LEAST_LANE_SHARE, MAX_LANES_PER_CHART));
	size_t used = 0, kept = 0;
	qsort(lanes, chart->lanes.count, sizeof(*lanes), compare_busy);
	qsort(lanes, count, sizeof(*lanes), compare_length);
	for (size_t i = 0; i < count; i++) {
		size_t bytes = lay_out_lane(layout, &lanes[i], (budget - used) / (count - i));
		used += bytes;
		if (bytes)
			lanes[kept++] = lanes[i];
		else
			release_lane(&lanes[i]);
	}
	place_lanes(lanes, kept);
	chart->lanes_left_out = chart->lanes.count - kept;
	chart->lanes.count = kept;
	return used;
}

/* Roughly what the charts from `first` on would take if nothing were joined. */
static size_t bytes_wanted(const struct box_charts *charts, size_t first)
{
	size_t bytes = 0;
	for (size_t i = first; i < charts->list.count; i++) {
		const struct box_chart *chart = &charts->list.items[i];
		for (size_t j = 0; j < chart->lanes.count; j++)
			bytes += LEAST_LANE_SHARE + chart->lanes.items[j].lane->spans.count * 2 * BOX_BYTES;
	}
	return bytes;
}

size_t box_charts_lay_out(struct box_charts *charts, uint64_t span_ns, double width_px, size_t budget)
{
	if (!charts->list.count)
		return 0;
	struct layout layout = { charts->labels, charts->notes, mem_alloc(charts->labels->count, sizeof(uint32_t)),
		                 span_ns, (double)span_ns * BOX_LABEL_MIN_PX / width_px };
	size_t left = budget;
	for (size_t i = 0; i < charts->list.count; i++) {
		size_t for_later = bytes_wanted(charts, i + 1);
		left -= lay_out_chart(&layout, &charts->list.items[i], left - MIN_OF(for_later, left / 3));
	}
	mem_free(layout.places);
	return budget - left;
}

void box_charts_release(struct box_charts *charts)
{
	for (size_t i = 0; i < charts->list.count; i++) {
		for (size_t j = 0; j < charts->list.items[i].lanes.count; j++)
			release_lane(&charts->list.items[i].lanes.items[j]);
		mem_free(charts->list.items[i].lanes.items);
	}
	mem_free(charts->list.items);
}
