#include "tools/report-output.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "analysis/pipeline/summary.h"
#include "model/projection.h"
#include "render/table/writers.h"
#include "tools/report-source.h"

#define WIDTH_DEFAULT 80
#define WIDTH_MAX 10000
#define TEXT_ROWS 30
#define BRIEF_ROWS 10 /* of a table that is printed only where it says something, or above source */
#define PIPED_TREE_WIDTH 120

static const struct report_format {
	table_writer *write;
	size_t default_rows;
	bool holds_one_table;
} report_formats[] = {
	[OUTPUT_TEXT] = { table_write_text, TEXT_ROWS, false },
	[OUTPUT_TSV] = { table_write_tsv, SIZE_MAX, true },
	[OUTPUT_CSV] = { table_write_csv, SIZE_MAX, true },
	[OUTPUT_JSON] = { table_write_json, SIZE_MAX, false },
};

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

static struct table_order order_of(const struct table_kind *kind, const struct report_opts *opts,
                                   enum output_format format)
{
	struct table_order order = opts->order;
	bool is_brief = opts->shows_source || (!opts->table && kind->is_incidental);
	if (!order.top && !kind->is_ordered)
		order.top = format == OUTPUT_TEXT && is_brief ? BRIEF_ROWS : report_formats[format].default_rows;
	return order;
}

static void add_tables_with_rows(struct report *report, const struct table_source *source,
                                 const struct report_opts *opts, enum output_format format)
{
	size_t most = report_formats[format].holds_one_table ? 1 : table_kind_count;
	for (size_t i = 0; i < table_kind_count && report->tables.count < most; i++) {
		const struct table_kind *kind = table_kinds[i];
		if (kind->is_on_request)
			continue;
		struct table table = table_build(kind, source, order_of(kind, opts, format));
		if (table.rows.count && !table.says_little)
			VECTOR_PUSH(report->tables, table);
		else
			table_release(&table);
	}
}

/* There is then at least one, though it may be empty. */
static void add_tables(struct report *report, struct filter *filter, const struct report_opts *opts,
                       struct model *model, const struct profile *functions)
{
	enum output_format format = filter->output.format;
	CLEANUP(preorder_release) struct preorder preorder = { 0 };
	struct table_source source = {
		model, functions, &filter->choices.selection, opts->shows_callers, 0, &preorder
	};
	if (format == OUTPUT_TEXT)
		source.text_width = report->width ? report->width : PIPED_TREE_WIDTH;
	if (!opts->table)
		add_tables_with_rows(report, &source, opts, format);
	if (report->tables.count)
		return;

	const struct table_kind *kind = opts->table ? opts->table : table_kinds[0];
	struct table table = table_build(kind, &source, order_of(kind, opts, format));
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

static void check_sort_column(const struct report *report, struct slice wanted, struct diag *diag)
{
	bool found = false;
	for (size_t i = 0; i < report->tables.count; i++)
		found |= table_find_column(&report->tables.items[i], wanted) >= 0;
	if (wanted.len && !found)
		diag_warn(diag, "--sort has no effect: no table printed has the column '%.*s'", (int)wanted.len,
		          wanted.ptr);
}

static void ask_for_tables(struct filter *filter, const struct report_opts *opts)
{
	struct sink_opts *sink = &filter->choices.sink;
	bool may_print_any = !opts->table && !report_formats[filter->output.format].holds_one_table;
	sink->keeps_trace = true;
	sink->keeps_lines = may_print_any || (opts->table && opts->table->needs_lines);
	sink->keeps_threads = may_print_any || (opts->table && opts->table->needs_threads);
}

int report_print(struct filter *filter, const struct report_opts *opts)
{
	CLEANUP(model_release) struct model model = { 0 };
	ask_for_tables(filter, opts);
	if (filter_load_model(filter, &model) < 0)
		return -1;
	profile_drop_index(model.profile);

	CLEANUP(projection_release) struct projection functions = projection_of(model.profile);
	CLEANUP(report_release) struct report report = { .unit = profile_unit(model.profile) };
	CLEANUP(buffer_release) struct buffer summary = { 0 };
	if (!opts->table)
		summary_describe(&summary, &model);
	report.summary = buffer_slice(&summary);
	describe_terminal(&report, filter->output.path);
	add_tables(&report, filter, opts, &model, functions.profile);
	const struct report_format *format = &report_formats[filter->output.format];
	check_sort_column(&report, opts->order.column, &filter->diag);
	if (opts->shows_source && filter->output.format == OUTPUT_TEXT)
		report_add_listings(&report, &model, &filter->diag);
	else if (opts->shows_source)
		report_add_source_column(&report.tables.items[0], &model, &filter->diag);

	CLEANUP(output_freep) struct output *out = destination_open(&filter->output, false, &filter->diag);
	if (!out)
		return -1;
	format->write(out, &report);
	return output_commit(out);
}
