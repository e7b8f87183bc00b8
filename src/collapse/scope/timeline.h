/* The last calls of each thread, which a scope file has under FG_SCOPE_TIMELINE. A zeroed timeline is empty. */
#ifndef FG_COLLAPSE_SCOPE_TIMELINE_H
#define FG_COLLAPSE_SCOPE_TIMELINE_H

#include "model/sink.h"

/* What a path of scopes weighs that no sample with a time has taken yet. */
struct scope_weight {
	node_id node;
	uint64_t left;
	bool is_leaf;
};

struct scope_call {
	struct span span;
	uint32_t path, thread;
};

struct scope_timeline {
	VECTOR(struct scope_thread) threads;
	VECTOR(struct scope_call) calls;
};

void scope_timeline_release(struct scope_timeline *timeline);

/* The calls that follow are this thread's. */
void scope_timeline_add_thread(struct scope_timeline *timeline, struct sink *sink, struct sampled_thread thread,
                               bool has_earlier_calls);
/* False if there is no thread yet. `path` numbers the weights. */
bool scope_timeline_add_call(struct scope_timeline *timeline, uint32_t path, struct span span);

/* Give the sink all of the weights, with times as far as the calls go back, and the threads' lanes. It leaves the
 * timeline empty. Returns -1 after reporting. */
int scope_timeline_give(struct scope_timeline *timeline, struct sink *sink, struct scope_weight *weights, size_t count,
                        bool weighs_calls);

#endif
