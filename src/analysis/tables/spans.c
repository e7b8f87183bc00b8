#include "analysis/tables/tables.h"

enum { KIND, NAME, COUNT, TOTAL, MIN, MAX, AVERAGE, P50, P95, P99, END };

static const struct table_column columns[] = {
	[KIND] = { "kind", "kind", .type = CELL_TEXT },
	[NAME] = { "name", "name", .type = CELL_TEXT },
	[COUNT] = { "count", "count", CELL_NUMBER, .drop_rank = 1 },
	[TOTAL] = { "total_ns", "total", CELL_NS, .sort_rank = 1 },
	[MIN] = { "min_ns", "min", CELL_NS, .drop_rank = 5 },
	[MAX] = { "max_ns", "max", CELL_NS, .drop_rank = 3 },
	[AVERAGE] = { "avg_ns", "avg", CELL_NS, .drop_rank = 2 },
	[P50] = { "p50_ns", "p50", CELL_NS, .drop_rank = 6 },
	[P95] = { "p95_ns", "p95", CELL_NS, .drop_rank = 4 },
	[P99] = { "p99_ns", "p99", CELL_NS, .drop_rank = 7 },
	[END] = { 0 },
};

static uint64_t rounded_mean_ns(const struct span_totals *totals)
{
	uint64_t rest = totals->total_ns % totals->count;
	return totals->total_ns / totals->count + (rest >= totals->count - rest);
}

static void add_row(struct table *table, struct span_series *series)
{
	struct cell *row = table_add_row(table);
	row[KIND] = cell_text(series->kind);
	row[NAME] = cell_text(series->name);
	row[COUNT] = cell_u64(series->totals.count);
	row[TOTAL] = cell_u64(series->totals.total_ns - series->nested_ns);
	row[MIN] = cell_u64(series->totals.min_ns);
	row[MAX] = cell_u64(series->totals.max_ns);
	row[AVERAGE] = cell_u64(rounded_mean_ns(&series->totals));

	static const unsigned percents[END - P50] = { 50, 95, 99 };
	uint64_t durations_ns[END - P50];
	if (span_series_percentiles(series, percents, durations_ns, END - P50))
		for (size_t column = P50; column < END; column++)
			row[column] = cell_u64(durations_ns[column - P50]);
}

static void add_rows(struct table *table, const struct table_source *source)
{
	const struct trace *trace = &source->model->trace;
	for (size_t i = 0; i < trace->series.count; i++)
		if (trace->series.items[i]->totals.count)
			add_row(table, trace->series.items[i]);
}

const struct table_kind table_spans = { "spans", "Durations", "timed spans", columns, .add_rows = add_rows };
