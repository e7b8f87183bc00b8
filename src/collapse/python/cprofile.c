/* The dump of Python's cProfile, profile or pstats: a call graph, as a marshalled dictionary.
 *
 *     (file, line, name): (primitive calls, calls, own seconds, total seconds, callers)
 *
 * `callers` has the same keys. Its values are (calls, primitive calls, own seconds, total seconds), or from the module
 * profile only the calls. A call is primitive if the function was not running already. */
#include <inttypes.h>
#include <math.h>

#include "base/clock.h"
#include "collapse/format.h"
#include "collapse/python/marshal.h"

#define AMOUNT_MAX 0x1p63
#define EXEC_NAME "<built-in method builtins.exec>"
#define EXEC_CALLERS_MAX 64

struct cprofile {
	struct sink *sink;
	struct marshal marshal;
	struct strtab keys; /* in the order of the graph's functions, from `first` */
	VECTOR(frame_id) definitions;
	function_id first;
	struct buffer name;
	bool weighs_calls, lacks_calls;
	uint64_t total, negative_count;
};

struct figures {
	uint64_t calls, primitive_calls, self_ns, total_ns;
};

static void cprofile_release(struct cprofile *file)
{
	marshal_release(&file->marshal);
	strtab_release(&file->keys);
	mem_free(file->definitions.items);
	buffer_release(&file->name);
}

static struct marshal_value item(const struct cprofile *file, struct marshal_value value, size_t index)
{
	return marshal_item(&file->marshal, value, index);
}

static bool is_amount(struct marshal_value value, double scale)
{
	return value.type == MARSHAL_NUMBER && fabs(value.number) * scale < AMOUNT_MAX;
}

static uint64_t amount(struct marshal_value value, double scale)
{
	return (uint64_t)llround(fmax(value.number, 0) * scale);
}

static bool is_key(const struct cprofile *file, struct marshal_value key)
{
	return key.type == MARSHAL_TUPLE && key.count == 3 && item(file, key, 0).type == MARSHAL_STRING &&
	       is_amount(item(file, key, 1), 1) && item(file, key, 2).type == MARSHAL_STRING;
}

static bool has_figures(const struct cprofile *file, struct marshal_value row, size_t count)
{
	return row.type == MARSHAL_TUPLE && row.count == count && is_amount(item(file, row, 0), 1) &&
	       is_amount(item(file, row, 1), 1) && is_amount(item(file, row, 2), NS_PER_SECOND) &&
	       is_amount(item(file, row, 3), NS_PER_SECOND);
}

static bool is_row(const struct cprofile *file, struct marshal_value row)
{
	if (!has_figures(file, row, 5))
		return false;
	struct marshal_value callers = item(file, row, 4);
	if (callers.type != MARSHAL_DICT || callers.count % 2)
		return false;
	for (size_t i = 0; i < callers.count; i += 2) {
		struct marshal_value call = item(file, callers, i + 1);
		if (!is_key(file, item(file, callers, i)) || !(is_amount(call, 1) || has_figures(file, call, 4)))
			return false;
	}
	return true;
}

/* Built-in functions have the file "~". */
static function_id find_function(struct cprofile *file, struct marshal_value key)
{
	uint64_t parts[] = { item(file, key, 0).string, amount(item(file, key, 1), 1), item(file, key, 2).string };
	uint32_t index = strtab_intern(&file->keys, (struct slice){ (const char *)parts, sizeof(parts) });
	if (index < file->definitions.count)
		return file->first + index;
	struct slice path = strtab_get(&file->marshal.strings, (uint32_t)parts[0]);
	bool has_file = path.len && !slice_is(path, "~");
	file->name.len = 0;
	buffer_add(&file->name, strtab_get(&file->marshal.strings, (uint32_t)parts[2]));
	if (has_file) {
		const char *backslash = slice_find_last_byte(path, '\\');
		buffer_add_string(&file->name, " (");
		buffer_add(&file->name,
		           slice_basename(backslash ? slice_between(backslash + 1, slice_end(path)) : path));
		buffer_add_byte(&file->name, ')');
	}
	frame_id frame = sink_frame(file->sink, file->name.len ? buffer_slice(&file->name) : slice_from("[unknown]"));
	VECTOR_PUSH(file->definitions, has_file ? sink_frame_at_line(file->sink, frame, path, parts[1]) : frame);
	return callgraph_add_function(sink_graph(file->sink), frame);
}

/* Calls that no caller accounts for came from the code that turned the profiler on. */
static void add_callers(struct cprofile *file, function_id callee, struct figures all, struct marshal_value callers)
{
	struct callgraph *graph = sink_graph(file->sink);
	struct graph_arc entry = { .callee = callee, .calls = all.calls, .cost = all.total_ns };
	bool has_costs = true;
	for (size_t i = 0; i < callers.count; i += 2) {
		struct marshal_value call = item(file, callers, i + 1);
		struct graph_arc arc = { .caller = find_function(file, item(file, callers, i)), .callee = callee };
		has_costs &= call.type == MARSHAL_TUPLE;
		arc.calls = amount(call.type == MARSHAL_TUPLE ? item(file, call, 0) : call, 1);
		arc.cost = has_costs ? amount(item(file, call, 3), NS_PER_SECOND) : 0;
		entry.calls -= MIN_OF(entry.calls, arc.calls);
		entry.cost -= arc.caller == callee ? 0 : MIN_OF(entry.cost, arc.cost);
		arc.calls = MAX_OF(arc.calls, 1);
		if (sink_wants(file->sink)->keeps_lines)
			arc.site = file->definitions.items[arc.caller - file->first] + 1;
		VECTOR_PUSH(graph->arcs, arc);
	}
	if (entry.calls >= all.primitive_calls) /* so the others were within these */
		entry.cost = all.total_ns;
	entry.cost = has_costs ? entry.cost : 0;
	if (entry.calls)
		VECTOR_PUSH(graph->entries, entry);
}

static int add_row(struct cprofile *file, struct marshal_value key, struct marshal_value row)
{
	struct figures all = { amount(item(file, row, 1), 1), amount(item(file, row, 0), 1),
		               amount(item(file, row, 2), NS_PER_SECOND), amount(item(file, row, 3), NS_PER_SECOND) };
	uint64_t self = file->weighs_calls ? all.calls : all.self_ns;
	if (__builtin_add_overflow(file->total, self, &file->total))
		return sink_error(file->sink, "the counts add up to more than the limit of 2^64 - 1");
	file->negative_count += !file->weighs_calls && item(file, row, 2).number < 0;
	file->lacks_calls |= item(file, row, 1).number < 0;

	function_id id = find_function(file, key);
	struct callgraph *graph = sink_graph(file->sink);
	graph->functions.items[id].self += self;
	graph->functions.items[id].calls = all.calls;
	graph->functions.items[id].has_calls = true;
	if (self && sink_wants(file->sink)->keeps_lines)
		VECTOR_PUSH(graph->lines, (struct graph_line){ id, file->definitions.items[id - file->first], self });
	add_callers(file, id, all, item(file, row, 4));
	sink_count_records(file->sink, 1);
	return 0;
}

static int report_fault(struct cprofile *file, const char *fault, uint64_t offset)
{
	struct input *in = file->marshal.in;
	if (!fault)
		return -1;
	if (!file->total)
		return input_error(in, "%s (at byte %" PRIu64 ")", fault, offset);
	return input_damaged(in, "%s (at byte %" PRIu64 "); the functions before that are read", fault, offset);
}

static int read_rows(struct cprofile *file)
{
	struct marshal *marshal = &file->marshal;
	struct input *in = marshal->in;
	if (!marshal_open_dict(marshal))
		return report_fault(file, marshal->fault, 0);
	for (;;) {
		uint64_t offset = in->offset;
		struct marshal_value key, row;
		if (!marshal_read(marshal, &key) || (key.type != MARSHAL_END && !marshal_read(marshal, &row)))
			return report_fault(file, marshal->fault, in->offset);
		if (key.type == MARSHAL_END)
			break;
		if (key.type == MARSHAL_TUPLE && key.count == 1) /* a sampler's mark: its "calls" are samples */
			file->lacks_calls = true;
		else if (!is_key(file, key) || !is_row(file, row))
			return report_fault(file, "expected a function with its calls, times and callers", offset);
		else if (add_row(file, key, row) < 0)
			return -1;
	}
	if (input_fill(in, 1) < 0)
		return -1;
	return input_window(in).len ? report_fault(file, "there is more after the end of the profile", in->offset) : 0;
}

/* A single call of exec lasts as long as the one module that it runs, and little longer. */
static void give_own_exec(struct callgraph *graph, size_t first_arc, struct graph_arc *call)
{
	struct graph_arc *run = NULL;
	for (size_t i = first_arc; i < graph->arcs.count; i++) {
		struct graph_arc *arc = &graph->arcs.items[i];
		if (arc->caller == call->callee && arc->callee != arc->caller && arc->calls == 1 &&
		    arc->cost <= call->cost && arc->cost > (run ? run->cost : call->cost - call->cost / 10))
			run = arc;
	}
	if (!run)
		return;
	struct graph_function shared = graph->functions.items[call->callee];
	run->caller = call->callee = callgraph_add_function(graph, shared.name);
	graph->functions.items[call->callee].has_calls = shared.has_calls;
}

/* exec runs both the script and each import, which would make one recursion of all that lies between. */
static void part_execs(struct cprofile *file, size_t first_arc, size_t first_entry)
{
	struct callgraph *graph = sink_graph(file->sink);
	size_t count = graph->arcs.count - first_arc, tries = 0;
	for (size_t i = 0; i < count + graph->entries.count - first_entry && tries < EXEC_CALLERS_MAX; i++) {
		struct graph_arc *call =
			i < count ? &graph->arcs.items[first_arc + i] : &graph->entries.items[first_entry + i - count];
		frame_id name = graph->functions.items[call->callee].name;
		if (call->calls == 1 && graph->functions.items[call->callee].calls > 1 &&
		    slice_is(profile_frame_name(sink_profile(file->sink), name), EXEC_NAME)) {
			give_own_exec(graph, first_arc, call);
			tries++;
		}
	}
	for (size_t i = first_arc; file->weighs_calls && i < graph->arcs.count; i++)
		graph->arcs.items[i].cost = 0;
	for (size_t i = first_entry; file->weighs_calls && i < graph->entries.count; i++)
		graph->entries.items[i].cost = 0;
}

static int cprofile_read(void *sink, struct input *in)
{
	struct callgraph *graph = sink_graph(sink);
	CLEANUP(cprofile_release)
	struct cprofile file = { .sink = sink, .marshal.in = in, .first = (function_id)graph->functions.count };
	size_t first_arc = graph->arcs.count, first_entry = graph->entries.count;
	file.weighs_calls = sink_weighs(sink, "calls");
	sink_add_traits(sink, (struct profile_traits){ .icicle = true });
	if (sink_unit(sink, slice_from(file.weighs_calls ? "calls" : METRIC_UNIT_NS)) < 0 || read_rows(&file) < 0)
		return -1;
	part_execs(&file, first_arc, first_entry);
	if (file.lacks_calls && file.weighs_calls)
		return input_error(in, "--weight calls: this profile was sampled, and did not count calls");
	for (size_t i = file.first; file.lacks_calls && i < graph->functions.count; i++)
		graph->functions.items[i].has_calls = false;
	if (file.negative_count)
		diag_warn(in->diag,
		          "%s: functions with a negative time, which counts as 0: %" PRIu64
		          "; the profiler's bias is too high",
		          in->name, file.negative_count);
	return 0;
}

static enum probe_answer cprofile_probe(struct probe probe)
{
	return marshal_starts_dict_of_tuples(probe.head, 3) ? PROBE_CERTAIN : PROBE_NO;
}

const struct format cprofile_format = {
	.name = "cprofile",
	.description = "the call graph that Python's cProfile or pstats dumps",
	.probe = cprofile_probe,
	.is_binary = true,
	.read = cprofile_read,
};
