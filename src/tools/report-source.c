#include "tools/report-source.h"

#include <stdlib.h>

#include "analysis/lines.h"
#include "base/clock.h"
#include "base/home.h"
#include "base/printable.h"
#include "io/file.h"

#define LISTINGS_MAX 5
#define FUNCTION_PERCENT_MIN 1
#define LINE_PERCENT_MIN 0.1
#define CONTEXT_LINES 2
#define TAB_WIDTH 4
#define SOURCE_SIZE_MAX ((off_t)64 << 20)

struct source_file {
	struct buffer text;
	VECTOR(struct slice) lines;
	bool is_reported;
};

struct sources {
	const struct model *model;
	struct diag *diag;
	struct strtab paths;
	VECTOR(struct source_file) files; /* parallel to `paths` */
	struct buffer scratch;
};

enum { SELF_PERCENT, TOTAL_PERCENT, LINE, SOURCE, END };

static const struct table_column listing_columns[] = {
	[SELF_PERCENT] = { "self_percent", "self%", CELL_PERCENT, .decimals = 1 },
	[TOTAL_PERCENT] = { "total_percent", "total%", CELL_PERCENT, .decimals = 1, .drop_rank = 1 },
	[LINE] = { "line", "line", CELL_NUMBER, .is_identifier = true },
	[SOURCE] = { "source", "source", .type = CELL_TEXT },
	[END] = { 0 },
};

static void sources_release(struct sources *sources)
{
	for (size_t i = 0; i < sources->files.count; i++) {
		buffer_release(&sources->files.items[i].text);
		mem_free(sources->files.items[i].lines.items);
	}
	mem_free(sources->files.items);
	strtab_release(&sources->paths);
	buffer_release(&sources->scratch);
}

/* Where the profile's path leads nowhere, as on another machine, ever shorter ends of it are tried from here. */
static const char *find_file(struct sources *sources, struct slice path, struct stat *status)
{
	sources->scratch.len = 0;
	home_expand(&sources->scratch, path);
	const char *rest = buffer_string(&sources->scratch);
	while (rest && (stat(rest, status) < 0 || !S_ISREG(status->st_mode) || status->st_size > SOURCE_SIZE_MAX)) {
		rest = strchr(rest, '/');
		rest = rest ? rest + 1 : NULL;
	}
	return rest;
}

static void load(struct sources *sources, struct source_file *file, struct slice path)
{
	struct stat status;
	const char *found = find_file(sources, path, &status);
	if (!found || regular_file_read(found, &file->text) != 0) {
		file->is_reported = true;
		diag_warn(sources->diag, "cannot read the source %s; run this in the folder that has it", path.ptr);
		return;
	}
	if (found != sources->scratch.data)
		diag_note(sources->diag, "taking ./%s for %s", found, path.ptr);
	if (sources->model->written_ns && clock_ns_of(status.st_mtim) > sources->model->written_ns)
		diag_warn(sources->diag, "%s is newer than the profile, so its lines may have moved", found);
	for (struct slice rest = buffer_slice(&file->text); rest.len;)
		VECTOR_PUSH(file->lines, slice_trim_right(slice_next_field(&rest, '\n')));
}

/* The file, if it has that line. It lasts until the next call. */
static const struct source_file *file_with(struct sources *sources, struct slice path, uint64_t line)
{
	uint32_t number = strtab_intern(&sources->paths, path);
	if (number == sources->files.count) {
		VECTOR_PUSH(sources->files, (struct source_file){ 0 });
		load(sources, &sources->files.items[number], strtab_get(&sources->paths, number));
	}
	struct source_file *file = &sources->files.items[number];
	if (line <= file->lines.count)
		return file;
	if (!file->is_reported)
		diag_warn(sources->diag, "%s is too short to be the source that was profiled",
		          strtab_get(&sources->paths, number).ptr);
	file->is_reported = true;
	return NULL;
}

static struct cell cell_of_line(struct sources *sources, struct table *table, struct slice line)
{
	struct buffer *text = &sources->scratch;
	text->len = 0;
	for (size_t i = 0; i < line.len; i++) {
		buffer_add_byte(text, (char)(line.ptr[i] == '\t' ? ' ' : line.ptr[i]));
		while (line.ptr[i] == '\t' && text->len % TAB_WIDTH)
			buffer_add_byte(text, ' ');
	}
	return cell_text(arena_copy(&table->texts, buffer_slice(text)));
}

void report_add_source_column(struct table *lines, const struct model *model, struct diag *diag)
{
	CLEANUP(sources_release) struct sources sources = { .model = model, .diag = diag };
	size_t source = lines->column_count++;
	int path = table_find_column(lines, slice_from("file")), line = table_find_column(lines, slice_from("line"));
	for (size_t i = 0; i < lines->rows.count; i++) {
		struct cell *row = lines->rows.items[i];
		const struct source_file *file =
			row[line].present ? file_with(&sources, row[path].text, row[line].number.whole) : NULL;
		if (file)
			row[source] = cell_of_line(&sources, lines, file->lines.items[row[line].number.whole - 1]);
	}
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

static bool add_listing(struct report *report, struct sources *sources, struct listing listing)
{
	const struct profile *profile = sources->model->profile;
	struct weight whole = profile_total(profile, METRIC_SHOWN);
	struct slice path = frames_file(profile->frames, listing.lines->file);
	const struct source_file *file = file_with(sources, path, listing.lines[listing.count - 1].line);
	if (!file)
		return false;
	struct table table = { .unit = "" };
	table.title = heading(&table, profile_frame_name(profile, listing.lines->function));
	table.name = heading(&table, path);
	table_set_columns(&table, listing_columns, false);
	size_t shown = 0; /* the last line that has a row */
	for (const struct line_weights *line = listing.lines; line < listing.lines + listing.count; line++) {
		size_t first = MAX_OF(shown + CONTEXT_LINES + 1, line->line) - CONTEXT_LINES;
		if (shown && first > shown + 1)
			table_add_row(&table)[SOURCE] = cell_text(slice_from("..."));
		for (; first <= MIN_OF(line->line + (size_t)CONTEXT_LINES, file->lines.count); shown = first++) {
			struct cell *row = table_add_row(&table);
			row[LINE] = cell_u64(first);
			row[SOURCE] = cell_of_line(sources, &table, file->lines.items[first - 1]);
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

	CLEANUP(sources_release) struct sources sources = { .model = model, .diag = diag };
	for (size_t i = 0, shown = 0;
	     i < count && shown < most && (!i || weight_percent(listings[i].self, whole) >= FUNCTION_PERCENT_MIN); i++)
		shown += add_listing(report, &sources, listings[i]);
	mem_free(lines.items);
}
