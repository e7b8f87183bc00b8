#include "base/printable.h"
#include "model/profile.h"
#include "render/table/cell-text.h"
#include "render/table/writers.h"

#define GAP 2
#define NAME_WIDTH_WANTED 20 /* below this, columns of figures give way */
#define NAME_WIDTH_MIN 4
#define PADDED_WIDTH_MAX 120 /* with no terminal, a longer name pushes its neighbour aside */
#define HOT_PERCENT 20
#define WARM_PERCENT 5

#define BOLD "\033[1m"
#define DIM "\033[2m"
#define RED "\033[31m"
#define YELLOW "\033[33m"
#define BLUE "\033[34m"
#define PLAIN "\033[0m"

struct shown_column {
	const struct table_column *column;
	size_t index, width;
};

struct page {
	struct output *out;
	const struct report *report;
	const struct table *table;
	struct shown_column columns[TABLE_COLUMNS_MAX]; /* figures first, so that long names do not part them */
	size_t column_count;
	struct buffer dropped; /* the headings that did not fit */
	struct buffer text;
	struct cell room[TABLE_COLUMNS_MAX];
};

static void page_release(struct page *page)
{
	buffer_release(&page->dropped);
	buffer_release(&page->text);
}

/* The result lasts until the next call. */
static struct slice cell_to_text(struct page *page, const struct cell *row, size_t column)
{
	page->text.len = 0;
	cell_text_add(&page->text, page->table, row, column);
	return buffer_slice(&page->text);
}

static void add_columns(struct page *page, bool of_text)
{
	const struct table *table = page->table;
	for (size_t i = 0; i < table->column_count; i++) {
		const struct table_column *column = &table->columns[i];
		if ((column->type == CELL_TEXT || column->follows_names) != of_text)
			continue;
		size_t width = 0;
		for (size_t row = 0; row < table->rows.count; row++) {
			size_t own = printable_width(cell_to_text(page, table_row(table, row, page->room), i));
			width = MAX_OF(width, own);
		}
		if (!width)
			continue;
		width = MAX_OF(width, printable_width(slice_from(column->heading)));
		if (!page->report->width)
			width = MIN_OF(width, (size_t)PADDED_WIDTH_MAX);
		page->columns[page->column_count++] = (struct shown_column){ column, i, width };
	}
}

static size_t width_of_column(const struct shown_column *shown, size_t name_width)
{
	return shown->column->type == CELL_TEXT ? MIN_OF(shown->width, name_width) : shown->width;
}

static bool fits(const struct page *page, size_t name_width)
{
	size_t width = 0;
	for (size_t i = 0; i < page->column_count; i++)
		width += (i ? GAP : 0) + width_of_column(&page->columns[i], name_width);
	return width <= page->report->width;
}

static bool drop_column(struct page *page)
{
	struct shown_column *least = page->columns, *end = page->columns + page->column_count;
	for (struct shown_column *shown = page->columns; shown < end; shown++)
		if (shown->column->drop_rank > least->column->drop_rank)
			least = shown;
	if (!least->column->drop_rank)
		return false;
	buffer_printf(&page->dropped, "%s%s", page->dropped.len ? ", " : "", least->column->heading);
	memmove(least, least + 1, (size_t)(end - least - 1) * sizeof(*least));
	page->column_count--;
	return true;
}

static void fit_terminal(struct page *page)
{
	while (!fits(page, NAME_WIDTH_WANTED) && drop_column(page))
		continue;
	size_t name_width = page->report->width;
	while (name_width > NAME_WIDTH_MIN && !fits(page, name_width))
		name_width--;
	for (size_t i = 0; i < page->column_count; i++)
		page->columns[i].width = width_of_column(&page->columns[i], name_width);
}

static void write_styled(const struct page *page, struct slice text, const char *style)
{
	bool styled = style && page->report->colour;
	output_string(page->out, styled ? style : "");
	output_write(page->out, text);
	output_string(page->out, styled ? PLAIN : "");
}

/* Blanks are owed until something follows them, so that no line ends in any. */
static void write_field(struct page *page, const struct shown_column *shown, struct slice text, const char *style,
                        size_t *blanks)
{
	struct slice tail = slice_from("");
	bool shortened = page->report->width && printable_width(text) > shown->width;
	if (shortened) { /* in the middle: namespaces and templates make many names start alike */
		tail = printable_tail(text, (shown->width - 1) / 3);
		text = printable_head(text, shown->width - 1 - printable_width(tail));
	}
	size_t width = printable_width(text) + shortened + printable_width(tail);
	size_t padding = shown->width - MIN_OF(width, shown->width);
	bool is_left = shown->column->type == CELL_TEXT;

	*blanks += is_left ? 0 : padding;
	if (width) {
		for (; *blanks; --*blanks)
			output_byte(page->out, ' ');
		write_styled(page, text, style);
	}
	if (shortened) {
		write_styled(page, slice_from("…"), style);
		write_styled(page, tail, style);
	}
	*blanks += (is_left ? padding : 0) + GAP;
}

static const char *style_of(const struct table_column *column, const struct cell *cell)
{
	if (column->type == CELL_TEXT)
		return NULL;
	if (weight_is_zero(cell->number))
		return DIM;
	if (column->is_change)
		return cell->negative ? BLUE : RED;
	if (column->type != CELL_PERCENT || cell->number.whole < WARM_PERCENT)
		return NULL;
	return cell->number.whole < HOT_PERCENT ? YELLOW : RED;
}

/* NULL: the headings. */
static void write_row(struct page *page, const struct cell *row)
{
	size_t blanks = 0;
	for (size_t i = 0; i < page->column_count; i++) {
		const struct shown_column *shown = &page->columns[i];
		if (row)
			write_field(page, shown, cell_to_text(page, row, shown->index),
			            style_of(shown->column, &row[shown->index]), &blanks);
		else
			write_field(page, shown, slice_from(shown->column->heading), BOLD, &blanks);
	}
	output_byte(page->out, '\n');
}

/* As many words as fit, or else part of one. A `width` of 0 is no limit. */
static struct slice first_line(struct slice text, size_t width)
{
	struct slice line = width ? printable_head(text, width) : text;
	if (line.len == text.len)
		return text;
	struct slice longer = printable_head(text, width + 1);
	const char *blank = slice_find_last_byte(longer, ' ');
	if (blank)
		return slice_between(text.ptr, blank);
	return line.len ? line : longer;
}

/* Write `page->text`, broken to fit the terminal. */
static void write_paragraph(struct page *page, const char *style)
{
	for (struct slice rest = buffer_slice(&page->text); rest.len;) {
		struct slice line = first_line(rest, page->report->width);
		write_styled(page, line, style);
		output_byte(page->out, '\n');
		rest = slice_trim_left(slice_skip(rest, line.len));
	}
}

static void write_title(struct page *page)
{
	const struct table *table = page->table;
	bool has_amounts = false;
	for (size_t i = 0; i < table->column_count; i++)
		has_amounts |= table->columns[i].type == CELL_AMOUNT;

	page->text.len = 0;
	buffer_printf(&page->text, "%s (%s)", table->title, table->name);
	if (has_amounts && cell_text_unit_column(table) < 0 && strcmp(table->unit, METRIC_UNIT_NS) != 0) {
		buffer_add_string(&page->text, ", in ");
		printable_add_cell(&page->text, slice_from(table->unit[0] ? table->unit : "samples"));
	}
	write_paragraph(page, BOLD);
}

static void write_notes(struct page *page)
{
	size_t left_out = page->table->rows_left_out;
	page->text.len = 0;
	if (left_out) {
		char *digits = buffer_reserve(&page->text, NUMBER_TEXT_MAX);
		page->text.len += number_format_grouped(digits, left_out);
		buffer_printf(&page->text, " more row%s; --top all shows all. ", left_out == 1 ? "" : "s");
	}
	if (page->dropped.len)
		buffer_printf(&page->text, "No room for %s. ", buffer_string(&page->dropped));
	if (page->table->note)
		buffer_add_string(&page->text, page->table->note);
	page->text.len = slice_trim_right(buffer_slice(&page->text)).len;
	write_paragraph(page, DIM);
}

static void write_summary(struct output *out, const struct report *report)
{
	CLEANUP(page_release) struct page page = { .out = out, .report = report };
	for (struct slice rest = report->summary; rest.len;) {
		page.text.len = 0;
		printable_add_cell(&page.text, slice_next_field(&rest, '\n'));
		write_paragraph(&page, NULL);
	}
}

void table_write_text(struct output *out, const struct report *report)
{
	if (report->colour)
		output_allow_styles(out);
	write_summary(out, report);
	const char *separator = report->summary.len ? "\n" : "";
	for (size_t i = 0; i < report->tables.count; i++) {
		const struct table *table = &report->tables.items[i];
		CLEANUP(page_release) struct page page = { .out = out, .report = report, .table = table };
		add_columns(&page, false);
		add_columns(&page, true);
		if (!page.column_count)
			continue;
		if (report->width)
			fit_terminal(&page);

		output_string(out, separator);
		separator = "\n";
		write_title(&page);
		write_row(&page, NULL);
		for (size_t row = 0; row < table->rows.count; row++)
			write_row(&page, table_row(table, row, page.room));
		write_notes(&page);
	}
}
