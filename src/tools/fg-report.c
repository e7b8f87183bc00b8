#include "tools/report-output.h"

static const enum output_format offered[] = { OUTPUT_TEXT, OUTPUT_TSV, OUTPUT_CSV, OUTPUT_JSON, OUTPUT_NONE };

static const struct filter_description description = {
	.tool = "fg-report",
	.formats = offered,
	.usage = "[OPTION]... [FILE]...",
	.text = "Print the tables of a profile or trace of any format: time by function, line\n"
		"and thread, the call tree, and the statistics of timed spans and of counters.\n"
		"\n"
		"  fg-report --table flat --sort total --top 10 perf.data\n"
		"  fg-report --table lines --source flamegraph.svg\n"
		"  fg-report -o functions.csv app.folded\n",
};

static const char *parse_format(void *field, const char *value)
{
	enum output_format *format = field;
	*format = output_format_named(offered, value);
	return *format ? NULL : "text, tsv, csv or json (--from names the input's format)";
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
	struct table_order *order = field;
	order->column = slice_from(value);
	order->direction = SORT_NATURAL;
	if (slice_chop(&order->column, ":asc"))
		order->direction = SORT_RISING;
	else if (slice_chop(&order->column, ":desc"))
		order->direction = SORT_FALLING;
	return order->column.len ? NULL : "the name of a column";
}

static void list_formats(struct buffer *names)
{
	output_format_list(offered, names);
}

static void list_tables(struct buffer *names)
{
	for (size_t i = 0; i < table_kind_count; i++)
		cli_add_choice(names, table_kinds[i]->name);
}

/* Each once, though several tables have it. */
static void list_columns(struct buffer *names)
{
	CLEANUP(strtab_release) struct strtab seen = { 0 };
	for (size_t i = 0; i < table_kind_count; i++) {
		for (const struct table_column *column = table_kinds[i]->columns; column->name; column++) {
			size_t count = seen.count;
			strtab_intern(&seen, slice_from(column->name));
			if (seen.count > count)
				cli_add_choice(names, column->name);
		}
	}
}

static const struct cli_option options[] = {
	{ CLI_OPTION("table", "NAME", cli_string, struct report_opts, table_name), .choices = list_tables,
	  .help = "print only this table: flat, lines, threads, graph, tree, spans, counters, batches, elements or "
	          "frames" },
	{ CLI_OPTION("source", NULL, cli_flag, struct report_opts, shows_source),
	  .help = "for lines: show the source of the hot functions" },
	{ CLI_OPTION("reverse", NULL, cli_flag, struct report_opts, shows_callers),
	  .help = "for tree: show each function's callers" },
	{ CLI_OPTION("format", "FORMAT", parse_format, struct report_opts, format), .choices = list_formats,
	  .help = "text, tsv, csv or json; the extension of -o FILE chooses too" },
	{ CLI_OPTION("top", "N", parse_top, struct report_opts, order.top),
	  .help = "print the first N rows, or 'all' (30 as text, otherwise all)" },
	{ CLI_OPTION("sort", "COLUMN", parse_sort, struct report_opts, order), .choices = list_columns,
	  .help = "sort by this column, largest first; COLUMN:asc and COLUMN:desc set the direction" },
	{ 0 },
};

static int choose_table(struct report_opts *opts, struct diag *diag)
{
	if (!opts->table_name)
		opts->table_name = opts->shows_source ? table_lines.name : opts->shows_callers ? table_tree.name : NULL;
	opts->table = opts->table_name ? table_kind_find(opts->table_name) : NULL;
	if (opts->table && opts->shows_source && opts->table != &table_lines)
		return diag_error(diag, "--source goes only with --table lines");
	if (opts->table && opts->shows_callers && opts->table != &table_tree)
		return diag_error(diag, "--reverse goes only with --table tree");
	if (opts->table || !opts->table_name)
		return 0;
	CLEANUP(buffer_release) struct buffer names = { 0 };
	list_tables(&names);
	return diag_error(diag, "--table: expected one of %s, found '%s'", buffer_string(&names), opts->table_name);
}

static int check_sort(const struct report_opts *opts, struct diag *diag)
{
	struct slice wanted = opts->order.column;
	if (!wanted.len)
		return 0;
	if (opts->table && opts->table->is_ordered)
		return diag_error(diag, "--sort: the %s table has an order of its own", opts->table->name);
	CLEANUP(buffer_release) struct buffer names = { 0 };
	for (size_t i = 0; i < table_kind_count; i++) {
		if (opts->table ? opts->table != table_kinds[i] : table_kinds[i]->is_on_request)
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

int main(int argc, char **argv)
{
	struct report_opts opts = { 0 };
	CLEANUP(filter_release) struct filter filter;
	filter_init(&filter, &description, argc, argv);
	VECTOR_PUSH(filter.cli.groups, (struct cli_group){ "Tables", options, &opts, false });

	int status;
	if (!filter_parse(&filter, &opts.format, &status))
		return status;
	if (choose_table(&opts, &filter.diag) < 0 || check_sort(&opts, &filter.diag) < 0)
		return STATUS_BAD_USAGE;
	return report_print(&filter, &opts) < 0 ? STATUS_FAILED : STATUS_DONE;
}
