/* What is kept of each stack, and under what names. The steps apply in the order of the fields. */
#ifndef FG_MODEL_SELECTION_H
#define FG_MODEL_SELECTION_H

#include "model/model.h"
#include "model/renaming.h"

/* Zeroed, it changes nothing. */
struct selection {
	struct renaming renaming;
	struct pattern_set focus, ignore, base, prune, hide;
	bool collapse_recursion;
	cli_list prefix; /* outermost first */
	bool names_lines;
};

extern const struct cli_option selection_options[];

void selection_release(struct selection *selection);

/* Whether it does anything, the last two steps apart; and whether it can leave out whole stacks. */
bool selection_changes_stacks(const struct selection *selection);
bool selection_drops_stacks(const struct selection *selection);

/* The profile is replaced. The call graph and the trace's spans are only renamed. */
void selection_apply(const struct selection *selection, struct model *model);

/* The same a frame at a time, without the prefix. It starts zeroed but for the first two fields. */
struct selector {
	const struct selection *selection;
	struct frames *frames;
	VECTOR(struct selector_verdict) verdicts; /* by function */
	struct intmap results;                    /* from a frame to what it becomes, plus one */
	struct buffer name;
};

/* What the callers so far have shown. It starts zeroed at the root. */
struct selector_state {
	frame_id last_function; /* that was kept, plus one */
	uint8_t matches;
};

enum selector_step {
	SELECTOR_SKIP,
	SELECTOR_PUSH,
	SELECTOR_REPLACE, /* the last frame that was kept: a recursion keeps its innermost line */
};

void selector_release(struct selector *selector);
/* Take a stack's next frame, going inwards, and set `*frame` to what it becomes. */
enum selector_step selector_step(struct selector *selector, struct selector_state *state, frame_id *frame);
/* Whether a stack that ends here is kept. */
bool selector_keeps(const struct selector *selector, struct selector_state state);

#endif
