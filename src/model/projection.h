/* A profile as its functions alone show it: what is folded, drawn and summed. It borrows from its source, which has
 * the log, and shares its frames. */
#ifndef FG_MODEL_PROJECTION_H
#define FG_MODEL_PROJECTION_H

#include "model/profile.h"

struct projection {
	const struct profile *source;
	const struct profile *profile; /* the source itself, if that has no detailed frames */
	struct profile *own;
	node_id *node_of; /* by the source's nodes; NULL if they are the same */
};

struct projection projection_of(const struct profile *source);
/* With every stack turned round, so that leaves become roots. Only stacks that have weight in a column are mapped.
 * Reversed stacks share little, so they are followed only as far as will be shown: they may end, with all their weight,
 * at a node whose total is 0 or below `least` in every column. */
struct projection projection_reversed(const struct profile *source, const double least[METRIC_COLUMNS]);
void projection_release(struct projection *projection);

/* For a pass that gives each node of `source` in turn a node of `result`, below that which its parent has in `node_of`:
 * bring what the next nodes will need into the processor's cache. Those that are still to come have 0 there. */
void projection_look_ahead(const struct profile *result, const struct profile *source, const node_id *node_of,
                           node_id node);

static inline node_id projection_node(const struct projection *projection, node_id source_node)
{
	return projection->node_of ? projection->node_of[source_node] : source_node;
}

/* Neighbouring samples of the log that have one stack here. */
struct projected_run {
	node_id node;
	struct weight weight[METRIC_COLUMNS];
};

/* `*next` starts at 0. Returns false at the end. */
bool projection_next_run(const struct projection *projection, size_t *next, struct projected_run *run);

#endif
