#include "analysis/tables/tables.h"

enum { COUNTER, SAMPLES, MIN, MAX, MEAN, UNIT, END };

static const struct table_column columns[] = {
	[COUNTER] = { "counter", "counter", CELL_TEXT, .sort_rank = 1 },
	[SAMPLES] = { "samples", "samples", CELL_NUMBER, .drop_rank = 2 },
	[MIN] = { "min", "min", CELL_AMOUNT, .drop_rank = 1 },
	[MAX] = { "max", "max", .type = CELL_AMOUNT },
	[MEAN] = { "mean", "mean", CELL_AMOUNT, .decimals = 3 },
	[UNIT] = { "unit", "unit", .type = CELL_TEXT },
	[END] = { 0 },
};

static void add_rows(struct table *table, const struct table_source *source)
{
	const struct trace *trace = &source->model->trace;
	CLEANUP(buffer_release) struct buffer label = { 0 };
	for (size_t i = 0; i < trace->counters.count; i++) {
		const struct counter_series *counter = trace->counters.items[i];
		if (!counter->samples || counter->is_hidden)
			continue;
		struct cell *row = table_add_row(table);
		row[COUNTER] = cell_text(arena_copy(&table->texts, trace_label(&label, counter->kind, counter->name)));
		row[SAMPLES] = cell_u64(counter->samples);
		row[MIN] = cell_double(counter->min);
		row[MAX] = cell_double(counter->max);
		row[MEAN] = cell_double(counter->sum / (double)counter->samples);
		row[UNIT] = cell_text(slice_from(counter->unit));
	}
}

const struct table_kind table_counters = { "counters", "Counters", "counters", columns, .add_rows = add_rows };
