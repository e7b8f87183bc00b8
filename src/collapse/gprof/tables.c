#include "collapse/gprof/tables.h"

#include <stdlib.h>

#include "collapse/gprof/common.h"

void gprof_tables_release(struct gprof_tables *tables)
{
	strtab_release(&tables->names);
	mem_free(tables->flat.items);
	mem_free(tables->nodes.items);
	mem_free(tables->arcs.items);
	intmap_release(&tables->node_by_index);
	intmap_release(&tables->known_arcs);
	*tables = (struct gprof_tables){ 0 };
}

static struct gprof_row new_row(struct gprof_tables *tables, struct slice name, size_t position)
{
	tables->by_line |= gprof_chop_source_line(&name);
	return (struct gprof_row){ .name = strtab_intern(&tables->names, name), .position = (uint32_t)position };
}

static void set_figures(struct gprof_row *row, const struct gprof_line *line)
{
	row->self = line->self;
	row->calls = line->calls;
	row->has_calls = line->text.calls.len > 0;
}

void gprof_tables_add_flat(struct gprof_tables *tables, const struct gprof_line *line)
{
	struct gprof_row row = new_row(tables, line->name, tables->flat.count);
	set_figures(&row, line);
	VECTOR_PUSH(tables->flat, row);
	tables->is_bsd |= line->index != 0;
}

uint32_t gprof_tables_add_node(struct gprof_tables *tables, const struct gprof_line *line)
{
	uint32_t *known = intmap_put(&tables->node_by_index, line->index);
	if (!*known) {
		VECTOR_PUSH(tables->nodes, new_row(tables, line->name, tables->nodes.count));
		*known = (uint32_t)tables->nodes.count;
	}
	if (line->kind == GPROF_PRIMARY)
		set_figures(&tables->nodes.items[*known - 1], line);
	return *known - 1;
}

void gprof_tables_add_arc(struct gprof_tables *tables, uint32_t caller, uint32_t callee, uint64_t calls)
{
	uint32_t *known = intmap_put(&tables->known_arcs, intmap_pair(caller, callee));
	if (!*known && calls)
		VECTOR_PUSH(tables->arcs, (struct graph_arc){ .caller = caller, .callee = callee, .calls = calls });
	*known = 1;
}

/* By name, then heaviest first. */
static int compare_rows(const void *left, const void *right)
{
	const struct gprof_row *a = left, *b = right;
	if (a->name != b->name)
		return a->name < b->name ? -1 : 1;
	if (a->self != b->self)
		return a->self > b->self ? -1 : 1;
	if (a->calls != b->calls)
		return a->calls > b->calls ? -1 : 1;
	return (a->position > b->position) - (a->position < b->position);
}

static void sort_rows(struct gprof_row *rows, size_t count)
{
	if (count)
		qsort(rows, count, sizeof(*rows), compare_rows);
}

/* macOS puts '_' before every symbol, and AIX '.'. */
static const char *symbol_prefix(const struct gprof_tables *tables)
{
	if (!tables->is_bsd || strtab_find(&tables->names, slice_from("main")) != STRTAB_NONE)
		return "";
	if (strtab_find(&tables->names, slice_from("_main")) != STRTAB_NONE)
		return "_";
	return strtab_find(&tables->names, slice_from(".main")) != STRTAB_NONE ? "." : "";
}

static function_id add_function(const struct gprof_tables *tables, struct sink *sink, uint32_t name, const char *prefix)
{
	struct slice text = strtab_get(&tables->names, name);
	if (text.len > 1)
		slice_eat(&text, prefix);
	return callgraph_add_function(sink_graph(sink), gprof_frame(sink, text));
}

static void add_figures(struct graph_function *function, const struct gprof_row *row)
{
	function->self = gprof_add(function->self, row->self);
	function->calls = gprof_add(function->calls, row->calls);
	function->has_calls |= row->has_calls;
}

/* Flat rows have no index, and static functions may share a name. Both tables give the same figures, though, so in
 * sorted order the rows of one name pair off. Where they differ, the flat profile's figures count. */
static void emit_functions(struct gprof_tables *tables, struct sink *sink, function_id *function_of_node)
{
	const char *prefix = symbol_prefix(tables);
	const struct gprof_row *flat = tables->flat.items, *nodes = tables->nodes.items;
	size_t row = 0, node = 0;
	for (uint32_t name = 0; name < tables->names.count; name++) {
		function_id id = 0;
		for (size_t seen = 0, first_row = row;; seen++) {
			bool has_row = row < tables->flat.count && flat[row].name == name;
			bool has_node = node < tables->nodes.count && nodes[node].name == name;
			if (!has_row && !has_node)
				break;
			if (!seen || !tables->by_line)
				id = add_function(tables, sink, name, prefix);
			if (has_row)
				add_figures(&sink_graph(sink)->functions.items[id], &flat[row++]);
			else if (!tables->by_line || row == first_row)
				add_figures(&sink_graph(sink)->functions.items[id], &nodes[node]);
			if (has_node)
				function_of_node[nodes[node++].position] = id;
		}
	}
}

/* With -l, a function that calls itself does so from another row, and gprof counts that as a call from elsewhere. */
static void discount_recursion(struct graph_function *function, uint64_t calls)
{
	function->calls -= MIN_OF(function->calls, calls);
}

void gprof_tables_emit(struct gprof_tables *tables, struct sink *sink)
{
	function_id *function_of_node = mem_alloc(tables->nodes.count, sizeof(*function_of_node));
	sort_rows(tables->flat.items, tables->flat.count);
	sort_rows(tables->nodes.items, tables->nodes.count);
	emit_functions(tables, sink, function_of_node);
	for (size_t i = 0; i < tables->arcs.count; i++) {
		struct graph_arc arc = tables->arcs.items[i];
		function_id caller = function_of_node[arc.caller], callee = function_of_node[arc.callee];
		callgraph_add_arc(sink_graph(sink), caller, callee, arc.calls);
		if (caller == callee && arc.caller != arc.callee)
			discount_recursion(&sink_graph(sink)->functions.items[callee], arc.calls);
	}
	mem_free(function_of_node);
}
