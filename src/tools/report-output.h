/* The tables that fg-report prints: which of them, in what order, and fitted to the terminal. */
#ifndef FG_TOOLS_REPORT_OUTPUT_H
#define FG_TOOLS_REPORT_OUTPUT_H

#include "analysis/tables/tables.h"
#include "tools/filter.h"

struct sort_order {
	struct slice column; /* empty: each table's own order */
	enum sort_direction direction;
};

struct report_opts {
	const char *table_name;
	const struct table_kind *table; /* NULL: those that the input has */
	enum output_format format;      /* none: by the output's extension */
	size_t top;                     /* 0: the format's default */
	struct sort_order sort;
	bool shows_source, shows_callers;
};

/* Load the filter's operands and print their tables. Returns -1 after reporting. */
int report_print(struct filter *filter, const struct report_opts *opts);

#endif
