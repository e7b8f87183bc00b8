#include <yajl/yajl_gen.h>

#include "base/utf8.h"
#include "render/table-writers.h"

#define JSON_VERSION 1

struct json {
	yajl_gen generator;
	struct buffer scratch;
};

static void *allocate(void *context, size_t size)
{
	(void)context;
	return mem_alloc(size, 1);
}

static void *resize(void *context, void *block, size_t size)
{
	(void)context;
	return mem_resize(block, size, 1);
}

static void release(void *context, void *block)
{
	(void)context;
	mem_free(block);
}

static void print(void *out, const char *bytes, size_t len)
{
	output_write(out, (struct slice){ bytes, len });
}

/* yajl either copies invalid UTF-8 or refuses the string, and its check lets overlong forms and surrogates by. */
static void write_text(struct json *json, struct slice text)
{
	json->scratch.len = 0;
	while (text.len) {
		const char *start = text.ptr;
		bool valid = utf8_next(&text) != UTF8_INVALID;
		buffer_add(&json->scratch, valid ? slice_between(start, text.ptr) : slice_from(UTF8_REPLACEMENT));
	}
	struct slice valid = buffer_slice(&json->scratch);
	yajl_gen_string(json->generator, (const unsigned char *)valid.ptr, valid.len);
}

static void write_key(struct json *json, const char *key)
{
	yajl_gen_string(json->generator, (const unsigned char *)key, strlen(key));
}

static void write_cell(struct json *json, const struct table_column *column, const struct cell *cell)
{
	char number[NUMBER_TEXT_MAX];
	write_key(json, column->name);
	if (!cell->present)
		yajl_gen_null(json->generator);
	else if (column->type == CELL_TEXT)
		write_text(json, cell->text);
	else
		yajl_gen_number(json->generator, number, cell_format(number, cell, column->decimals));
}

static void write_table(struct json *json, const struct table *table)
{
	write_key(json, table->name);
	yajl_gen_array_open(json->generator);
	for (size_t row = 0; row < table->rows.count; row++) {
		yajl_gen_map_open(json->generator);
		for (size_t i = 0; i < table->column_count; i++)
			write_cell(json, &table->columns[i], &table->rows.items[row][i]);
		yajl_gen_map_close(json->generator);
	}
	yajl_gen_array_close(json->generator);
}

void table_write_json(struct output *out, const struct report *report)
{
	struct json json = { .generator = yajl_gen_alloc(&(yajl_alloc_funcs){ allocate, resize, release, NULL }) };
	yajl_gen_config(json.generator, yajl_gen_print_callback, print, out);
	yajl_gen_config(json.generator, yajl_gen_beautify, 1);
	yajl_gen_config(json.generator, yajl_gen_indent_string, "  ");

	yajl_gen_map_open(json.generator);
	write_key(&json, "version");
	yajl_gen_integer(json.generator, JSON_VERSION);
	write_key(&json, "unit");
	write_text(&json, slice_from(report->unit[0] ? report->unit : "samples"));
	for (size_t i = 0; i < report->tables.count; i++)
		write_table(&json, &report->tables.items[i]);
	yajl_gen_map_close(json.generator);

	yajl_gen_free(json.generator);
	buffer_release(&json.scratch);
}
