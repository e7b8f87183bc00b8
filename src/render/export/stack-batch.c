#include "render/export/stack-batch.h"

void stack_batch_follow(stack_batch *batch, const struct stack_link *links, struct stack_level stacks)
{
	batch->count = 0;
	for (node_id any = 1; any;) {
		VECTOR_PUSH(*batch, stacks);
		any = PROFILE_ROOT;
		for (size_t i = 0; i < STACK_BATCH_SIZE; i++) {
			any |= stacks.of[i];
			stacks.of[i] = links[stacks.of[i]].caller;
		}
	}
}
