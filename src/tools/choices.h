/* The flags that every tool has for choosing what to count, and under what names. */
#ifndef FG_TOOLS_CHOICES_H
#define FG_TOOLS_CHOICES_H

#include "model/selection.h"
#include "model/sink.h"

/* Zeroed, it changes nothing. */
struct choices {
	struct sink_opts sink;
	struct selection selection;
};

/* `choices` must outlive the parsing. */
void choices_add_groups(struct choices *choices, struct cli *cli);
void choices_release(struct choices *choices);

/* Once the flags are parsed, and the tool has said what its output keeps. */
struct sink *choices_new_sink(struct choices *choices, struct diag *diag);

/* Say that --demangle would help, if much of the profile is in mangled names. */
void choices_hint(const struct choices *choices, const struct profile *profile, struct diag *diag);
/* The same for --rename. */
void choices_hint_at_numbers(const struct choices *choices, const struct trace *trace, struct diag *diag);

/* What leaves `profile`, which has yet to pass the selection, empty after it; it follows the input's name. */
const char *choices_explain_emptiness(const struct choices *choices, const struct profile *profile);

#endif
