/* Following several stacks to their roots in step. In a large tree each step waits for memory, and so they wait
 * together. A zeroed batch is ready for use. */
#ifndef FG_RENDER_EXPORT_STACK_BATCH_H
#define FG_RENDER_EXPORT_STACK_BATCH_H

#include "model/profile.h"

#define STACK_BATCH_SIZE 16

/* What a writer keeps for each node. The root's is zeroed. */
struct stack_link {
	uint32_t id; /* that it writes */
	node_id caller;
};

struct stack_level {
	node_id of[STACK_BATCH_SIZE];
};

/* Each stack's nodes from the innermost, and then PROFILE_ROOT at least once. */
typedef VECTOR(struct stack_level) stack_batch;

void stack_batch_follow(stack_batch *batch, const struct stack_link *links, struct stack_level stacks);

#endif
