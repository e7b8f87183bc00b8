#include "analysis/callgraph/components.h"

#include <stdlib.h>

#include "analysis/callgraph/calls.h"

#define UNASSIGNED UINT32_MAX

static int compare_pairs(const void *left, const void *right)
{
	const struct graph_arc *a = left, *b = right;
	return COMPARE(intmap_pair(a->caller, a->callee), intmap_pair(b->caller, b->callee));
}

static int compare_frequency(const void *left, const void *right)
{
	const struct graph_arc *a = left, *b = right;
	return a->caller == b->caller && a->calls != b->calls ? COMPARE(b->calls, a->calls) : compare_pairs(a, b);
}

static void index_arcs(struct components *components, const struct callgraph *graph)
{
	struct graph_arc *arcs = mem_alloc(graph->arcs.count, sizeof(*arcs));
	size_t count = 0, merged = 0;
	for (size_t i = 0; i < graph->arcs.count; i++)
		if (graph->arcs.items[i].calls && graph->arcs.items[i].caller != graph->arcs.items[i].callee)
			arcs[count++] = graph->arcs.items[i];
	qsort(arcs, count, sizeof(*arcs), compare_pairs);
	for (size_t i = 0; i < count; i++) {
		if (!merged || compare_pairs(&arcs[merged - 1], &arcs[i]) != 0) {
			arcs[merged++] = arcs[i];
			continue;
		}
		arcs[merged - 1].site = arcs[merged - 1].site == arcs[i].site ? arcs[i].site : 0;
		arcs[merged - 1].calls += MIN_OF(arcs[i].calls, UINT64_MAX - arcs[merged - 1].calls);
		arcs[merged - 1].cost += MIN_OF(arcs[i].cost, UINT64_MAX - arcs[merged - 1].cost);
	}
	qsort(arcs, merged, sizeof(*arcs), compare_frequency);

	components->arcs = arcs;
	components->first_arc = mem_alloc(graph->functions.count + 1, sizeof(size_t));
	for (size_t i = 0; i < merged; i++)
		components->first_arc[arcs[i].caller + 1]++;
	for (size_t function = 0; function < graph->functions.count; function++)
		components->first_arc[function + 1] += components->first_arc[function];
}

/* Tarjan's algorithm, with its recursion unrolled into `path`. */
struct search {
	struct visit {
		uint32_t order, lowest; /* from 1; 0: not yet visited */
		size_t next_arc;
	} * visits;
	VECTOR(function_id) path, open;
	uint32_t visited, assigned;
};

static void enter(const struct components *components, struct search *search, function_id function)
{
	search->visited++;
	search->visits[function] = (struct visit){ search->visited, search->visited, components->first_arc[function] };
	VECTOR_PUSH(search->path, function);
	VECTOR_PUSH(search->open, function);
}

static void close_component(struct components *components, struct search *search, function_id head)
{
	size_t first = search->open.count - 1;
	while (search->open.items[first] != head)
		first--;
	struct component component = { .first_member = search->assigned,
		                       .member_count = (uint32_t)(search->open.count - first) };
	for (size_t i = first; i < search->open.count; i++) {
		components->members[search->assigned++] = search->open.items[i];
		components->of_function[search->open.items[i]] = (uint32_t)components->list.count;
	}
	search->open.count = first;
	VECTOR_PUSH(components->list, component);
}

static void search_from(struct components *components, struct search *search, function_id start)
{
	for (enter(components, search, start); search->path.count;) {
		function_id function = search->path.items[search->path.count - 1];
		struct visit *visit = &search->visits[function];
		if (visit->next_arc == components->first_arc[function + 1]) {
			search->path.count--;
			if (visit->lowest == visit->order)
				close_component(components, search, function);
			continue;
		}
		function_id callee = components->arcs[visit->next_arc].callee;
		if (!search->visits[callee].order) {
			enter(components, search, callee); /* and come back to this arc */
			continue;
		}
		if (components->of_function[callee] == UNASSIGNED)
			visit->lowest = MIN_OF(visit->lowest, search->visits[callee].lowest);
		visit->next_arc++;
	}
}

static void weigh(struct components *components, const struct callgraph *graph)
{
	struct component *list = components->list.items;
	for (size_t i = 0; i < components->first_arc[graph->functions.count]; i++) {
		const struct graph_arc *arc = &components->arcs[i];
		if (components->of_function[arc->caller] == components->of_function[arc->callee])
			continue;
		list[components->of_function[arc->callee]].calls += (double)arc->calls;
		list[components->of_function[arc->callee]].cost += (double)arc->cost;
	}
	for (size_t i = 0; i < graph->entries.count; i++) {
		const struct graph_arc *entry = &graph->entries.items[i];
		list[components->of_function[entry->callee]].calls += (double)entry->calls;
		list[components->of_function[entry->callee]].cost += (double)entry->cost;
	}
	for (size_t member = 0; member < graph->functions.count; member++) {
		function_id function = components->members[member];
		struct component *component = &list[components->of_function[function]];
		component->total += (double)graph->functions.items[function].self;
		for (size_t i = components->first_arc[function]; i < components->first_arc[function + 1]; i++) {
			const struct component *callee = components_entered(components, &components->arcs[i]);
			if (callee)
				component->total += callee->total * component_share(callee, &components->arcs[i]);
		}
	}
}

void components_init(struct components *components, const struct callgraph *graph)
{
	size_t count = graph->functions.count;
	*components = (struct components){ .members = mem_alloc(count, sizeof(function_id)),
		                           .of_function = mem_alloc(count, sizeof(uint32_t)) };
	index_arcs(components, graph);
	for (function_id function = 0; function < count; function++)
		components->of_function[function] = UNASSIGNED;

	struct search search = { .visits = mem_alloc(count, sizeof(struct visit)) };
	for (function_id function = 0; function < count; function++)
		if (!search.visits[function].order)
			search_from(components, &search, function);
	mem_free(search.visits);
	mem_free(search.path.items);
	mem_free(search.open.items);
	weigh(components, graph);
}

void components_release(struct components *components)
{
	mem_free(components->list.items);
	mem_free(components->members);
	mem_free(components->of_function);
	mem_free(components->arcs);
	mem_free(components->first_arc);
}
