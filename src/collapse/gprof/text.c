/* The text that gprof prints: a flat profile, a call graph, or both in either order. */
#include "collapse/count.h"
#include "collapse/format.h"
#include "collapse/gprof/common.h"
#include "collapse/gprof/tables.h"

/* Where we are in an entry of the call graph. */
enum entry_part { AMONG_CALLERS, AMONG_CALLEES, AMONG_MEMBERS };

struct report {
	struct sink *sink;
	struct gprof_tables tables;
	bool counts_cycles;
	uint64_t scale;                /* from a column's unit to the profile's unit */
	enum gprof_line_kind previous; /* the kind of the line before */

	enum entry_part part;
	uint32_t primary;
	VECTOR(struct graph_arc) callers; /* their callee is yet to come */
};

static void report_release(struct report *report)
{
	gprof_tables_release(&report->tables);
	mem_free(report->callers.items);
}

static bool is_heading(struct slice line)
{
	line = slice_trim(line);
	return slice_is(line, "Flat profile:") || slice_starts_with(line, "Each sample counts as ") ||
	       slice_starts_with(line, "granularity: each sample hit covers ");
}

/* A translated flat profile is known by its first row, below a heading that starts with '%'. */
static enum probe_answer text_probe(struct probe probe)
{
	bool has_percent_heading = false;
	struct slice line;
	while (probe_next_line(&probe, &line)) {
		if (probe_is_folded(line))
			continue;
		enum gprof_line_kind kind = gprof_parse_line(line).kind;
		if (is_heading(line) || kind == GPROF_PRIMARY || (kind == GPROF_FLAT && has_percent_heading))
			return PROBE_CERTAIN;
		has_percent_heading |= slice_starts_with(slice_trim_left(line), "% ");
	}
	return PROBE_NO;
}

/* Simulators count cycles, and put the scale of each column in a line of its own: "(K)  (K)". */
static void read_heading(struct report *report, struct slice line)
{
	struct slice first = slice_next_word(&line), second = slice_next_word(&line), third = slice_next_word(&line);
	if (slice_is(second, "cycles") && (slice_is(first, "cycles") || slice_is(third, "cycles"))) {
		report->counts_cycles = true;
		report->scale = 1;
	}
	if (first.len != 3 || first.ptr[0] != '(' || first.ptr[2] != ')')
		return;
	static const struct {
		const char *mark;
		uint64_t scale;
	} scales[] = { { "(K)", 1000 }, { "(M)", 1000000 }, { "(G)", 1000000000 } };
	for (size_t i = 0; i < ARRAY_LEN(scales); i++) {
		if (slice_is(second, scales[i].mark)) {
			report->counts_cycles = true;
			report->scale = scales[i].scale;
		}
	}
}

static void read_primary(struct report *report, const struct gprof_line *line)
{
	report->primary = gprof_tables_add_node(&report->tables, line);
	for (size_t i = 0; i < report->callers.count; i++)
		gprof_tables_add_arc(&report->tables, report->callers.items[i].caller, report->primary,
		                     report->callers.items[i].calls);
	gprof_tables_add_arc(&report->tables, report->primary, report->primary, line->recursive_calls);
}

static void read_arc(struct report *report, const struct gprof_line *line)
{
	if (report->part == AMONG_MEMBERS)
		return;
	uint32_t node = gprof_tables_add_node(&report->tables, line);
	if (report->part == AMONG_CALLEES)
		gprof_tables_add_arc(&report->tables, report->primary, node, line->calls);
	else
		VECTOR_PUSH(report->callers, (struct graph_arc){ .caller = node, .calls = line->calls });
}

static void enter(struct report *report, enum entry_part part)
{
	report->part = part;
	report->callers.count = 0;
}

/* Prose surrounds the tables, so a line is malformed only if it follows a row and starts as one. */
static int read_other(struct report *report, struct input *in, struct slice text)
{
	text = slice_trim(text);
	if (report->previous != GPROF_OTHER && text.len && (is_digit(text.ptr[0]) || text.ptr[0] == '['))
		return input_malformed(in, "expected a row of gprof's tables, found '%s'", DIAG_EXCERPT(text));
	read_heading(report, text);
	return 0;
}

static int read_line(struct report *report, struct input *in, struct slice text)
{
	struct gprof_line line = gprof_parse_line(text);
	int status = 0;
	if (line.kind != GPROF_OTHER && (count_parse_decimal(in, line.text.self, report->scale, &line.self) < 0 ||
	                                 count_parse(in, line.text.calls, &line.calls) < 0 ||
	                                 count_parse(in, line.text.recursive_calls, &line.recursive_calls) < 0))
		return -1;
	switch (line.kind) {
	case GPROF_FLAT:
		gprof_tables_add_flat(&report->tables, &line);
		sink_count_records(report->sink, 1);
		if (in->line_is_cut)
			status = input_damaged(in, "the last line has no end, so the name '%s' may be cut off",
			                       DIAG_EXCERPT(line.name));
		break;
	case GPROF_PRIMARY:
		read_primary(report, &line);
		sink_count_records(report->sink, 1);
		enter(report, AMONG_CALLEES);
		break;
	case GPROF_CYCLE:
		enter(report, AMONG_MEMBERS);
		break;
	case GPROF_ARC:
		read_arc(report, &line);
		break;
	case GPROF_RULE:
		enter(report, AMONG_CALLERS);
		break;
	case GPROF_OTHER:
		status = read_other(report, in, text);
		break;
	}
	report->previous = line.kind;
	return status;
}

/* Whether the line belongs to another report, as in `cat a.txt b.txt`. Its indexes would mean other functions. */
static bool starts_next_report(const struct report *report, struct slice text)
{
	const struct gprof_tables *tables = &report->tables;
	text = slice_trim(text);
	if (slice_is(text, "Flat profile:"))
		return tables->flat.count > 0;
	if (slice_starts_with(text, "index ") && slice_contains(text, "self"))
		return tables->nodes.count > 0 && slice_contains(text, "called");
	return false;
}

static int text_read(void *sink, struct input *in)
{
	struct report report CLEANUP(report_release) = { .sink = sink, .scale = NS_PER_SECOND };
	function_id first = (function_id)sink_graph(report.sink)->functions.count;
	struct slice line;
	int status;
	while ((status = input_next_line(in, &line)) > 0) {
		if (starts_next_report(&report, line)) {
			gprof_tables_emit(&report.tables, sink);
			gprof_tables_release(&report.tables);
			enter(&report, AMONG_CALLERS);
		}
		if (read_line(&report, in, line) < 0)
			return -1;
	}
	if (status < 0)
		return -1;
	gprof_tables_emit(&report.tables, sink);
	return gprof_close_graph(sink, first, report.counts_cycles ? "cycles" : METRIC_UNIT_NS);
}

const struct format gprof_format = {
	.name = "gprof",
	.description = "the flat profile and call graph that gprof prints",
	.probe = text_probe,
	.read = text_read,
};
