/* A call tree whose nodes name each other by id, as V8's profiles and a trace's stackFrames have it, and its samples.
 *
 * One list may hold several trees. A reader indexes the nodes of one, asks for its stacks, and ends it. */
#ifndef FG_COLLAPSE_JSON_CALL_NODES_H
#define FG_COLLAPSE_JSON_CALL_NODES_H

#include "base/intmap.h"
#include "model/sink.h"

/* A position is an index in the list, plus one. */
struct call_node {
	uint32_t id, parent_id, hits;
	uint32_t holder;        /* the position of the node that it is nested in, or 0 */
	uint32_t function, url; /* from call_nodes_text; 0 if there is none */
	uint32_t line;          /* of the function, from 1; 0 if unknown */
	bool has_id, has_parent_id;
	size_t first_child, child_count; /* in `children` */
	size_t first_line, line_count;   /* in `lines` */

	bool is_placed;
	node_id stack;
	uint64_t next_tick, tick_step;
};

struct call_line {
	uint32_t line;
	uint64_t ticks_end; /* its ticks and those of the node's earlier lines */
};

struct call_nodes {
	struct sink *sink;
	struct strtab texts;
	VECTOR(struct call_node) list;
	VECTOR(uint32_t) children; /* ids */
	VECTOR(struct call_line) lines;
	uint32_t zero_id; /* what 0 is read as; some programs give it to the outermost nodes as their parent */

	struct intmap positions, parents; /* by id, in the current tree */
	VECTOR(uint32_t) path;
	size_t missing_count;
};

struct call_sample {
	int64_t time_ns;
	uint64_t length_ns, count;
	size_t order;
	uint32_t node, line; /* an id; the line is 0 if unknown */
	uint32_t thread;     /* as the reader numbers them */
	node_id stack;
};

typedef VECTOR(struct call_sample) call_samples;

/* A function without a name goes by its file and line, which counts from 1 and is 0 if unknown. */
frame_id call_frame(struct sink *sink, struct slice function, struct slice url, uint32_t line);

void call_nodes_release(struct call_nodes *nodes);
uint32_t call_nodes_text(struct call_nodes *nodes, struct slice text);

/* Those that follow return -1 after reporting. */

/* Add a part of the list to the current tree. */
int call_nodes_index(struct call_nodes *nodes, size_t first, size_t count);
/* Warns of ids that no node has; their frame is [unknown]. */
int call_nodes_end_tree(struct call_nodes *nodes);

int call_nodes_stack(struct call_nodes *nodes, uint32_t id, uint32_t line, node_id *stack);
/* Sort one thread's samples by time, and give each its stack and its length, which is the time until the next. The
 * last has until `end_ns` if that is later, and otherwise `usual_ns`, or if that is 0 the mean of the others. */
int call_nodes_resolve(struct call_nodes *nodes, struct call_sample *samples, size_t count, int64_t end_ns,
                       uint64_t usual_ns);
/* For a profile without samples: give the sink the hits of every node. */
int call_nodes_emit_hits(struct call_nodes *nodes);

#endif
