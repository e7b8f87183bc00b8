/* From the callers of a folded line, "a;b;" of "a;b;c 1", to their node, without walking each frame.
 *
 * In sorted text a line shares most of its frames with the line before, and those cost only a comparison. Once the text
 * has turned out to be shuffled, the callers are looked up whole instead: see prefix-cache.h. In a large profile each
 * look-up waits for memory, so those of the lines that the input has buffered are made together. */
#ifndef FG_COLLAPSE_STACKS_FOLDED_CALLERS_H
#define FG_COLLAPSE_STACKS_FOLDED_CALLERS_H

#include "model/sink.h"

struct folded_callers;

/* For the sink's current input. */
struct folded_callers *folded_callers_new(struct sink *sink);
void folded_callers_free(struct folded_callers *callers);

/* The first newline of the input's window, if it has been found in looking ahead; else NULL. */
const char *folded_callers_next_newline(const struct folded_callers *callers, const struct input *in);

/* `*stack` is the line that the input has just given, without its count. Walk down all of its frames but the last,
 * which is left in it. Returns -1 after reporting. */
int folded_callers_walk(struct folded_callers *callers, struct slice *stack, node_id *caller);

/* As sink_frame, but quicker for what that has left. */
frame_id folded_callers_leaf(struct folded_callers *callers, struct slice name);

#endif
