#include "analysis/android/steps.h"
#include "analysis/tables/tables.h"

enum {
	CONTEXT,
	TIMESTAMP,
	PRIORITY,
	QUEUE,
	RING,
	HARDWARE,
	TOTAL,
	PREEMPTIONS,
	VERDICT,
	PROCESS,
	THREAD,
	PREEMPTED,
	FREQUENCY,
	BUSY,
	SAVING,
	START,
	END,
};

static const struct table_column columns[] = {
	[CONTEXT] = { "context", "context", .type = CELL_NUMBER, .is_identifier = true },
	[TIMESTAMP] = { "timestamp", "timestamp", .type = CELL_NUMBER, .is_identifier = true },
	[PRIORITY] = { "priority", "priority", CELL_NUMBER, .drop_rank = 3 },
	[QUEUE] = { "queue_us", "queue µs", CELL_NUMBER, .decimals = 3 },
	[RING] = { "ring_us", "ring µs", CELL_NUMBER, .decimals = 3 },
	[HARDWARE] = { "hardware_us", "hardware µs", CELL_NUMBER, .decimals = 3, .sort_rank = 2 },
	[TOTAL] = { "total_us", "total µs", CELL_NUMBER, .decimals = 3, .sort_rank = 1 },
	[PREEMPTIONS] = { "preemptions", "preemptions", CELL_NUMBER, .drop_rank = 1 },
	[VERDICT] = { "verdict", "verdict", .type = CELL_TEXT },
	[PROCESS] = { "process", "process", CELL_TEXT, .drop_rank = 2 },
	[THREAD] = { "thread", "thread", CELL_TEXT, .drop_rank = 7 },
	[PREEMPTED] = { "preempted_us", "preempted µs", CELL_NUMBER, .decimals = 3, .drop_rank = 6 },
	[FREQUENCY] = { "frequency_mhz", "MHz", CELL_NUMBER, .decimals = 1, .drop_rank = 4 },
	[BUSY] = { "busy_percent", "busy %", CELL_NUMBER, .decimals = 1, .drop_rank = 5 },
	[SAVING] = { "clock_saving_us", "clock saving µs", CELL_NUMBER, .decimals = 3, .drop_rank = 8 },
	[START] = { "start_s", "start s", CELL_NUMBER, .decimals = 6, .drop_rank = 9, .is_identifier = true },
	[END] = { 0 },
};

static struct cell cell_known(uint64_t number)
{
	return is_known(number) ? cell_u64(number) : (struct cell){ 0 };
}

static struct cell cell_time(uint64_t time_ns, uint64_t unit_ns)
{
	return is_known(time_ns) ? cell_mean(weight_of(time_ns), unit_ns) : (struct cell){ 0 };
}

static struct cell cell_name(struct slice name)
{
	return name.len ? cell_text(name) : (struct cell){ 0 };
}

static void add_rows(struct table *table, const struct table_source *source)
{
	const struct gpu *gpu = &source->model->gpu;
	for (size_t i = 0; i < gpu->batches.count; i++) {
		const struct gpu_batch *batch = &gpu->batches.items[i];
		if (batch->never_runs)
			continue;
		struct cell *row = table_add_row(table);
		row[CONTEXT] = cell_known(batch->context);
		row[TIMESTAMP] = cell_known(batch->timestamp);
		row[PRIORITY] = cell_known(batch->priority);
		row[QUEUE] = cell_time(batch->queue_ns, 1000);
		row[RING] = cell_time(batch->ring_ns, 1000);
		row[HARDWARE] = cell_time(batch->hardware_ns, 1000);
		row[TOTAL] = cell_time(batch->total_ns, 1000);
		row[PREEMPTIONS] = cell_known(batch->preemptions);
		row[VERDICT] = cell_name(slice_from(batch->verdict ? batch->verdict : ""));
		row[PROCESS] = cell_name(batch->process);
		row[THREAD] = cell_name(batch->thread);
		row[PREEMPTED] = cell_time(batch->preempted_ns, 1000);
		row[FREQUENCY] = cell_double(batch->frequency_hz / 1e6);
		row[BUSY] = cell_double(batch->busy_percent);
		row[SAVING] = cell_time(batch_clock_saving_ns(gpu, batch), 1000);
		row[START] = cell_time(known_or(batch->queued_ns, batch->submitted_ns), 1000000000);
	}
}

const struct table_kind table_batches = { "batches", "GPU batches", "GPU command batches", columns,
	                                  .add_rows = add_rows };
