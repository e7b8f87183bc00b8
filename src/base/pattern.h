/* Unanchored POSIX extended regular expressions, any of which may match. A zeroed set matches nothing. */
#ifndef FG_BASE_PATTERN_H
#define FG_BASE_PATTERN_H

#include "base/cli.h"

struct pattern;

/* Returns NULL, with `*expected` set as by a cli_parser, if it is not valid. */
struct pattern *pattern_new(const char *expression, const char **expected);
void pattern_free(struct pattern *pattern);
/* Append `text`, which must be followed by a NUL, with each match replaced. */
void pattern_replace(const struct pattern *pattern, struct slice text, struct slice replacement, struct buffer *out);

struct pattern_set {
	struct pattern *newest; /* NULL: the set is empty */
};

void pattern_set_release(struct pattern_set *set);

/* Adds an expression to the struct pattern_set in `field`. */
cli_parser pattern_set_parse;

/* `text` must be followed by a NUL, as interned names are. */
bool pattern_set_matches(const struct pattern_set *set, struct slice text);

#endif
