/* The syntax of symbols as profilers print them: offsets, inline chains, argument lists and modules. */
#ifndef FG_MODEL_TIDY_H
#define FG_MODEL_TIDY_H

#include "base/slice.h"

#define TIDY_ANONYMOUS_NAMESPACE "(anonymous namespace)"

/* Without a final "+0x1f". */
struct slice tidy_strip_offset(struct slice symbol);

/* A walk over the functions of "caller->callee->...", the form in which Java agents name inlined code. */
struct tidy_chain {
	struct slice rest;
	bool balanced; /* else brackets tell nothing, and every arrow splits */
};

struct tidy_chain tidy_chain_start(struct slice symbol);
bool tidy_chain_next(struct tidy_chain *chain, struct slice *function);

/* Without the argument list and what follows it. Parentheses in template arguments, lambdas, `operator()`, scopes,
 * Go receivers and the path of a script are part of the name. */
struct slice tidy_strip_arguments(struct slice function);

/* The '(' of a group that ends the text and follows a blank, as a module does, or NULL. */
const char *tidy_final_group(struct slice text);

#endif
