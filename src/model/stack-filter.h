/* --focus, --ignore, --hide, --collapse-recursion and --prefix, applied in that order. */
#ifndef FG_MODEL_STACK_FILTER_H
#define FG_MODEL_STACK_FILTER_H

#include "base/cli.h"
#include "base/pattern.h"
#include "model/profile.h"

/* Zeroed, it changes nothing. */
struct stack_filter {
	struct pattern_set focus, ignore, hide;
	bool collapse_recursion;
	cli_list prefix; /* outermost first */
};

extern const struct cli_option stack_filter_options[];

void stack_filter_release(struct stack_filter *filter);

/* Takes ownership of `profile` and returns the filtered one, which may be the same. */
struct profile *stack_filter_apply(const struct stack_filter *filter, struct profile *profile);

#endif
