#include "base/printable.h"
#include "render/table/writers.h"

typedef void text_writer(struct output *out, struct slice text, struct buffer *scratch);

/* Some spreadsheets skip white space first, and some take the full-width signs too. */
static bool looks_like_formula(struct slice text)
{
	static const char *const signs[] = { "=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠" };
	while (slice_eat(&text, " "))
		continue;
	if (text.len && text.ptr[0] >= 'A' && text.ptr[0] <= 'z') /* as nearly every name does */
		return false;
	for (size_t i = 0; i < ARRAY_LEN(signs); i++)
		if (slice_starts_with(text, signs[i]))
			return true;
	return false;
}

/* A spreadsheet takes off leading quotes, though TSV has no quoting. Scripts read TSV too, and so the names of
 * Objective-C's methods are left as they are. */
static bool needs_guard_in_tsv(struct slice text)
{
	if (slice_starts_with(text, "-[") || slice_starts_with(text, "+["))
		return false;
	while (slice_eat(&text, " ") || slice_eat(&text, "\""))
		continue;
	return looks_like_formula(text);
}

static void write_tsv_text(struct output *out, struct slice text, struct buffer *scratch)
{
	printable_add_cell(scratch, text);
	if (needs_guard_in_tsv(buffer_slice(scratch)))
		output_byte(out, '\'');
	output_write(out, buffer_slice(scratch));
}

/* Always quoted, since a spreadsheet may be set to split at blanks or semicolons too. */
static void write_csv_text(struct output *out, struct slice text, struct buffer *scratch)
{
	printable_add(scratch, text, "\t\n\r");
	output_string(out, looks_like_formula(text) ? "\"'" : "\"");
	for (size_t i = 0; i < scratch->len; i++) {
		if (scratch->data[i] == '"')
			output_byte(out, '"');
		output_byte(out, scratch->data[i]);
	}
	output_byte(out, '"');
}

static void write_table(struct output *out, const struct table *table, const char *separator, text_writer *write_text)
{
	for (size_t i = 0; i < table->column_count; i++) {
		output_string(out, table->columns[i].name);
		output_string(out, i + 1 < table->column_count ? separator : "\n");
	}

	CLEANUP(buffer_release) struct buffer scratch = { 0 };
	struct cell room[TABLE_COLUMNS_MAX];
	for (size_t row = 0; row < table->rows.count; row++) {
		const struct cell *cells = table_row(table, row, room);
		for (size_t i = 0; i < table->column_count; i++) {
			const struct cell *cell = &cells[i];
			const struct table_column *column = &table->columns[i];
			char number[NUMBER_TEXT_MAX];
			scratch.len = 0;
			if (cell->present && column->type == CELL_TEXT)
				write_text(out, cell->text, &scratch);
			else if (cell->present)
				output_write(out,
				             (struct slice){ number, cell_format(number, cell, column->decimals) });
			output_string(out, i + 1 < table->column_count ? separator : "\n");
		}
	}
}

void table_write_tsv(struct output *out, const struct report *report)
{
	write_table(out, &report->tables.items[0], "\t", write_tsv_text);
}

void table_write_csv(struct output *out, const struct report *report)
{
	write_table(out, &report->tables.items[0], ",", write_csv_text);
}
