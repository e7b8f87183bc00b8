#include "tools/report-source.h"

#include <stdlib.h>

#include "analysis/lines.h"
#include "base/printable.h"
#include "render/source-files.h"

#define LISTINGS_MAX 5
#define FUNCTION_PERCENT_MIN 1
#define LINE_PERCENT_MIN 0.1

enum { SELF_PERCENT, TOTAL_PERCENT, LINE, SOURCE, END };

static const struct table_column listing_columns[] = {
	[SELF_PERCENT] = { "self_percent", "self%", CELL_PERCENT, .decimals = 1 },
	[TOTAL_PERCENT] = { "total_percent", "total%", CELL_PERCENT, .decimals = 1, .drop_rank = 1 },
	[LINE] = { "line", "line", CELL_NUMBER, .is_identifier = true },
	[SOURCE] = { "source", "source", .type = CELL_TEXT },
	[END] = { 0 },
};

static struct cell cell_of_line(struct source_files *sources, struct table *table, const struct source_file *file,
                                size_t line)
{
	return cell_text(arena_copy(&table->texts, source_files_line(sources, file, line)));
}

void report_add_source_column(struct table *lines, const struct model *model, struct diag *diag)
{
	CLEANUP(source_files_release) struct source_files sources = { model->profile->traits.written_ns, .diag = diag };
	size_t source = lines->column_count++;
	int path = table_find_column(lines, slice_from("file")), line = table_find_column(lines, slice_from("line"));
	for (size_t i = 0; i < lines->rows.count; i++) {
		struct cell *row = lines->rows.items[i];
		const struct source_file *file =
			row[line].present ? source_files_find(&sources, row[path].text, row[line].number.whole) : NULL;
		if (file)
			row[source] = cell_of_line(&sources, lines, file, row[line].number.whole);
	}
	source_files_report(&sources);
}

/* The lines that one function has in one file. */
struct listing {
	const struct line_weights *lines;
	size_t count;
	struct weight self;
};

static int compare_lines(const void *left, const void *right)
{
	const struct line_weights *a = left, *b = right;
	if (a->function != b->function)
		return COMPARE(a->function, b->function);
	return a->file != b->file ? COMPARE(a->file, b->file) : COMPARE(a->line, b->line);
}

static int compare_listings(const void *left, const void *right)
{
	const struct listing *a = left, *b = right;
	int order = weight_compare(b->self, a->self);
	return order ? order : COMPARE(a->lines, b->lines);
}

static const char *heading(struct table *table, struct slice text)
{
	CLEANUP(buffer_release) struct buffer printable = { 0 };
	printable_add_cell(&printable, text);
	return arena_copy(&table->texts, buffer_slice(&printable)).ptr;
}

static bool add_listing(struct report *report, const struct profile *profile, struct source_files *sources,
                        struct listing listing)
{
	struct weight whole = profile_total(profile, METRIC_SHOWN);
	struct slice path = frames_file(profile->frames, listing.lines->file);
	const struct source_file *file = source_files_find(sources, path, listing.lines[listing.count - 1].line);
	if (!file)
		return false;
	struct table table = { .unit = "" };
	table.title = heading(&table, profile_frame_name(profile, listing.lines->function));
	table.name = heading(&table, path);
	table_set_columns(&table, listing_columns, false);
	size_t shown = 0; /* the last line that has a row */
	for (const struct line_weights *line = listing.lines; line < listing.lines + listing.count; line++) {
		size_t first = MAX_OF(shown + SOURCE_CONTEXT_LINES + 1, line->line) - SOURCE_CONTEXT_LINES;
		if (shown && first > shown + 1)
			table_add_row(&table)[SOURCE] = cell_text(slice_from("..."));
		for (; first <= MIN_OF(line->line + (size_t)SOURCE_CONTEXT_LINES, file->lines.count); shown = first++) {
			struct cell *row = table_add_row(&table);
			row[LINE] = cell_u64(first);
			row[SOURCE] = cell_of_line(sources, &table, file, first);
		}
		struct cell *row = table.rows.items[table.rows.count - 1 - (shown - line->line)];
		row[SELF_PERCENT] = cell_double(weight_percent(line->weights.self, whole));
		row[TOTAL_PERCENT] = cell_double(weight_percent(line->weights.total, whole));
	}
	VECTOR_PUSH(report->tables, table);
	return true;
}

void report_add_listings(struct report *report, const struct model *model, struct diag *diag)
{
	size_t most = MIN_OF(report->tables.items[0].rows.count, (size_t)LISTINGS_MAX);
	struct weight whole = profile_total(model->profile, METRIC_SHOWN);
	line_list lines = lines_weigh(model->profile);
	size_t kept = 0;
	for (size_t i = 0; i < lines.count; i++)
		if (lines.items[i].line && weight_percent(lines.items[i].weights.total, whole) >= LINE_PERCENT_MIN)
			lines.items[kept++] = lines.items[i];
	if (kept)
		qsort(lines.items, kept, sizeof(*lines.items), compare_lines);

	CLEANUP(mem_freep) struct listing *listings = mem_alloc(kept + 1, sizeof(*listings));
	size_t count = 0;
	for (const struct line_weights *line = lines.items; kept && line < lines.items + kept; line++) {
		if (!count || line->function != line[-1].function || line->file != line[-1].file)
			listings[count++].lines = line;
		listings[count - 1].count++;
		listings[count - 1].self = weight_sum(listings[count - 1].self, line->weights.self);
	}
	qsort(listings, count, sizeof(*listings), compare_listings);

	CLEANUP(source_files_release) struct source_files sources = { model->profile->traits.written_ns, .diag = diag };
	for (size_t i = 0, shown = 0;
	     i < count && shown < most && (!i || weight_percent(listings[i].self, whole) >= FUNCTION_PERCENT_MIN); i++)
		shown += add_listing(report, model->profile, &sources, listings[i]);
	source_files_report(&sources);
	mem_free(lines.items);
}
