/* The lines of gprof's tables. They are known by shape alone, since headings are translated and numbers outgrow their
 * columns. */
#ifndef FG_COLLAPSE_GPROF_SYNTAX_H
#define FG_COLLAPSE_GPROF_SYNTAX_H

#include "base/slice.h"

enum gprof_line_kind {
	GPROF_OTHER,
	GPROF_FLAT,    /* PERCENT CUMULATIVE SELF [CALLS SELF/CALL TOTAL/CALL] NAME */
	GPROF_PRIMARY, /* [N] PERCENT SELF CHILDREN [CALLS[+RECURSIVE]] NAME [N] */
	GPROF_CYCLE,   /* the primary line of a cycle as a whole */
	GPROF_ARC,     /* [SELF CHILDREN] CALLS[/ALL] NAME [N] */
	GPROF_RULE,    /* the dashes that end an entry */
};

struct gprof_line {
	enum gprof_line_kind kind;
	struct slice name; /* without index and cycle */
	uint64_t index;
	struct {
		struct slice self, calls, recursive_calls; /* empty if the line has none */
	} text;
	uint64_t self, calls, recursive_calls; /* left to the caller, who knows the unit */
};

struct gprof_line gprof_parse_line(struct slice text);

/* Remove the " (FILE:LINE @ ADDRESS)" of `gprof -l`, and say whether it was there. */
bool gprof_chop_source_line(struct slice *name);

#endif
