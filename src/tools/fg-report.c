#include <stdlib.h>
#include <strings.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "analysis/summary.h"
#include "analysis/tables.h"
#include "render/table-writers.h"
#include "tools/filter.h"

#define TEXT_ROWS 30
#define WIDTH_DEFAULT 80
#define WIDTH_MAX 10000

struct report_format {
	const char *name;
	table_writer *write;
	size_t default_rows;
	bool holds_one_table;
};

static const struct report_format report_formats[] = {
	{ "text", table_write_text, TEXT_ROWS, false },
	{ "tsv", table_write_tsv, SIZE_MAX, true },
	{ "csv", table_write_csv, SIZE_MAX, true },
	{ "json", table_write_json, SIZE_MAX, false },
	{ 0 },
};

struct sort_order {
	struct slice column; /* empty: each table's own order */
	enum sort_direction direction;
};

struct report_opts {
	const char *table_name;
	const struct table_kind *table; /* NULL: those that the input has */
	const struct report_format *format;
	size_t top; /* 0: the format's default */
	struct sort_order sort;
};

static const struct filter_description description = {
	.tool = "fg-report",
	.usage = "[OPTION]... [FILE]...",
	.text = "Print the tables of a profile or trace of any format: time by function, by\n"
		"caller and callee, and the statistics of timed spans and of counters.\n"
		"\n"
		"  fg-report --table flat --sort total --top 10 perf.data\n"
		"  fg-report -o functions.csv app.folded\n",
};

static const struct report_format *find_format(const char *name)
{
	for (const struct report_format *format = report_formats; format->name; format++)
		if (strcasecmp(format->name, name) == 0)
			return format;
	return NULL;
}

static const char *parse_format(void *field, const char *value)
{
	const struct report_format *format = find_format(value);
	*(const struct report_format **)field = format;
	return format ? NULL : "text, tsv, csv or json (--from names the input's format)";
}

static const char *parse_top(void *field, const char *value)
{
	uint64_t count = 0;
	if (strcmp(value, "all") != 0 && !slice_to_u64(slice_from(value), &count))
		return "a number of rows, or 'all'";
	*(size_t *)field = count && count < SIZE_MAX ? (size_t)count : SIZE_MAX;
	return NULL;
}

static const char *parse_sort(void *field, const char *value)
{
	struct sort_order order = { slice_from(value), SORT_NATURAL };
	if (slice_chop(&order.column, ":asc"))
		order.direction = SORT_RISING;
	else if (slice_chop(&order.column, ":desc"))
		order.direction = SORT_FALLING;
	*(struct sort_order *)field = order;
	return order.column.len ? NULL : "the name of a column";
}

static const struct cli_option options[] = {
	{ CLI_OPTION("table", "NAME", cli_string, struct report_opts, table_name),
	  .help = "print only this table: flat, graph, spans, counters or batches" },
	{ CLI_OPTION("format", "FORMAT", parse_format, struct report_opts, format),
	  .help = "text, tsv, csv or json; the extension of -o FILE chooses too" },
	{ CLI_OPTION("top", "N", parse_top, struct report_opts, top),
	  .help = "print the first N rows, or 'all' (30 as text, otherwise all)" },
	{ CLI_OPTION("sort", "COLUMN", parse_sort, struct report_opts, sort),
	  .help = "sort by this column, largest first; COLUMN:asc and COLUMN:desc set the direction" },
	{ 0 },
};

static int choose_table(struct report_opts *opts, struct diag *diag)
{
	opts->table = opts->table_name ? table_kind_find(opts->table_name) : NULL;
	if (opts->table || !opts->table_name)
		return 0;
	CLEANUP(buffer_release) struct buffer names = { 0 };
	for (size_t i = 0; i < table_kind_count; i++)
		buffer_printf(&names, "%s%s", i ? ", " : "", table_kinds[i]->name);
	return diag_error(diag, "--table: expected one of %s, found '%s'", buffer_string(&names), opts->table_name);
}

static int check_sort(const struct report_opts *opts, struct diag *diag)
{
	struct slice wanted = opts->sort.column;
	if (!wanted.len)
		return 0;
	CLEANUP(buffer_release) struct buffer names = { 0 };
	for (size_t i = 0; i < table_kind_count; i++) {
		if (opts->table && opts->table != table_kinds[i])
			continue;
		struct table table = { 0 };
		table_set_columns(&table, table_kinds[i]->columns, true);
		if (table_find_column(&table, wanted) >= 0)
			return 0;
		buffer_printf(&names, "; %s has", table_kinds[i]->name);
		for (size_t column = 0; column < table.column_count; column++)
			buffer_printf(&names, "%s %s", column ? "," : "", table.columns[column].name);
	}
	return diag_error(diag, "--sort: there is no column '%.*s'%s", (int)wanted.len, wanted.ptr,
	                  buffer_string(&names));
}

static const struct report_format *format_of_path(const char *path)
{
	const char *extension = path ? strrchr(path, '.') : NULL;
	const struct report_format *format = extension ? find_format(extension + 1) : NULL;
	return format ? format : &report_formats[0];
}

static void report_release(struct report *report)
{
	for (size_t i = 0; i < report->tables.count; i++)
		table_release(&report->tables.items[i]);
	mem_free(report->tables.items);
}

static void describe_terminal(struct report *report, const char *output_path)
{
	if ((output_path && strcmp(output_path, "-") != 0) || !isatty(STDOUT_FILENO))
		return;
	const char *columns = getenv("COLUMNS"), *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
	struct winsize window;
	uint64_t width = 0;
	if (!columns || !slice_to_u64(slice_from(columns), &width) || !width || width > WIDTH_MAX)
		width = ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : WIDTH_DEFAULT;
	report->width = (size_t)width;
	report->colour = !(no_colour && no_colour[0]) && !(terminal && strcmp(terminal, "dumb") == 0);
}

static void add_tables_with_rows(struct report *report, const struct table_source *source, size_t most)
{
	for (size_t i = 0; i < table_kind_count && report->tables.count < most; i++) {
		struct table table = table_build(table_kinds[i], source);
		if (table.rows.count)
			VECTOR_PUSH(report->tables, table);
		else
			table_release(&table);
	}
}

/* There is then at least one, though it may be empty. */
static void add_tables(struct report *report, struct filter *filter, const struct report_opts *opts,
                       struct model *model)
{
	struct table_source source = { model, &filter->stacks };
	if (!opts->table)
		add_tables_with_rows(report, &source, opts->format->holds_one_table ? 1 : table_kind_count);
	if (report->tables.count)
		return;

	const struct table_kind *kind = opts->table ? opts->table : table_kinds[0];
	struct table table = table_build(kind, &source);
	VECTOR_PUSH(report->tables, table);
	if (table.rows.count)
		return;
	if (profile_is_empty(model->profile) &&
	    (model->trace.series.count + model->trace.counters.count == 0 || kind == &table_flat))
		diag_warn(&filter->diag, "%s %s", filter->input_name, filter->why_empty);
	else
		diag_warn(&filter->diag, "%s has no %s, so the %s table is empty", filter->input_name, kind->needs,
		          kind->name);
}

static void order_tables(struct report *report, const struct report_opts *opts, struct diag *diag)
{
	struct slice wanted = opts->sort.column;
	bool found = false;
	for (size_t i = 0; i < report->tables.count; i++) {
		struct table *table = &report->tables.items[i];
		int column = table_find_column(table, wanted);
		found |= column >= 0;
		table_sort(table, column, opts->sort.direction);
		table_keep_top(table, opts->top ? opts->top : opts->format->default_rows);
	}
	if (wanted.len && !found)
		diag_warn(diag, "--sort has no effect: no table printed has the column '%.*s'", (int)wanted.len,
		          wanted.ptr);
}

static int print_report(struct filter *filter, const struct report_opts *opts)
{
	CLEANUP(model_release) struct model model = { 0 };
	filter->sink.keeps_trace = true;
	if (filter_load_model(filter, filter->cli.operands.items, filter->cli.operands.count, &model) < 0)
		return -1;

	CLEANUP(report_release) struct report report = { .unit = model.profile->traits.unit };
	CLEANUP(buffer_release) struct buffer summary = { 0 };
	if (!opts->table)
		summary_describe(&summary, &model);
	report.summary = buffer_slice(&summary);
	add_tables(&report, filter, opts, &model);
	order_tables(&report, opts, &filter->diag);
	describe_terminal(&report, filter->output_path);

	CLEANUP(output_freep) struct output *out = output_open(filter->output_path, &filter->diag);
	if (!out)
		return -1;
	opts->format->write(out, &report);
	return output_commit(out);
}

int main(int argc, char **argv)
{
	struct report_opts opts = { 0 };
	CLEANUP(filter_release) struct filter filter;
	filter_init(&filter, &description);
	VECTOR_PUSH(filter.cli.groups, (struct cli_group){ "Tables", options, &opts, false });

	int status;
	if (!filter_parse(&filter, argc, argv, &status))
		return status;
	if (choose_table(&opts, &filter.diag) < 0 || check_sort(&opts, &filter.diag) < 0)
		return STATUS_BAD_USAGE;
	if (!opts.format)
		opts.format = format_of_path(filter.output_path);
	return print_report(&filter, &opts) < 0 ? STATUS_FAILED : STATUS_DONE;
}
