/* The tables that can be made of a model. A new one is a file that defines a table_kind, and a row in tables.c. */
#ifndef FG_ANALYSIS_TABLES_TABLES_H
#define FG_ANALYSIS_TABLES_TABLES_H

#include "analysis/preorder.h"
#include "model/model.h"
#include "model/selection.h"
#include "model/table.h"

#define TABLE_NOTE_ESTIMATED "Totals are estimated from call counts."

struct table_source {
	struct model *model;               /* builders may add names to it, and sort its durations */
	const struct profile *functions;   /* the projection of its profile */
	const struct selection *selection; /* that its profile went through */
	bool shows_callers;                /* in the tree */
	size_t text_width;                 /* of the lines that people are to read; 0 if the rows are for programs */
	struct preorder *preorder; /* of the functions; zeroed until a table needs it, and the caller's to release */
};

const struct preorder *table_source_preorder(const struct table_source *source);

struct table_kind {
	const char *name, *title;
	const char *needs; /* completes "the input has no ..." */
	const struct table_column *columns;
	void (*add_rows)(struct table *table, const struct table_source *source);

	bool is_incidental; /* unless it is asked for, it is brief, and left out where it says little */
	bool is_on_request;
	bool needs_lines, needs_threads;
	bool is_ordered; /* its rows mean something only in their order */
};

extern const struct table_kind table_flat, table_lines, table_threads, table_graph, table_tree;
extern const struct table_kind table_spans, table_counters, table_batches, table_elements, table_frames;

/* In the order in which they are printed. */
extern const struct table_kind *const table_kinds[];
extern const size_t table_kind_count;

/* NULL if there is none of that name. */
const struct table_kind *table_kind_find(const char *name);

/* The table has no rows if the model has nothing of the kind. It borrows from the model, and from the source's
 * projection. */
struct table table_build(const struct table_kind *kind, const struct table_source *source, struct table_order order);

#endif
