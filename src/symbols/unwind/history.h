/* A thread's latest complete stack, and the frames that it has been seen to reach by more than one way. */
#ifndef FG_SYMBOLS_UNWIND_HISTORY_H
#define FG_SYMBOLS_UNWIND_HISTORY_H

#include "symbols/unwind.h"

/* How many return addresses must agree before two views of a stack are taken to be the same. */
#define MATCHING_FRAMES 3

struct trail_frame {
	uint64_t address, sp;
	uint64_t pc_slot; /* where on the stack its pc was found, or 0 */
	bool is_interrupted;
};

/* The frames of a stack, innermost first. */
struct trail {
	struct trail_frame *items;
	size_t count, capacity;
};

/* `*history` may be NULL. */
void unwind_history_remember(struct unwind_history **history, const struct trail *complete);

/* Whether the frame has been seen under different callers, so that it does not tell which it has now. */
bool unwind_history_is_ambiguous(const struct unwind_history *history, const struct trail_frame *frame);

/* Append the callers that the outermost frames of `cut` had when they were last seen. False if they are unknown. */
bool unwind_history_join(const struct unwind_history *history, struct trail *cut);

#endif
