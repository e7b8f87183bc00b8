#include "analysis/callgraph/calls.h"
#include "analysis/functions.h"
#include "analysis/tables/tables.h"

enum {
	FUNCTION,
	SELF,
	TOTAL,
	SELF_PERCENT,
	TOTAL_PERCENT,
	CALLS,
	CUMULATIVE,
	SELF_PER_CALL,
	TOTAL_PER_CALL,
	SELF_BEFORE,
	TOTAL_BEFORE,
	SELF_CHANGE,
	TOTAL_CHANGE,
	END,
};

static const struct table_column columns[] = {
	[FUNCTION] = { "function", "function", .type = CELL_TEXT },
	[SELF] = { "self", "self", CELL_AMOUNT, .sort_rank = 1 },
	[TOTAL] = { "total", "total", CELL_AMOUNT, .sort_rank = 2, .drop_rank = 1 },
	[SELF_PERCENT] = { "self_percent", "self%", CELL_PERCENT, .decimals = 2, .drop_rank = 3 },
	[TOTAL_PERCENT] = { "total_percent", "total%", CELL_PERCENT, .decimals = 2, .drop_rank = 5 },
	[CALLS] = { "calls", "calls", CELL_NUMBER, .drop_rank = 2 },
	[CUMULATIVE] = { "cumulative", "cumulative", CELL_AMOUNT, .sums = "self", .drop_rank = 8 },
	[SELF_PER_CALL] = { "self_per_call", "self/call", CELL_AMOUNT, .decimals = 3, .drop_rank = 6 },
	[TOTAL_PER_CALL] = { "total_per_call", "total/call", CELL_AMOUNT, .decimals = 3, .drop_rank = 7 },
	[SELF_BEFORE] = { "self_before", "self before", CELL_AMOUNT, .differential = true, .drop_rank = 6 },
	[TOTAL_BEFORE] = { "total_before", "total before", CELL_AMOUNT, .differential = true, .drop_rank = 7 },
	[SELF_CHANGE] = { "self_change", "self change", CELL_AMOUNT, .differential = true, .is_change = true,
	                  .sort_rank = 1 },
	[TOTAL_CHANGE] = { "total_change", "total change", CELL_AMOUNT, .differential = true, .is_change = true,
	                   .sort_rank = 2, .drop_rank = 2 },
	[END] = { 0 },
};

static void fill_weights(struct cell *row, struct function_weights now, struct weight whole)
{
	row[SELF] = cell_weight(now.self);
	row[TOTAL] = cell_weight(now.total);
	row[SELF_PERCENT] = cell_double(weight_percent(now.self, whole));
	row[TOTAL_PERCENT] = cell_double(weight_percent(now.total, whole));
}

static void fill_changes(struct cell *row, struct function_weights now, struct function_weights before)
{
	row[SELF_BEFORE] = cell_weight(before.self);
	row[TOTAL_BEFORE] = cell_weight(before.total);
	row[SELF_CHANGE] = cell_change(before.self, now.self);
	row[TOTAL_CHANGE] = cell_change(before.total, now.total);
}

/* Calls are those of the whole run, so they cannot divide the weight of some of its stacks. */
static bool has_weight_per_call(const struct table_source *source)
{
	return !selection_drops_stacks(source->selection) && strcmp(profile_unit(source->model->profile), "calls") != 0;
}

static const char *note_for(struct table *table, const struct profile *profile, bool lacks_arcs, bool has_waiting,
                            bool has_runnable)
{
	CLEANUP(buffer_release) struct buffer note = { 0 };
	if (profile->traits.estimated)
		buffer_add_string(&note, TABLE_NOTE_ESTIMATED " ");
	else if (lacks_arcs)
		buffer_add_string(&note, "The input has no call graph, so totals leave out callees. ");
	if (has_waiting)
		buffer_add_string(&note, PROFILE_WAITING
		                  " is no function: it is time spent blocked or in a queue. "
		                  "--focus '\\[waiting]' shows who waited, and --ignore leaves it out. ");
	if (has_runnable)
		buffer_add_string(&note,
		                  PROFILE_RUNNABLE " is time in which a thread was ready to run, but had no core.");
	return note.len ? arena_copy(&table->texts, slice_trim_right(buffer_slice(&note))).ptr : NULL;
}

static void add_rows(struct table *table, const struct table_source *source)
{
	const struct profile *profile = source->functions;
	CLEANUP(mem_freep) struct function_calls *calls = calls_count(source->model, source->selection);
	const struct preorder *preorder = table_source_preorder(source);
	size_t count = profile_function_count(profile);
	CLEANUP(mem_freep) struct function_weights *now = functions_weigh_by(preorder, METRIC_SHOWN, count);
	CLEANUP(mem_freep)
	struct function_weights *before =
		profile->differential ? functions_weigh_by(preorder, METRIC_BEFORE, count) : NULL;
	frame_id pool = calls_pool_frame(profile);
	bool lacks_arcs = source->model->graph.functions.count && !source->model->graph.arcs.count;
	bool per_call = has_weight_per_call(source), has_waiting = false, has_runnable = false;

	for (frame_id frame = 0; frame < count; frame++) {
		struct function_weights earlier = before ? before[frame] : (struct function_weights){ 0 };
		bool was_called = calls[frame].count && calls_function_passes(&calls[frame]);
		if (frame == pool || (weight_is_zero(now[frame].total) && weight_is_zero(earlier.total) && !was_called))
			continue;
		struct cell *row = table_add_row(table);
		row[FUNCTION] = cell_text(profile_frame_name(profile, frame));
		has_waiting |= slice_is(row[FUNCTION].text, PROFILE_WAITING);
		has_runnable |= slice_is(row[FUNCTION].text, PROFILE_RUNNABLE);
		fill_weights(row, now[frame], profile_total(profile, METRIC_SHOWN));
		if (before)
			fill_changes(row, now[frame], earlier);
		if (calls[frame].known)
			row[CALLS] = cell_u64(calls[frame].count);
		if (per_call)
			row[SELF_PER_CALL] = cell_mean(now[frame].self, calls[frame].count);
		if (per_call && !lacks_arcs)
			row[TOTAL_PER_CALL] = cell_mean(now[frame].total, calls[frame].count);
	}
	table->note = note_for(table, profile, lacks_arcs, has_waiting, has_runnable);
}

const struct table_kind table_flat = { "flat", "Functions", "stacks", columns, .add_rows = add_rows };
