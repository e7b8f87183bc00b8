/* The tables that fg-report prints: which of them, in what order, and fitted to the terminal. */
#ifndef FG_TOOLS_REPORT_OUTPUT_H
#define FG_TOOLS_REPORT_OUTPUT_H

#include "analysis/tables/tables.h"
#include "tools/filter.h"

struct report_opts {
	const char *table_name;
	const struct table_kind *table; /* NULL: those that the input has */
	enum output_format format;      /* none: by the output's extension */
	struct table_order order;       /* a top of 0 is the format's default here */
	bool shows_source, shows_callers;
};

/* Load the filter's operands and print their tables. Returns -1 after reporting. */
int report_print(struct filter *filter, const struct report_opts *opts);

#endif
