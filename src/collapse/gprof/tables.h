/* The flat profile and the call graph of one gprof text, and how the two are joined. Zeroed tables are empty. */
#ifndef FG_COLLAPSE_GPROF_TABLES_H
#define FG_COLLAPSE_GPROF_TABLES_H

#include "collapse/gprof/syntax.h"
#include "model/sink.h"

/* A row of the flat profile, or a numbered function of the graph. */
struct gprof_row {
	uint32_t name;
	uint32_t position; /* in its table, as read */
	uint64_t self, calls;
	bool has_calls;
};

struct gprof_tables {
	struct strtab names;
	VECTOR(struct gprof_row) flat, nodes;
	VECTOR(struct graph_arc) arcs; /* between positions in `nodes` */
	struct intmap node_by_index, known_arcs;
	bool by_line; /* gprof -l: a function has many rows */
	bool is_bsd;  /* the flat rows have indexes */
};

void gprof_tables_release(struct gprof_tables *tables);

void gprof_tables_add_flat(struct gprof_tables *tables, const struct gprof_line *line);
/* The position of the function that a primary line or an arc names. A primary line also gives its figures. */
uint32_t gprof_tables_add_node(struct gprof_tables *tables, const struct gprof_line *line);
/* gprof prints most arcs twice, under the caller and under the callee; only the first counts. */
void gprof_tables_add_arc(struct gprof_tables *tables, uint32_t caller, uint32_t callee, uint64_t calls);

/* Append the functions and arcs to the sink's graph. After this the tables can only be released. */
void gprof_tables_emit(struct gprof_tables *tables, struct sink *sink);

#endif
