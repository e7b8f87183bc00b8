/* Folded text: a line for each stack, sorted by the bytes of the stack. */
#ifndef FG_RENDER_EXPORT_FOLDED_H
#define FG_RENDER_EXPORT_FOLDED_H

#include "io/output.h"
#include "model/profile.h"

struct folded_opts {
	bool plain; /* no leading line that states the unit and layout */
	/* A profile with the same nodes whose stacks get a line, even where they weigh nothing here. NULL: the same
	 * one. */
	const struct profile *stacks_of;
};

/* Its frames must be functions. */
void folded_write(struct output *out, const struct profile *profile, const struct folded_opts *opts);

#endif
