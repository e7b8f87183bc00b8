/* What the reader and the writer of folded text must agree on. */
#ifndef FG_MODEL_FOLDED_SYNTAX_H
#define FG_MODEL_FOLDED_SYNTAX_H

#include "model/weight.h"

/* The `version` of the leading line. Text without that key is version 1. */
#define FOLDED_VERSION 1

/* If `*text` ends in blanks and a count, remove both. Otherwise it is unchanged, and the result says why. */
enum weight_syntax folded_take_count(struct slice *text, struct weight *count);

#endif
