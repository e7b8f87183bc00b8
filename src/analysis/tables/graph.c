#include "analysis/callgraph/calls.h"
#include "analysis/functions.h"
#include "analysis/tables/tables.h"

enum { CALLER, CALLEE, TOTAL, CALLS, TOTAL_PERCENT, TOTAL_BEFORE, TOTAL_CHANGE, END };

static const struct table_column columns[] = {
	[CALLER] = { "caller", "caller", .type = CELL_TEXT },
	[CALLEE] = { "callee", "callee", .type = CELL_TEXT },
	[TOTAL] = { "total", "total", CELL_AMOUNT, .sort_rank = 1 },
	[CALLS] = { "calls", "calls", CELL_NUMBER, .sort_rank = 2, .drop_rank = 1 },
	[TOTAL_PERCENT] = { "total_percent", "total%", CELL_PERCENT, .decimals = 2, .drop_rank = 2 },
	[TOTAL_BEFORE] = { "total_before", "before", CELL_AMOUNT, .differential = true, .drop_rank = 3 },
	[TOTAL_CHANGE] = { "total_change", "change", CELL_AMOUNT, .differential = true, .is_change = true,
	                   .sort_rank = 1 },
	[END] = { 0 },
};

struct arc {
	frame_id caller, callee;
	struct weight total[METRIC_COLUMNS];
	uint64_t calls;
	bool has_calls;
};

/* Arc 0 stands for every pair that is not one of two functions. */
struct arcs {
	VECTOR(struct arc) list;
	struct intmap by_names;
};

static void arcs_release(struct arcs *arcs)
{
	mem_free(arcs->list.items);
	intmap_release(&arcs->by_names);
}

static uint32_t arcs_intern(struct arcs *arcs, frame_id caller, frame_id callee)
{
	uint32_t *id = intmap_put(&arcs->by_names, intmap_pair(caller, callee));
	if (!*id) {
		*id = (uint32_t)arcs->list.count;
		VECTOR_PUSH(arcs->list, (struct arc){ .caller = caller, .callee = callee });
	}
	return *id;
}

static void weigh_arcs(struct arcs *arcs, const struct profile *profile)
{
	frame_id pool = calls_pool_frame(profile);
	CLEANUP(mem_freep) uint32_t *arc_of = mem_alloc(profile->node_count, sizeof(*arc_of));
	for (node_id node = 1; node < profile->node_count; node++) {
		node_id parent = profile->nodes[node].parent;
		frame_id caller = profile->nodes[parent].frame, callee = profile->nodes[node].frame;
		if (parent != PROFILE_ROOT && caller != pool && callee != pool)
			arc_of[node] = arcs_intern(arcs, caller, callee);
	}

	CLEANUP(mem_freep) bool *is_outermost = functions_find_outermost(profile, arc_of, arcs->list.count);
	metric_id last = profile->differential ? METRIC_BEFORE : METRIC_SHOWN;
	for (metric_id column = METRIC_SHOWN; column <= last; column++) {
		CLEANUP(weight_column_release) struct weight_column totals = profile_totals(profile, column);
		for (node_id node = 1; node < profile->node_count; node++) {
			struct weight *total = &arcs->list.items[arc_of[node]].total[column];
			if (is_outermost[node])
				*total = weight_sum(*total, weight_column_get(&totals, node));
		}
	}
}

static void count_calls(struct arcs *arcs, const struct table_source *source)
{
	const struct callgraph *graph = &source->model->graph;
	CLEANUP(mem_freep) struct function_calls *functions = calls_count(source->model, source->selection);
	for (size_t i = 0; i < graph->arcs.count; i++) {
		const struct graph_arc *counted = &graph->arcs.items[i];
		frame_id caller = graph->functions.items[counted->caller].name;
		frame_id callee = graph->functions.items[counted->callee].name;
		if (!calls_arc_passes(&functions[caller], &functions[callee]) ||
		    (caller == callee && source->selection->collapse_recursion))
			continue;
		uint32_t id = arcs_intern(arcs, caller, callee);
		arcs->list.items[id].calls = calls_sum(arcs->list.items[id].calls, counted->calls);
		arcs->list.items[id].has_calls = true;
	}
}

static void add_rows(struct table *table, const struct table_source *source)
{
	const struct profile *profile = source->functions;
	CLEANUP(arcs_release) struct arcs arcs = { 0 };
	VECTOR_PUSH(arcs.list, (struct arc){ 0 });
	weigh_arcs(&arcs, profile);
	count_calls(&arcs, source);

	for (size_t i = 1; i < arcs.list.count; i++) {
		const struct arc *arc = &arcs.list.items[i];
		struct weight now = arc->total[METRIC_SHOWN], before = arc->total[METRIC_BEFORE];
		if (weight_is_zero(now) && weight_is_zero(before) && !arc->calls)
			continue;
		struct cell *row = table_add_row(table);
		row[CALLER] = cell_text(profile_frame_name(profile, arc->caller));
		row[CALLEE] = cell_text(profile_frame_name(profile, arc->callee));
		row[TOTAL] = cell_weight(now);
		if (arc->has_calls)
			row[CALLS] = cell_u64(arc->calls);
		row[TOTAL_PERCENT] = cell_double(weight_percent(now, profile_total(profile, METRIC_SHOWN)));
		row[TOTAL_BEFORE] = cell_weight(before);
		row[TOTAL_CHANGE] = cell_change(before, now);
	}
	if (profile->traits.estimated)
		table->note = TABLE_NOTE_ESTIMATED;
}

const struct table_kind table_graph = { "graph", "Callers and callees", "callers", columns, .add_rows = add_rows };
