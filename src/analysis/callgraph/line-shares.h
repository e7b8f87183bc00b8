/* Dealing a function's own weight out to its lines, so that each of its stacks gets them in about their true
 * proportion and each line's sum is exact. */
#ifndef FG_ANALYSIS_CALLGRAPH_LINE_SHARES_H
#define FG_ANALYSIS_CALLGRAPH_LINE_SHARES_H

#include "model/sink.h"

struct line_shares {
	struct line_account *lines; /* by function */
	struct line_cursor *cursors;
	uint64_t lead; /* how far a line may be ahead of its share; this bounds the number of frames */
};

/* `total` is the weight of the whole graph. */
void line_shares_init(struct line_shares *shares, const struct callgraph *graph, double total);
void line_shares_release(struct line_shares *shares);

/* Add `amount` of the function's weight at `stack`, whose last frame is the function. Returns -1 after reporting. */
int line_shares_add(struct line_shares *shares, struct sink *sink, function_id function, node_id stack,
                    uint64_t amount);

#endif
