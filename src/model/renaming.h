/* --demangle and --rename, applied in that order. */
#ifndef FG_MODEL_RENAMING_H
#define FG_MODEL_RENAMING_H

#include "base/pattern.h"

struct rename_rule {
	struct pattern *pattern;
	struct slice replacement;
};

typedef VECTOR(struct rename_rule) rename_rules;

/* Zeroed, it changes nothing. */
struct renaming {
	bool demangles;
	rename_rules rules;
};

/* Adds RE=TEXT to the rename_rules in `field`. */
cli_parser rename_rules_parse;

void renaming_release(struct renaming *renaming);

static inline bool renaming_is_given(const struct renaming *renaming)
{
	return renaming->demangles || renaming->rules.count;
}

/* The result is in `room`, and is followed by a NUL. */
struct slice renaming_apply(const struct renaming *renaming, struct slice name, struct buffer *room);

#endif
