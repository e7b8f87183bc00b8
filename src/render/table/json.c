#include "render/json.h"
#include "render/table/writers.h"

#define JSON_VERSION 1

static void write_cell(struct json *json, const struct table_column *column, const struct cell *cell)
{
	char number[NUMBER_TEXT_MAX];
	json_key(json, column->name);
	if (!cell->present)
		yajl_gen_null(json->generator);
	else if (column->type == CELL_TEXT)
		json_text(json, cell->text);
	else
		yajl_gen_number(json->generator, number, cell_format(number, cell, column->decimals));
}

static void write_table(struct json *json, const struct table *table)
{
	struct cell room[TABLE_COLUMNS_MAX];
	json_key(json, table->name);
	yajl_gen_array_open(json->generator);
	for (size_t row = 0; row < table->rows.count; row++) {
		const struct cell *cells = table_row(table, row, room);
		yajl_gen_map_open(json->generator);
		for (size_t i = 0; i < table->column_count; i++)
			write_cell(json, &table->columns[i], &cells[i]);
		yajl_gen_map_close(json->generator);
	}
	yajl_gen_array_close(json->generator);
}

void table_write_json(struct output *out, const struct report *report)
{
	CLEANUP(json_release) struct json json;
	json_init(&json, out, true);

	yajl_gen_map_open(json.generator);
	json_key(&json, "version");
	yajl_gen_integer(json.generator, JSON_VERSION);
	json_key(&json, "unit");
	json_text(&json, slice_from(report->unit[0] ? report->unit : "samples"));
	if (report->summary.len) {
		json_key(&json, "summary");
		json_text(&json, report->summary);
	}
	for (size_t i = 0; i < report->tables.count; i++)
		write_table(&json, &report->tables.items[i]);
	yajl_gen_map_close(json.generator);
}
