/* What the formats share in which a count follows each stack: DTrace, SystemTap, bcc and bpftrace. */
#ifndef FG_COLLAPSE_STACKS_COUNTED_H
#define FG_COLLAPSE_STACKS_COUNTED_H

#include "collapse/stacks/stack-text.h"

/* End the open stack with the count in `digits`, times `scale`. Returns -1 after reporting. */
int counted_add(struct stack_text *text, struct input *in, struct slice digits, uint64_t scale);

/* Whether the line is prose above the first that `is_frame` accepts, once trimmed. If so, the lines before it that were
 * taken for frames or keys are dropped too. */
bool counted_skip_banner(struct stack_text *text, struct slice line, bool (*is_frame)(struct slice line));

/* Where frames are indented, a line of several words that is not is stray. Skipping it returns as input_malformed
 * does. */
bool counted_is_stray(struct slice line);
int counted_skip_stray(struct input *in, struct slice line);

/* Drop the open stack, if it has frames, as a malformed one. It fits `end_input`. */
int counted_abandon(struct stack_text *text, struct input *in);

/* Whether the head has an indented count right below an indented line that `is_last_line` accepts, once trimmed. */
bool counted_probe(struct probe probe, bool (*is_last_line)(struct slice line));

/* The frame without an address that is the first of several words. */
struct slice counted_without_address(struct slice frame);

/* The frame without its last '+' and the offset after that. */
struct slice counted_without_offset(struct slice frame);

#endif
