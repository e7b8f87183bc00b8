/* What the readers of Java's stack traces share: their flags, and the names of methods. */
#ifndef FG_COLLAPSE_STACKS_JAVA_H
#define FG_COLLAPSE_STACKS_JAVA_H

#include "collapse/stacks/stack-text.h"

struct java_opts {
	bool omits_thread_name, has_thread_id, shortens_packages, omits_packages;
};

extern const struct cli_option java_thread_options[], java_exception_options[];

/* Whether the line is "at METHOD(SOURCE)", after any blanks. */
bool java_parse_frame(struct slice line, struct slice *method);

/* Push the method of such a line as the flags ask, with its source. `separator` stands between its package and its
 * class. */
int java_push_method(struct stack_text *text, struct slice line, struct slice method, char separator);

#endif
