#include "analysis/callgraph/calls.h"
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
	uint32_t counted_until; /* the position in preorder up to which stacks are in the total */
};

struct counted_arc {
	frame_id caller, callee;
	uint64_t calls;
	bool is_done;
};

/* A node below the first level, and the positions in preorder of it and its descendants. */
struct call {
	node_id node;
	frame_id callee;
	uint32_t position, end;
};

struct builder {
	struct table *table;
	const struct profile *profile;
	VECTOR(struct counted_arc) counted;
	struct intmap counted_by_names; /* to the index plus one */
	const struct preorder *preorder;
	VECTOR(struct arc) arcs; /* of one caller */
	uint32_t *arc_of;        /* by callee: the index plus one */
};

static void builder_release(struct builder *builder)
{
	mem_free(builder->counted.items);
	intmap_release(&builder->counted_by_names);
	mem_free(builder->arcs.items);
	mem_free(builder->arc_of);
}

static void count_calls(struct builder *builder, const struct table_source *source)
{
	const struct callgraph *graph = &source->model->graph;
	CLEANUP(mem_freep) struct function_calls *functions = calls_count(source->model, source->selection);
	for (size_t i = 0; i < graph->arcs.count; i++) {
		const struct graph_arc *given = &graph->arcs.items[i];
		frame_id caller = graph->functions.items[given->caller].name;
		frame_id callee = graph->functions.items[given->callee].name;
		if (!calls_arc_passes(&functions[caller], &functions[callee]) ||
		    (caller == callee && source->selection->collapse_recursion))
			continue;
		uint32_t *number = intmap_put(&builder->counted_by_names, intmap_pair(caller, callee));
		if (!*number) {
			VECTOR_PUSH(builder->counted, (struct counted_arc){ .caller = caller, .callee = callee });
			*number = (uint32_t)builder->counted.count;
		}
		struct counted_arc *counted = &builder->counted.items[*number - 1];
		counted->calls = calls_sum(counted->calls, given->calls);
	}
}

static void add_row(struct builder *builder, const struct arc *arc)
{
	const struct profile *profile = builder->profile;
	uint32_t number = intmap_get(&builder->counted_by_names, intmap_pair(arc->caller, arc->callee));
	struct counted_arc *counted = number ? &builder->counted.items[number - 1] : NULL;
	struct weight now = arc->total[METRIC_SHOWN], before = arc->total[METRIC_BEFORE];
	if (weight_is_zero(now) && weight_is_zero(before) && !(counted && counted->calls))
		return;
	if (counted)
		counted->is_done = true;
	if (table_leaves_out(builder->table, TOTAL, cell_weight(now)))
		return;
	struct cell *row = table_add_row(builder->table);
	row[CALLER] = cell_text(profile_frame_name(profile, arc->caller));
	row[CALLEE] = cell_text(profile_frame_name(profile, arc->callee));
	row[TOTAL] = cell_weight(now);
	row[TOTAL_PERCENT] = cell_double(weight_percent(now, profile_total(profile, METRIC_SHOWN)));
	if (counted)
		row[CALLS] = cell_u64(counted->calls);
	if (profile->differential) {
		row[TOTAL_BEFORE] = cell_weight(before);
		row[TOTAL_CHANGE] = cell_change(before, now);
	}
}

static bool is_call(struct preorder_node at, frame_id pool)
{
	return at.parent_key != PREORDER_ROOT_KEY && at.parent_key != pool && at.key != pool;
}

/* Sorted by caller, and then in preorder. `ends` is zeroed, with one more than there are functions, and learns where
 * the calls of each end. The caller frees the result. */
static struct call *list_calls(const struct preorder *preorder, uint32_t *ends)
{
	const struct profile *profile = preorder->profile;
	frame_id pool = calls_pool_frame(profile);
	const struct preorder_node *order = preorder->nodes;
	for (uint32_t position = 1; position < profile->node_count; position++)
		if (is_call(order[position], pool))
			ends[order[position].parent_key + 1]++;
	for (size_t caller = 1; caller < profile_function_count(profile); caller++)
		ends[caller] += ends[caller - 1];
	struct call *calls = mem_resize(NULL, profile->node_count, sizeof(*calls));
	for (uint32_t position = 1; position < profile->node_count; position++) {
		struct preorder_node at = order[position];
		if (is_call(at, pool))
			calls[ends[at.parent_key]++] = (struct call){ at.node, at.key, position, at.end };
	}
	return calls;
}

/* A stack counts once for an arc, however often it holds that. */
static void add_caller(struct builder *builder, frame_id caller, const struct call *calls, size_t count)
{
	const struct weight_column *totals = builder->preorder->totals;
	builder->arcs.count = 0;
	for (const struct call *call = calls; call < calls + count; call++)
		prefetch(&totals[METRIC_SHOWN].whole[call->node]);
	for (const struct call *call = calls; call < calls + count; call++) {
		uint32_t *number = &builder->arc_of[call->callee];
		if (!*number) {
			VECTOR_PUSH(builder->arcs, (struct arc){ .caller = caller, .callee = call->callee });
			*number = (uint32_t)builder->arcs.count;
		}
		struct arc *arc = &builder->arcs.items[*number - 1];
		if (call->position < arc->counted_until)
			continue;
		arc->counted_until = call->end;
		for (metric_id metric = 0; metric < profile_column_count(builder->profile); metric++)
			arc->total[metric] =
				weight_sum(arc->total[metric], weight_column_get(&totals[metric], call->node));
	}
	for (size_t i = 0; i < builder->arcs.count; i++) {
		builder->arc_of[builder->arcs.items[i].callee] = 0;
		add_row(builder, &builder->arcs.items[i]);
	}
}

/* There may be as many arcs as nodes, so they are summed for one caller at a time, and not in one large map. */
static void add_arcs_of_stacks(struct builder *builder)
{
	const struct profile *profile = builder->profile;
	size_t function_count = profile_function_count(profile);
	CLEANUP(mem_freep) uint32_t *ends = mem_alloc(function_count + 1, sizeof(*ends));
	CLEANUP(mem_freep) struct call *calls = list_calls(builder->preorder, ends);
	builder->arc_of = mem_alloc(function_count, sizeof(*builder->arc_of));
	for (uint32_t caller = 0, start = 0; caller < function_count; start = ends[caller++])
		add_caller(builder, caller, calls + start, ends[caller] - start);
}

static void add_rows(struct table *table, const struct table_source *source)
{
	CLEANUP(builder_release) struct builder builder = { table, .profile = source->functions };
	count_calls(&builder, source);
	builder.preorder = table_source_preorder(source);
	add_arcs_of_stacks(&builder);
	for (size_t i = 0; i < builder.counted.count; i++) {
		const struct counted_arc *counted = &builder.counted.items[i];
		if (!counted->is_done)
			add_row(&builder, &(struct arc){ .caller = counted->caller, .callee = counted->callee });
	}
	if (builder.profile->traits.estimated)
		table->note = TABLE_NOTE_ESTIMATED;
}

const struct table_kind table_graph = { "graph", "Callers and callees", "callers", columns, .add_rows = add_rows };
