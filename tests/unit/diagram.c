#include "render/plot/diagram.h"

#include <stdio.h>
#include <stdlib.h>

#include "render/plot/diagram-layout.h"
#include "unit.h"

static void add_elements(struct pipeline *pipeline, unsigned count)
{
	for (unsigned i = 0; i < count; i++) {
		char name[16];
		pipeline_element(pipeline, (struct slice){ name, (size_t)snprintf(name, sizeof(name), "e%u", i) });
	}
}

static bool is_tidy(const struct diagram_layout *layout, int width)
{
	for (const struct diagram_box *a = layout->boxes; a < layout->boxes + layout->box_count; a++) {
		if (a->x < DIAGRAM_MARGIN || a->x + layout->box_width > width - DIAGRAM_MARGIN || a->y < 0 ||
		    a->y + DIAGRAM_BOX_HEIGHT > layout->height)
			return false;
		for (const struct diagram_box *b = layout->boxes; b < a; b++)
			if (abs(a->x - b->x) < layout->box_width + DIAGRAM_COLUMN_GAP &&
			    abs(a->y - b->y) < DIAGRAM_BOX_HEIGHT + DIAGRAM_ROW_GAP)
				return false;
	}
	return true;
}

UNIT_TEST(diagram, any_graph_fits_without_overlaps)
{
	uint64_t seed = 1;
	for (int round = 0; round < 200; round++) {
		CLEANUP(pipeline_release) struct pipeline pipeline = { 0 };
		unsigned count = 1 + (unsigned)(unit_random(&seed) % (round % 20 ? 30 : 400));
		add_elements(&pipeline, count);
		for (uint64_t links = unit_random(&seed) % count * 2; links > 0; links--) {
			element_id from = (element_id)(unit_random(&seed) % count);
			pipeline_link(&pipeline, from, (element_id)(unit_random(&seed) % count));
		}
		int width = 100 + (int)(unit_random(&seed) % 1900);
		CLEANUP(diagram_layout_release) struct diagram_layout layout;
		diagram_layout_init(&layout, &pipeline, width);
		UNIT_CHECK(layout.box_count == (count < DIAGRAM_BOXES_MAX ? count : DIAGRAM_BOXES_MAX), "round %d",
		           round);
		UNIT_CHECK(is_tidy(&layout, width), "round %d", round);
	}
}

UNIT_TEST(diagram, tees_branch_and_muxers_join)
{
	static const struct link links[] = { { 5, 4 }, { 4, 1 }, { 4, 2 }, { 2, 3 }, { 1, 0 }, { 3, 0 } };
	static const unsigned steps[] = { 4, 2, 2, 3, 1, 0 };
	static const unsigned lanes[] = { 0, 0, 1, 1, 0, 0 };
	CLEANUP(pipeline_release) struct pipeline pipeline = { 0 };
	add_elements(&pipeline, ARRAY_LEN(steps));
	for (size_t i = 0; i < ARRAY_LEN(links); i++)
		pipeline_link(&pipeline, links[i].from, links[i].to);
	CLEANUP(diagram_layout_release) struct diagram_layout layout;
	diagram_layout_init(&layout, &pipeline, 1200);
	for (size_t i = 0; i < ARRAY_LEN(steps); i++)
		UNIT_CHECK(layout.boxes[i].step == steps[i] && layout.boxes[i].lane == lanes[i], "element %zu", i);
}

UNIT_TEST(diagram, a_huge_pipeline_keeps_its_slowest_element)
{
	CLEANUP(pipeline_release) struct pipeline pipeline = { 0 };
	add_elements(&pipeline, 999);
	element_id slowest = pipeline_element(&pipeline, slice_from("<slow>"));
	pipeline.elements.items[slowest].buffers = 2;
	pipeline.elements.items[slowest].time_ns = pipeline.elements.items[slowest].own_ns = 25000000;
	pipeline.run_ns = 50000000;

	CLEANUP(buffer_release) struct buffer svg = { 0 };
	CLEANUP(output_freep) struct output *out = output_to_buffer(&svg);
	CLEANUP(xml_release) struct xml xml = { .out = out };
	plot_diagram_write(&xml, &pipeline, 0, 1200);
	output_flush(out);
	CU_ASSERT(slice_contains(buffer_slice(&svg),
	                         "<title>&lt;slow&gt;: 50% busy, 12.5 ms per buffer, the mean of 2</title>"));
	CU_ASSERT(slice_contains(buffer_slice(&svg), "The 200 slowest of 1000 elements are shown."));
}
