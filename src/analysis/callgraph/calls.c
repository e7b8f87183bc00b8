#include "analysis/callgraph/calls.h"

enum {
	HIDDEN = 1,
	IGNORED = 2,
	BELOW_IGNORED = 4, /* some path to it has an ignored frame */
	REACHED = 8,       /* some path to it has none */
	BELOW_FOCUS = 16,
	ABOVE_FOCUS = 32,
	BELOW_BASE = 64,
	PRUNED = 128,
};

enum direction { TO_CALLEES, TO_CALLERS };

struct call_link {
	frame_id to;
	size_t next; /* 0: none */
};

/* Pass a mark along the arcs, but not to a function that has one of the `barriers`; with any of those, nor from
 * one that is pruned. */
static void spread(const struct model *model, struct function_calls *functions, uint8_t mark, enum direction direction,
                   uint8_t barriers)
{
	const struct callgraph *graph = &model->graph;
	size_t name_count = profile_function_count(model->profile), pending_count = 0;
	CLEANUP(mem_freep) size_t *first_link = mem_alloc(name_count, sizeof(*first_link));
	CLEANUP(mem_freep) struct call_link *links = mem_alloc(graph->arcs.count + 1, sizeof(*links));
	for (size_t i = 0; i < graph->arcs.count; i++) {
		frame_id caller = graph->functions.items[graph->arcs.items[i].caller].name;
		frame_id callee = graph->functions.items[graph->arcs.items[i].callee].name;
		if (barriers && functions[caller].marks & PRUNED)
			continue;
		frame_id from = direction == TO_CALLEES ? caller : callee;
		links[i + 1] = (struct call_link){ direction == TO_CALLEES ? callee : caller, first_link[from] };
		first_link[from] = i + 1;
	}

	CLEANUP(mem_freep) frame_id *pending = mem_alloc(name_count, sizeof(*pending));
	for (frame_id frame = 0; frame < name_count; frame++)
		if (functions[frame].marks & mark)
			pending[pending_count++] = frame;
	while (pending_count) {
		for (size_t i = first_link[pending[--pending_count]]; i; i = links[i].next) {
			if (functions[links[i].to].marks & (mark | barriers))
				continue;
			functions[links[i].to].marks |= mark;
			pending[pending_count++] = links[i].to;
		}
	}
}

static void apply_selection(const struct model *model, const struct selection *selection,
                            struct function_calls *functions)
{
	const struct profile *profile = model->profile;
	for (frame_id frame = 0; frame < profile_function_count(profile); frame++) {
		struct slice name = profile_frame_name(profile, frame);
		functions[frame].marks =
			(pattern_set_matches(&selection->hide, name) ? HIDDEN : 0) |
			(pattern_set_matches(&selection->ignore, name) ? IGNORED | BELOW_IGNORED : 0) |
			(!selection->base.newest || pattern_set_matches(&selection->base, name) ? BELOW_BASE : 0) |
			(pattern_set_matches(&selection->prune, name) ? PRUNED : 0);
	}
	for (size_t i = 0; i < model->graph.arcs.count; i++) {
		frame_id caller = model->graph.functions.items[model->graph.arcs.items[i].caller].name;
		frame_id callee = model->graph.functions.items[model->graph.arcs.items[i].callee].name;
		if (functions[caller].marks & PRUNED && caller != callee)
			functions[callee].marks |= BELOW_IGNORED;
	}
	spread(model, functions, BELOW_BASE, TO_CALLEES, IGNORED);
	spread(model, functions, BELOW_IGNORED, TO_CALLEES, 0);
	for (frame_id frame = 0; frame < profile_function_count(profile); frame++)
		if (!(functions[frame].marks & BELOW_IGNORED))
			functions[frame].marks |= REACHED;
	spread(model, functions, REACHED, TO_CALLEES, IGNORED);

	for (frame_id frame = 0; frame < profile_function_count(profile); frame++)
		if ((functions[frame].marks & REACHED) &&
		    (!selection->focus.newest ||
		     pattern_set_matches(&selection->focus, profile_frame_name(profile, frame))))
			functions[frame].marks |= BELOW_FOCUS | ABOVE_FOCUS;
	spread(model, functions, BELOW_FOCUS, TO_CALLEES, IGNORED);
	spread(model, functions, ABOVE_FOCUS, TO_CALLERS, IGNORED);
}

static void add_calls(struct function_calls *function, uint64_t count)
{
	function->count = calls_sum(function->count, count);
	function->known = true;
}

struct function_calls *calls_count(struct model *model, const struct selection *selection)
{
	const struct trace *trace = &model->trace;
	size_t most_names = profile_function_count(model->profile) + trace->series.count;
	struct function_calls *functions = mem_alloc(most_names, sizeof(*functions));
	for (size_t i = 0; i < trace->series.count; i++) {
		const struct span_series *series = trace->series.items[i];
		if (slice_is(series->kind, "scope"))
			add_calls(&functions[profile_frame(model->profile, series->name)], series->totals.count);
	}
	for (size_t i = 0; i < model->graph.functions.count; i++) {
		const struct graph_function *function = &model->graph.functions.items[i];
		if (function->has_calls)
			add_calls(&functions[function->name], function->calls);
	}
	if (trace->series.count || model->graph.functions.count)
		apply_selection(model, selection, functions);
	return functions;
}

bool calls_function_passes(const struct function_calls *function)
{
	return (function->marks & (REACHED | BELOW_BASE | HIDDEN)) == (REACHED | BELOW_BASE) &&
	       (function->marks & (BELOW_FOCUS | ABOVE_FOCUS));
}

bool calls_arc_passes(const struct function_calls *caller, const struct function_calls *callee)
{
	return calls_function_passes(caller) && calls_function_passes(callee) && !(caller->marks & PRUNED) &&
	       ((caller->marks & BELOW_FOCUS) || (callee->marks & ABOVE_FOCUS));
}
