#include "render/table/cell-text.h"

#include "base/printable.h"
#include "model/profile.h"
#include "render/quantity.h"

static void add_grouped(struct buffer *text, struct weight number, unsigned decimals)
{
	char digits[NUMBER_TEXT_MAX];
	struct cell size = cell_weight(number);
	struct slice plain = { digits, cell_format(digits, &size, decimals) };
	const char *point = slice_find_byte(plain, '.');
	size_t whole_len = point ? (size_t)(point - digits) : plain.len;
	for (size_t i = 0; i < plain.len; i++) {
		if (i && i < whole_len && (whole_len - i) % 3 == 0)
			buffer_add_byte(text, ',');
		buffer_add_byte(text, digits[i]);
	}
}

static void add_duration(struct buffer *text, struct weight duration_ns)
{
	char digits[NUMBER_TEXT_MAX];
	if (duration_ns.whole < 10 && duration_ns.nanos) {
		buffer_printf(text, "%.2f ns", weight_to_double(duration_ns));
		return;
	}
	(void)weight_add(&duration_ns, (struct weight){ 0, WEIGHT_NANOS_PER_WHOLE / 2 });
	buffer_add(text, (struct slice){ digits, number_format_duration(digits, duration_ns.whole) });
}

static void add_bytes(struct buffer *text, struct weight bytes)
{
	static const char *const units[] = { "B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB" };
	double size = weight_to_double(bytes);
	size_t unit = 0;
	for (; size >= 1024; unit++)
		size /= 1024;
	buffer_printf(text, "%.*f %s", unit || bytes.nanos ? 1 : 0, size, units[unit]);
}

int cell_text_unit_column(const struct table *table)
{
	return table_find_column(table, slice_from("unit"));
}

static const char *unit_of(const struct table *table, const struct cell *row, enum cell_type type)
{
	if (type != CELL_AMOUNT)
		return type == CELL_NS ? METRIC_UNIT_NS : "";
	int column = cell_text_unit_column(table);
	return column < 0 ? table->unit : row[column].text.ptr;
}

static void add_figure(struct buffer *text, const struct table_column *column, const struct cell *cell,
                       const char *unit)
{
	bool is_zero = weight_is_zero(cell->number);
	if (cell->negative || (column->is_change && !is_zero))
		buffer_add_byte(text, cell->negative ? '-' : '+');
	if (is_zero && (column->type == CELL_NS || column->type == CELL_AMOUNT))
		buffer_add_byte(text, '0');
	else if (strcmp(unit, METRIC_UNIT_NS) == 0)
		add_duration(text, cell->number);
	else if (strcmp(unit, "bytes") == 0)
		add_bytes(text, cell->number);
	else if (quantity_knows(unit))
		quantity_add(text, weight_to_double(cell->number), unit);
	else
		add_grouped(text, cell->number, column->decimals);
	if (column->type == CELL_PERCENT)
		buffer_add_byte(text, '%');
}

static struct slice last_two_parts(struct slice path)
{
	struct slice folder = slice_take(path, path.len - slice_basename(path).len);
	slice_chop(&folder, "/");
	struct slice parent = slice_basename(folder);
	return parent.len ? slice_between(parent.ptr, slice_end(path)) : path;
}

void cell_text_add(struct buffer *text, const struct table *table, const struct cell *row, size_t index)
{
	const struct table_column *column = &table->columns[index];
	const struct cell *cell = &row[index];
	if (!cell->present)
		return;
	if (column->is_identifier) {
		char *digits = buffer_reserve(text, NUMBER_TEXT_MAX);
		text->len += cell_format(digits, cell, column->decimals);
	} else if (column->type != CELL_TEXT) {
		add_figure(text, column, cell, unit_of(table, row, column->type));
	} else if (column->is_path) {
		printable_add_cell(text, last_two_parts(cell->text));
	} else if ((int)index != cell_text_unit_column(table) || !quantity_knows(cell->text.ptr)) {
		printable_add_cell(text, cell->text);
	}
}
