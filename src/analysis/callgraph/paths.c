/* Paths multiply at every join, so they are followed heaviest first, within a budget. What is left is pooled: under the
 * nearest heavy caller, each function below gets one frame. */
#include "analysis/callgraph/paths.h"

#include <math.h>

#include "analysis/callgraph/components.h"
#include "analysis/callgraph/line-shares.h"

#define FRAMES_BUDGET 100000
#define ARCS_BUDGET 1000000
/* Shares of the whole profile. */
#define PATH_SHARE_MIN 1e-7
#define POOL_OWNER_SHARE_MIN 0.05
/* Each pool costs one pass over the graph. */
#define POOLS_MAX 32
#define POOL_ARCS_BUDGET 3000000

/* A call that is yet to be followed. */
struct call {
	double weight;
	double share; /* of the callee's component */
	function_id callee;
	node_id caller, pool_owner;
};

struct pool {
	node_id owner;
	double *shares; /* by component */
};

/* How much of a function's own weight has been given out. */
struct account {
	long double share;
	uint64_t given;
	node_id last_stack;
};

struct expansion {
	struct sink *sink;
	const struct profile *profile;
	const struct callgraph *graph;
	struct line_shares lines;
	bool has_failed;
	struct components components;
	double total;
	struct account *accounts;
	VECTOR(struct call) heap;
	VECTOR(struct pool) pools;
	size_t pools_max, frames, arcs;
	uint64_t pooled;

	/* For the walk through one cycle. */
	VECTOR(struct call) walk;
	size_t *seen_in_walk;
	size_t walk_count;
};

static void heap_push(struct expansion *expansion, struct call call)
{
	VECTOR_PUSH(expansion->heap, call);
	struct call *heap = expansion->heap.items;
	size_t at = expansion->heap.count - 1;
	for (; at && heap[(at - 1) / 2].weight < call.weight; at = (at - 1) / 2)
		heap[at] = heap[(at - 1) / 2];
	heap[at] = call;
}

static struct call heap_pop(struct expansion *expansion)
{
	struct call *heap = expansion->heap.items, heaviest = heap[0];
	size_t count = --expansion->heap.count, at = 0;
	for (size_t child; (child = 2 * at + 1) < count; at = child) {
		child += child + 1 < count && heap[child + 1].weight > heap[child].weight;
		if (heap[child].weight <= heap[count].weight)
			break;
		heap[at] = heap[child];
	}
	heap[at] = heap[count];
	return heaviest;
}

static void add_weight(struct expansion *expansion, function_id function, node_id stack, uint64_t amount)
{
	expansion->has_failed = expansion->has_failed ||
	                        line_shares_add(&expansion->lines, expansion->sink, function, stack, amount) < 0;
}

/* Add a frame with this share of the function's own weight. Rounding errors are carried on to its next frame. */
static node_id add_frame(struct expansion *expansion, node_id caller, function_id id, double share)
{
	const struct graph_function *function = &expansion->graph->functions.items[id];
	struct account *account = &expansion->accounts[id];
	account->share += share;
	uint64_t due = (uint64_t)roundl(fminl(account->share, 1) * (long double)function->self);
	due = MIN_OF(due, function->self);
	account->last_stack = sink_child(expansion->sink, caller, function->name);
	add_weight(expansion, id, account->last_stack, due - account->given);
	account->given = due;
	return account->last_stack;
}

static void pool_call(struct expansion *expansion, struct call call)
{
	size_t index = 0;
	while (index < expansion->pools.count && expansion->pools.items[index].owner != call.pool_owner)
		index++;
	if (index == expansion->pools_max)
		index = 0; /* the root's */
	if (index == expansion->pools.count)
		VECTOR_PUSH(
			expansion->pools,
			(struct pool){ call.pool_owner, mem_alloc(expansion->components.list.count, sizeof(double)) });
	expansion->pools.items[index].shares[expansion->components.of_function[call.callee]] += call.share;
}

/* `frame` is the call that made the frame, with `caller` now standing for the frame itself. */
static void follow_arcs(struct expansion *expansion, struct call frame)
{
	const struct components *components = &expansion->components;
	for (size_t i = components->first_arc[frame.callee]; i < components->first_arc[frame.callee + 1]; i++) {
		const struct graph_arc *arc = &components->arcs[i];
		const struct component *entered = components_entered(components, arc);
		struct call call = frame;
		call.callee = arc->callee;
		if (arc->site)
			call.caller = sink_child(expansion->sink, expansion->profile->nodes[frame.caller].parent,
			                         arc->site - 1);
		expansion->arcs++;
		if (entered) {
			call.share *= component_share(entered, arc);
			call.weight = call.share * entered->total;
			if (call.weight >= expansion->total * PATH_SHARE_MIN)
				heap_push(expansion, call);
			else
				pool_call(expansion, call);
		} else if (components->of_function[arc->callee] == components->of_function[arc->caller] &&
		           expansion->seen_in_walk[arc->callee] != expansion->walk_count) {
			expansion->seen_in_walk[arc->callee] = expansion->walk_count;
			VECTOR_PUSH(expansion->walk, call);
		}
	}
}

/* How deep a cycle went is unknown, so each member gets one frame, on the shortest path from where it was entered. */
static void enter_component(struct expansion *expansion, struct call entry)
{
	expansion->seen_in_walk[entry.callee] = ++expansion->walk_count;
	expansion->walk.count = 0;
	VECTOR_PUSH(expansion->walk, entry);
	for (size_t i = 0; i < expansion->walk.count; i++) {
		struct call frame = expansion->walk.items[i];
		frame.caller = add_frame(expansion, frame.caller, frame.callee, frame.share);
		if (i == 0 && entry.weight >= expansion->total * POOL_OWNER_SHARE_MIN)
			frame.pool_owner = frame.caller;
		follow_arcs(expansion, frame);
	}
	expansion->frames += expansion->walk.count;
}

static void follow_calls(struct expansion *expansion)
{
	const struct components *components = &expansion->components;
	while (expansion->heap.count) {
		bool in_budget = expansion->frames < FRAMES_BUDGET && expansion->arcs < ARCS_BUDGET;
		/* Once the budget is spent, order no longer matters. */
		struct call call = in_budget ? heap_pop(expansion) : expansion->heap.items[--expansion->heap.count];
		size_t depth = expansion->profile->nodes[call.caller].depth +
		               components->list.items[components->of_function[call.callee]].member_count;
		if ((in_budget || call.caller == PROFILE_ROOT) && depth + 2 <= PROFILE_DEPTH_MAX)
			enter_component(expansion, call);
		else
			pool_call(expansion, call);
	}
}

/* Members come callees first, so going backwards, a share is complete before it is passed on. */
static void empty_pool(struct expansion *expansion, struct pool pool)
{
	const struct components *components = &expansion->components;
	const struct profile *profile = expansion->profile;
	node_id stack =
		sink_child(expansion->sink, pool.owner, sink_frame(expansion->sink, slice_from(PROFILE_OTHER_PATHS)));
	uint64_t before = profile_total(profile, METRIC_SHOWN).whole;
	for (size_t member = expansion->graph->functions.count; member--;) {
		function_id function = components->members[member];
		double share = pool.shares[components->of_function[function]];
		if (share == 0)
			continue;
		if (expansion->graph->functions.items[function].self)
			add_frame(expansion, stack, function, share);
		for (size_t i = components->first_arc[function]; i < components->first_arc[function + 1]; i++) {
			const struct graph_arc *arc = &components->arcs[i];
			const struct component *entered = components_entered(components, arc);
			if (entered)
				pool.shares[components->of_function[arc->callee]] +=
					share * component_share(entered, arc);
		}
	}
	expansion->pooled += profile_total(profile, METRIC_SHOWN).whole - before;
}

static void expand(struct expansion *expansion)
{
	const struct components *components = &expansion->components;
	VECTOR_PUSH(expansion->pools, (struct pool){ PROFILE_ROOT, mem_alloc(components->list.count, sizeof(double)) });
	for (size_t i = 0; i < components->list.count; i++) {
		const struct component *root = &components->list.items[i];
		if (root->calls == 0 && root->total > 0)
			heap_push(expansion, (struct call){ .weight = root->total,
			                                    .share = 1,
			                                    .callee = components->members[root->first_member] });
	}
	for (size_t i = 0; i < expansion->graph->entries.count; i++) {
		const struct graph_arc *entry = &expansion->graph->entries.items[i];
		const struct component *entered = &components->list.items[components->of_function[entry->callee]];
		double share = component_share(entered, entry);
		if (share * entered->total > 0)
			heap_push(expansion, (struct call){ .weight = share * entered->total,
			                                    .share = share,
			                                    .callee = entry->callee });
	}
	follow_calls(expansion);
	for (size_t i = 0; i < expansion->pools.count; i++) {
		empty_pool(expansion, expansion->pools.items[i]);
		mem_free(expansion->pools.items[i].shares);
	}
	/* Shares are floating-point numbers, and may add up to a hair less than one. */
	for (function_id function = 0; function < expansion->graph->functions.count; function++)
		add_weight(expansion, function, expansion->accounts[function].last_stack,
		           expansion->graph->functions.items[function].self - expansion->accounts[function].given);
}

static void report_pooled(const struct expansion *expansion, struct diag *diag)
{
	bool is_time = profile_is_time(expansion->profile);
	char amount[NUMBER_TEXT_MAX] = "";
	(is_time ? number_format_duration : number_format_grouped)(amount, expansion->pooled);
	double percent = 100 * (double)expansion->pooled / expansion->total;
	diag_note(diag, "paths too small to follow are pooled under " PROFILE_OTHER_PATHS ": %s%s%s (%s%.2f%%)", amount,
	          is_time ? "" : " ", is_time ? "" : profile_unit(expansion->profile), percent < 0.01 ? "under " : "",
	          fmax(percent, 0.01));
}

int paths_add(struct sink *sink)
{
	const struct callgraph *graph = sink_graph(sink);
	size_t count = graph->functions.count;
	if (!count)
		return 0;
	long double total = 0;
	for (size_t i = 0; i < count; i++)
		total += graph->functions.items[i].self;

	struct expansion expansion = {
		.sink = sink,
		.profile = sink_profile(sink),
		.graph = graph,
		.total = (double)total,
		.accounts = mem_alloc(count, sizeof(struct account)),
		.seen_in_walk = mem_alloc(count, sizeof(size_t)),
		.pools_max = MIN_OF(POOLS_MAX, 1 + POOL_ARCS_BUDGET / (count + graph->arcs.count)),
	};
	components_init(&expansion.components, graph);
	line_shares_init(&expansion.lines, graph, MIN_OF(expansion.total, 0x1p63));
	expand(&expansion);
	sink_add_traits(sink, (struct profile_traits){ .estimated = graph->arcs.count > 0 });
	if (expansion.pooled && !expansion.has_failed)
		report_pooled(&expansion, sink_diag(sink));

	components_release(&expansion.components);
	line_shares_release(&expansion.lines);
	mem_free(expansion.accounts);
	mem_free(expansion.seen_in_walk);
	mem_free(expansion.heap.items);
	mem_free(expansion.pools.items);
	mem_free(expansion.walk.items);
	return expansion.has_failed ? -1 : 0;
}
