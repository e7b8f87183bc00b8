#include "render/plot/diagram-layout.h"

#include <limits.h>
#include <stdlib.h>

#define BOX_WIDTH_MIN 104
#define BOX_WIDTH_MAX 168
#define NONE UINT_MAX

static int compare_falling(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)b, *(const uint64_t *)a);
}

/* The lowest cost that still gets a box, and how many elements of just that cost do. */
static uint64_t find_cutoff(const struct pipeline *pipeline, size_t *ties)
{
	size_t count = pipeline->elements.count;
	*ties = DIAGRAM_BOXES_MAX;
	if (count <= DIAGRAM_BOXES_MAX)
		return 0;
	CLEANUP(mem_freep) uint64_t *costs = mem_alloc(count, sizeof(*costs));
	for (size_t id = 0; id < count; id++)
		costs[id] = element_busy_ns(&pipeline->elements.items[id]);
	qsort(costs, count, sizeof(*costs), compare_falling);
	uint64_t cutoff = costs[DIAGRAM_BOXES_MAX - 1];
	for (size_t i = 0; costs[i] > cutoff; i++)
		--*ties;
	return cutoff;
}

static void choose_boxes(struct diagram_layout *layout, const struct pipeline *pipeline)
{
	size_t ties;
	uint64_t cutoff = find_cutoff(pipeline, &ties);
	CLEANUP(mem_freep) unsigned *box_of = mem_alloc(pipeline->elements.count + 1, sizeof(*box_of));
	for (element_id id = 0; id < pipeline->elements.count; id++) {
		uint64_t cost = element_busy_ns(&pipeline->elements.items[id]);
		box_of[id] = NONE;
		if (cost < cutoff || (cost == cutoff && !ties))
			continue;
		ties -= cost == cutoff;
		box_of[id] = (unsigned)layout->box_count;
		layout->boxes[layout->box_count++] = (struct diagram_box){ .element = id, .step = NONE, .lane = NONE };
	}
	for (size_t i = 0; i < pipeline->links.count; i++) {
		struct link link = { box_of[pipeline->links.items[i].from], box_of[pipeline->links.items[i].to] };
		if (link.from != NONE && link.to != NONE)
			VECTOR_PUSH(layout->links, link);
	}
}

struct progress {
	bool is_linked;
	unsigned feeders_left, earliest_step;
};

/* A box whose feeders all have their steps. Failing that there is a loop, which is best opened where data enters. */
static unsigned next_to_step(const struct diagram_layout *layout, const struct progress *progress)
{
	unsigned best = NONE;
	for (unsigned i = 0; i < layout->box_count; i++) {
		if (!progress[i].is_linked || layout->boxes[i].step != NONE)
			continue;
		if (!progress[i].feeders_left)
			return i;
		if (best == NONE || (progress[i].earliest_step && !progress[best].earliest_step))
			best = i;
	}
	return best;
}

/* Returns the number of steps. Boxes without links get none. */
static unsigned assign_steps(struct diagram_layout *layout)
{
	struct progress progress[DIAGRAM_BOXES_MAX] = { 0 };
	const struct link *links = layout->links.items;
	for (size_t i = 0; i < layout->links.count; i++) {
		progress[links[i].from].is_linked = progress[links[i].to].is_linked = true;
		progress[links[i].to].feeders_left++;
	}
	unsigned steps = 0;
	for (unsigned box; (box = next_to_step(layout, progress)) != NONE;) {
		unsigned step = layout->boxes[box].step = progress[box].earliest_step;
		if (steps <= step)
			steps = step + 1;
		for (size_t i = 0; i < layout->links.count; i++) {
			if (links[i].from != box)
				continue;
			struct progress *fed = &progress[links[i].to];
			fed->feeders_left--;
			if (fed->earliest_step <= step)
				fed->earliest_step = step + 1;
		}
	}
	return steps;
}

/* Each box keeps to the lane of its topmost feeder if it can, so that chains run straight and branches do not cross. */
static void assign_lanes(struct diagram_layout *layout, unsigned step)
{
	struct diagram_box *boxes = layout->boxes;
	unsigned wanted[DIAGRAM_BOXES_MAX];
	memset(wanted, 0xff, sizeof(wanted));
	for (size_t i = 0; i < layout->links.count; i++) {
		struct link link = layout->links.items[i];
		if (boxes[link.from].lane < wanted[link.to])
			wanted[link.to] = boxes[link.from].lane;
	}
	for (unsigned lane = 0;; lane++) {
		unsigned next = NONE;
		for (unsigned i = 0; i < layout->box_count; i++)
			if (boxes[i].step == step && boxes[i].lane == NONE &&
			    (next == NONE || wanted[i] < wanted[next]))
				next = i;
		if (next == NONE)
			return;
		if (wanted[next] != NONE && wanted[next] > lane)
			lane = wanted[next];
		boxes[next].lane = lane;
	}
}

static void append_unlinked(struct diagram_layout *layout, unsigned steps, unsigned columns)
{
	unsigned next = (steps + columns - 1) / columns * columns;
	for (struct diagram_box *box = layout->boxes; box < layout->boxes + layout->box_count; box++) {
		if (box->step == NONE) {
			box->step = next++;
			box->lane = 0;
		}
	}
}

/* Sets the box width, and returns the number of columns. */
static unsigned fit_columns(struct diagram_layout *layout, unsigned steps, double width)
{
	int room = (int)width - 2 * DIAGRAM_MARGIN + DIAGRAM_COLUMN_GAP;
	int fitting = room / (BOX_WIDTH_MIN + DIAGRAM_COLUMN_GAP);
	unsigned columns = fitting > 1 ? (unsigned)fitting : 1;
	if (steps) {
		unsigned bands = (steps + columns - 1) / columns;
		columns = (steps + bands - 1) / bands;
	}
	int box_width = room / (int)columns - DIAGRAM_COLUMN_GAP;
	layout->box_width = box_width > BOX_WIDTH_MAX ? BOX_WIDTH_MAX : box_width;
	if (box_width < 1)
		layout->box_width = 1;
	return columns;
}

/* Steps wrap into bands, and a band has a row for each lane that it uses. */
static void place_boxes(struct diagram_layout *layout, unsigned columns)
{
	size_t placed = 0;
	for (unsigned band = 0; placed < layout->box_count; band++) {
		for (unsigned lane = 0; lane < layout->box_count; lane++) {
			size_t before = placed;
			for (struct diagram_box *box = layout->boxes; box < layout->boxes + layout->box_count; box++) {
				if (box->lane != lane || box->step / columns != band)
					continue;
				box->x = DIAGRAM_MARGIN +
				         (int)(box->step % columns) * (layout->box_width + DIAGRAM_COLUMN_GAP);
				box->y = layout->height;
				placed++;
			}
			if (placed > before)
				layout->height += DIAGRAM_BOX_HEIGHT + DIAGRAM_ROW_GAP;
		}
	}
}

void diagram_layout_init(struct diagram_layout *layout, const struct pipeline *pipeline, double width)
{
	*layout = (struct diagram_layout){ 0 };
	choose_boxes(layout, pipeline);
	unsigned steps = assign_steps(layout);
	for (unsigned step = 0; step < steps; step++)
		assign_lanes(layout, step);
	unsigned columns = fit_columns(layout, steps, width);
	append_unlinked(layout, steps, columns);
	place_boxes(layout, columns);
}

void diagram_layout_release(struct diagram_layout *layout)
{
	mem_free(layout->links.items);
}
