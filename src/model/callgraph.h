/* What a profiler that sees no stacks knows: each function's own weight, and how often it called each other one.
 * A zeroed graph is empty. */
#ifndef FG_MODEL_CALLGRAPH_H
#define FG_MODEL_CALLGRAPH_H

#include "model/profile.h"

typedef uint32_t function_id;

/* Several may have one name, as static functions can; they merge only when they become frames. */
struct graph_function {
	frame_id name;
	uint64_t self;  /* in the profile's unit */
	uint64_t calls; /* with `has_calls`; direct recursion counts only if the profiler's own report counts it */
	bool has_calls;
};

/* One pair may have several arcs, which add up. An arc from a function to itself is direct recursion. */
struct graph_arc {
	function_id caller, callee;
	uint64_t calls;
	uint64_t cost; /* of the calls and all below them, if the profiler measures it; only its share counts */
	frame_id site; /* the caller with the line of the call, plus one; or 0 */
};

/* A function that has these has all of its own weight in them. */
struct graph_line {
	function_id function;
	frame_id frame;
	uint64_t self;
};

struct callgraph {
	VECTOR(struct graph_function) functions;
	VECTOR(struct graph_arc) arcs;
	/* Calls from code that was not profiled, which have no `caller`. A function that nothing calls needs none. */
	VECTOR(struct graph_arc) entries;
	VECTOR(struct graph_line) lines;
};

static inline void callgraph_release(struct callgraph *graph)
{
	mem_free(graph->functions.items);
	mem_free(graph->arcs.items);
	mem_free(graph->entries.items);
	mem_free(graph->lines.items);
	*graph = (struct callgraph){ 0 };
}

/* The caller then fills in what it knows. */
static inline function_id callgraph_add_function(struct callgraph *graph, frame_id name)
{
	VECTOR_PUSH(graph->functions, (struct graph_function){ .name = name });
	return (function_id)(graph->functions.count - 1);
}

static inline void callgraph_add_arc(struct callgraph *graph, function_id caller, function_id callee, uint64_t calls)
{
	VECTOR_PUSH(graph->arcs, (struct graph_arc){ .caller = caller, .callee = callee, .calls = calls });
}

#endif
