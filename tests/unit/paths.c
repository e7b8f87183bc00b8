#include "analysis/callgraph/paths.h"
#include "analysis/functions.h"
#include "render/export/folded.h"
#include "unit.h"

static struct diag quiet = { .tool = "test", .quiet = true };

static void add_functions(struct callgraph *graph, struct sink *sink, const uint64_t *self, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		char name[NUMBER_TEXT_MAX];
		function_id id =
			callgraph_add_function(graph, sink_frame(sink, (struct slice){ name, number_format(name, i) }));
		graph->functions.items[id].self = self[i];
	}
}

static const struct {
	const char *name;
	uint64_t self[4];
	struct {
		function_id caller, callee;
		uint64_t calls, cost;
	} arcs[6];
	const char *stacks;
} cases[] = {
	{ "shared by calls",
	  { 1, 0, 0, 100 },
	  { { 0, 1, 1, 0 }, { 0, 2, 1, 0 }, { 1, 3, 20, 0 }, { 2, 3, 10, 0 }, { 1, 3, 10, 0 } },
	  "0 1\n0;1;3 75\n0;2;3 25\n" },
	{ "or by their costs",
	  { 0, 0, 0, 100 },
	  { { 0, 3, 9, 0 }, { 1, 3, 9, 5 }, { 2, 3, 1, 10 }, { 2, 3, 1, 5 } },
	  "1;3 25\n2;3 75\n" },
	{ "recursion is no caller",
	  { 0, 8, 0, 3 },
	  { { 0, 1, 1, 0 }, { 1, 1, 99, 0 }, { 2, 3, 0, 0 } },
	  "0;1 8\n3 3\n" },
	{ "a cycle is shared as a whole",
	  { 0, 0, 40, 80 },
	  { { 0, 2, 3, 0 }, { 1, 3, 1, 0 }, { 2, 3, 500, 0 }, { 3, 2, 500, 0 } },
	  "0;2 30\n0;2;3 60\n1;3 20\n1;3;2 10\n" },
	{ "a cycle that nobody calls",
	  { 1, 2, 4, 0 },
	  { { 0, 1, 1, 0 }, { 1, 0, 1, 0 }, { 1, 2, 1, 0 } },
	  "0 1\n0;1 2\n0;1;2 4\n" },
};

UNIT_TEST(paths, small_graphs)
{
	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		CLEANUP(sink_freep) struct sink *sink = sink_new(&(struct sink_opts){ 0 }, &quiet);
		const struct profile *profile = sink_profile(sink);
		struct callgraph *graph = sink_graph(sink);
		add_functions(graph, sink, cases[i].self, ARRAY_LEN(cases[i].self));
		for (size_t arc = 0; arc < ARRAY_LEN(cases[i].arcs); arc++)
			VECTOR_PUSH(graph->arcs,
			            (struct graph_arc){ cases[i].arcs[arc].caller, cases[i].arcs[arc].callee,
			                                cases[i].arcs[arc].calls, .cost = cases[i].arcs[arc].cost });
		CU_ASSERT(paths_add(sink) == 0);

		CLEANUP(buffer_release) struct buffer text = { 0 };
		CLEANUP(output_freep) struct output *out = output_to_buffer(&text);
		folded_write(out, profile, &(struct folded_opts){ .plain = true });
		output_flush(out);
		UNIT_CHECK(slice_is(buffer_slice(&text), cases[i].stacks), "%s: %s", cases[i].name,
		           buffer_string(&text));
	}
}

/* Most calls go a short way forward, which multiplies the paths; `back_percent` of them make cycles. */
static void check_random_graph(uint64_t seed, uint32_t count, unsigned back_percent)
{
	CLEANUP(sink_freep) struct sink *sink = sink_new(&(struct sink_opts){ 0 }, &quiet);
	const struct profile *profile = sink_profile(sink);
	struct callgraph *graph = sink_graph(sink);
	CLEANUP(mem_freep) uint64_t *self = mem_alloc(count, sizeof(*self));
	for (size_t i = 0; i < count; i++)
		self[i] = unit_random(&seed) >> (20 + unit_random(&seed) % 44);
	add_functions(graph, sink, self, count);
	for (size_t i = 0; i < (size_t)count * 10; i++) {
		function_id from = unit_random(&seed) % count, to = from + unit_random(&seed) % 30;
		bool goes_back = unit_random(&seed) % 100 < back_percent;
		if (to < count)
			callgraph_add_arc(graph, goes_back ? to : from, goes_back ? from : to,
			                  unit_random(&seed) % 1000);
	}
	CU_ASSERT(paths_add(sink) == 0);

	CLEANUP(mem_freep) struct function_weights *weights = functions_weigh(profile, METRIC_SHOWN);
	size_t wrong = !weight_is_zero(profile_self(profile, METRIC_SHOWN, PROFILE_ROOT));
	for (size_t i = 0; i < count; i++)
		wrong += weights[graph->functions.items[i].name].self.whole != self[i];
	UNIT_CHECK(!wrong, "%zu of %u functions have the wrong weight", wrong, count);
	UNIT_CHECK(profile->node_count < 500000, "%u functions make %zu nodes", count, profile->node_count);
}

UNIT_TEST(paths, each_function_keeps_its_weight)
{
	for (unsigned seed = 1; seed <= 12; seed++)
		check_random_graph(seed, seed * 5, seed % 3);
	check_random_graph(1, 5000, 0);
	check_random_graph(2, 5000, 1);
	check_random_graph(3, 5000, 30);
}
