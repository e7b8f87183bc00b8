/* The syntax of perf's symbol names: offsets, inline chains and argument lists. */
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

/* Without the argument list and what follows it. Parentheses in template arguments, lambdas, `operator()`, anonymous
 * namespaces and Go receivers are part of the name. */
struct slice tidy_strip_arguments(struct slice function);

#endif
