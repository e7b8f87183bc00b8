#include "analysis/tables/tables.h"

enum { THREAD, PID, TID, TOTAL, TOTAL_PERCENT, END };

static const struct table_column columns[] = {
	[THREAD] = { "thread", "thread", .type = CELL_TEXT },
	[PID] = { "pid", "pid", CELL_NUMBER, .is_identifier = true, .drop_rank = 2 },
	[TID] = { "tid", "tid", CELL_NUMBER, .is_identifier = true, .sort_rank = 2 },
	[TOTAL] = { "total", "total", CELL_AMOUNT, .sort_rank = 1, .drop_rank = 1 },
	[TOTAL_PERCENT] = { "total_percent", "total%", CELL_PERCENT, .decimals = 2 },
	[END] = { 0 },
};

static struct cell cell_id(int64_t id)
{
	return id < 0 ? (struct cell){ 0 } : cell_u64((uint64_t)id);
}

/* Samples that have no thread, among some that do, get a row with empty cells. */
static void add_rows(struct table *table, const struct table_source *source)
{
	const struct profile *profile = source->model->profile;
	const struct sample_log *log = &profile->log;
	if (!log->threads.list.count)
		return;
	CLEANUP(mem_freep) struct weight *totals = mem_alloc(log->threads.list.count + 1, sizeof(*totals));
	for (size_t i = 0; i < log->samples.count; i++) {
		const struct sample *sample = &log->samples.items[i];
		totals[sample->thread] =
			weight_sum(totals[sample->thread], profile_weight_of(profile, sample, METRIC_SHOWN));
	}
	for (thread_id id = 0; id <= log->threads.list.count; id++) {
		if (weight_is_zero(totals[id]))
			continue;
		struct sampled_thread thread = threads_get(&log->threads, id);
		struct cell *row = table_add_row(table);
		if (thread.name.len)
			row[THREAD] = cell_text(thread.name);
		row[PID] = cell_id(thread.pid);
		row[TID] = cell_id(thread.tid);
		row[TOTAL] = cell_weight(totals[id]);
		row[TOTAL_PERCENT] = cell_double(weight_percent(totals[id], profile_total(profile, METRIC_SHOWN)));
	}
	table->says_little = table->rows.count + table->rows_left_out < 2;
}

const struct table_kind table_threads = {
	"threads", "Threads", "threads", columns, add_rows, .is_incidental = true, .needs_threads = true
};
