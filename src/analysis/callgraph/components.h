/* A call graph with each cycle merged into one component, as gprof sees it. A function outside any cycle is a component
 * by itself. Components are numbered callees first. */
#ifndef FG_ANALYSIS_CALLGRAPH_COMPONENTS_H
#define FG_ANALYSIS_CALLGRAPH_COMPONENTS_H

#include "model/callgraph.h"

struct component {
	uint32_t first_member, member_count; /* in `members` */
	double calls;                        /* from outside; 0 for a root */
	double cost;                         /* of those calls; 0 if it is unknown */
	double total;                        /* its own weight, and its share of its callees' totals */
};

struct components {
	VECTOR(struct component) list;
	function_id *members;
	uint32_t *of_function;
	/* By caller, most frequent first; one for each pair, and without direct recursion and calls never made. */
	struct graph_arc *arcs;
	size_t *first_arc; /* by function; one more for the end */
};

void components_init(struct components *components, const struct callgraph *graph);
void components_release(struct components *components);

/* The callee's component if the arc leaves its caller's and leads to any weight, else NULL. */
static inline const struct component *components_entered(const struct components *components,
                                                         const struct graph_arc *arc)
{
	uint32_t callee = components->of_function[arc->callee];
	bool counts = callee != components->of_function[arc->caller] && components->list.items[callee].total > 0;
	return counts ? &components->list.items[callee] : NULL;
}

/* The part of a component's total that is due to an arc which enters it. */
static inline double component_share(const struct component *entered, const struct graph_arc *arc)
{
	return entered->cost > 0 ? (double)arc->cost / entered->cost : (double)arc->calls / entered->calls;
}

#endif
