#include "analysis/tables/tables.h"

enum { ELEMENT, BUFFERS, BUSY_PERCENT, MEAN, ROLE, BUSY, WAITING, CLASS, END };

static const struct table_column columns[] = {
	[ELEMENT] = { "element", "element", .type = CELL_TEXT },
	[BUFFERS] = { "buffers", "buffers", CELL_NUMBER, .drop_rank = 1 },
	[BUSY_PERCENT] = { "busy_percent", "busy %", CELL_PERCENT, .decimals = 2, .sort_rank = 1 },
	[MEAN] = { "mean_ns", "mean", .type = CELL_NS },
	[ROLE] = { "role", "role", .type = CELL_TEXT },
	[BUSY] = { "busy_ns", "busy", CELL_NS, .drop_rank = 2 },
	[WAITING] = { "waiting_ns", "waiting", CELL_NS, .sort_rank = 2, .drop_rank = 3 },
	[CLASS] = { "class", "class", CELL_TEXT, .drop_rank = 4 },
	[END] = { 0 },
};

static const char *const roles[] = {
	[ELEMENT_UNTIMED] = "untimed",
	[ELEMENT_WORKS] = "work",
	[ELEMENT_HOLDS] = "holds",
	[ELEMENT_WAITS] = "waits",
};

static void add_rows(struct table *table, const struct table_source *source)
{
	const struct pipeline *pipeline = &source->model->pipeline;
	for (element_id id = 0; id < pipeline->elements.count; id++) {
		const struct element *element = &pipeline->elements.items[id];
		struct cell *row = table_add_row(table);
		row[ELEMENT] = cell_text(element->name);
		row[BUFFERS] = cell_u64(element->buffers);
		row[ROLE] = cell_text(slice_from(roles[element_role(pipeline, element)]));
		if (element->class_name.len)
			row[CLASS] = cell_text(element->class_name);
		if (element->buffers || pipeline_load(pipeline, id) > 0)
			row[BUSY_PERCENT] = cell_double(100 * pipeline_load(pipeline, id));
		if (!element->buffers)
			continue;
		row[MEAN] = cell_u64(element->time_ns / element->buffers);
		row[BUSY] = cell_u64(element_busy_ns(element));
		row[WAITING] = cell_u64(element->time_ns - element_busy_ns(element));
	}
}

const struct table_kind table_elements = { "elements", "Elements", "elements of a pipeline", columns,
	                                   .add_rows = add_rows };
