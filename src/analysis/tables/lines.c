#include <stdlib.h>

#include "analysis/lines.h"
#include "analysis/tables/tables.h"

#define TELLING_PERCENT 10

enum { FUNCTION, PATH, LINE, SELF, TOTAL, SELF_PERCENT, TOTAL_PERCENT, SOURCE, END };

static const struct table_column columns[] = {
	[FUNCTION] = { "function", "function", .type = CELL_TEXT },
	[PATH] = { "file", "file", CELL_TEXT, .is_path = true },
	[LINE] = { "line", "line", CELL_NUMBER, .is_identifier = true, .follows_names = true },
	[SELF] = { "self", "self", CELL_AMOUNT, .sort_rank = 1, .drop_rank = 1 },
	[TOTAL] = { "total", "total", CELL_AMOUNT, .sort_rank = 2, .drop_rank = 3 },
	[SELF_PERCENT] = { "self_percent", "self%", CELL_PERCENT, .decimals = 2 },
	[TOTAL_PERCENT] = { "total_percent", "total%", CELL_PERCENT, .decimals = 2, .drop_rank = 2 },
	[SOURCE] = { "source", "source", CELL_TEXT, .is_on_request = true },
	[END] = { 0 },
};

static int compare_lines(const void *left, const void *right)
{
	return COMPARE(((const struct line_weights *)left)->line, ((const struct line_weights *)right)->line);
}

/* A function's own weight that has no line gets a row too, so that the column adds up. */
static void add_rows(struct table *table, const struct table_source *source)
{
	const struct profile *profile = source->model->profile;
	if (!profile->frames->has_lines)
		return;
	line_list lines = lines_weigh(profile);
	if (lines.count)
		qsort(lines.items, lines.count, sizeof(*lines.items), compare_lines);
	struct weight whole = profile_total(profile, METRIC_SHOWN);
	double percent_with_lines = 0;
	for (size_t i = 0; i < lines.count; i++) {
		struct line_weights line = lines.items[i];
		if (weight_is_zero(line.line ? line.weights.total : line.weights.self))
			continue;
		struct cell *row = table_add_row(table);
		row[FUNCTION] = cell_text(profile_frame_name(profile, line.function));
		if (line.file)
			row[PATH] = cell_text(frames_file(profile->frames, line.file));
		if (line.line)
			row[LINE] = cell_u64(line.line);
		row[SELF] = cell_weight(line.weights.self);
		row[TOTAL] = cell_weight(line.weights.total);
		row[SELF_PERCENT] = cell_double(weight_percent(line.weights.self, whole));
		row[TOTAL_PERCENT] = cell_double(weight_percent(line.weights.total, whole));
		if (line.line)
			percent_with_lines += weight_to_double(row[SELF_PERCENT].number);
	}
	table->says_little = percent_with_lines < TELLING_PERCENT;
	mem_free(lines.items);
	if (profile->traits.estimated)
		table->note = TABLE_NOTE_ESTIMATED;
}

const struct table_kind table_lines = { "lines",  "Source lines",        "source lines",     columns,
	                                add_rows, .is_incidental = true, .needs_lines = true };
