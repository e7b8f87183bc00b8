#include "model/selection.h"

#include "model/projection.h"

enum { JUDGED = 1, FOCUSED = 2, IGNORED = 4, BASED = 8, PRUNED = 16, HIDDEN = 32 };

struct selector_verdict {
	frame_id renamed;
	uint8_t matches;
};

#define PATTERN(name, field, text)                                                                                     \
	{                                                                                                              \
		CLI_OPTION(name, "RE", pattern_set_parse, struct selection, field), .help = (text)                     \
	}

const struct cli_option selection_options[] = {
	{ CLI_OPTION("demangle", NULL, cli_flag, struct selection, renaming.demangles),
	  .help = "demangle C++ and Rust names, and drop Rust's hashes" },
	{ CLI_OPTION("rename", "RE=TEXT", rename_rules_parse, struct selection, renaming.rules),
	  .help = "replace each match in the name of a frame or span" },
	PATTERN("focus", focus, "keep only stacks with a frame that matches (POSIX extended; repeat for \"or\")"),
	PATTERN("ignore", ignore, "drop stacks with a frame that matches"),
	PATTERN("base", base, "start each stack at its outermost match, and drop those with none"),
	PATTERN("prune", prune, "end each stack at its outermost match"),
	PATTERN("hide", hide, "remove matching frames; their weight goes to the caller"),
	{ CLI_OPTION("collapse-recursion", NULL, cli_flag, struct selection, collapse_recursion),
	  .help = "merge a function's direct calls to itself" },
	{ CLI_OPTION("prefix", "FRAME", cli_append, struct selection, prefix),
	  .help = "put every stack on top of this frame" },
	{ CLI_OPTION("lines", NULL, cli_flag, struct selection, names_lines),
	  .help = "name frames FUNCTION (FILE:LINE)" },
	{ 0 },
};

void selection_release(struct selection *selection)
{
	renaming_release(&selection->renaming);
	pattern_set_release(&selection->focus);
	pattern_set_release(&selection->ignore);
	pattern_set_release(&selection->base);
	pattern_set_release(&selection->prune);
	pattern_set_release(&selection->hide);
	mem_free(selection->prefix.items);
}

bool selection_drops_stacks(const struct selection *selection)
{
	return selection->focus.newest || selection->ignore.newest || selection->base.newest;
}

bool selection_changes_stacks(const struct selection *selection)
{
	return renaming_is_given(&selection->renaming) || selection_drops_stacks(selection) ||
	       selection->prune.newest || selection->hide.newest || selection->collapse_recursion;
}

void selector_release(struct selector *selector)
{
	mem_free(selector->verdicts.items);
	intmap_release(&selector->results);
	buffer_release(&selector->name);
}

/* Patterns run once for each function, not for each node. One that is renamed to nothing is hidden. */
static struct selector_verdict judge(struct selector *selector, frame_id function)
{
	const struct selection *selection = selector->selection;
	while (selector->verdicts.count <= function)
		VECTOR_PUSH(selector->verdicts, (struct selector_verdict){ 0 });
	struct selector_verdict *verdict = &selector->verdicts.items[function];
	if (verdict->matches)
		return *verdict;

	struct slice original = frames_name(selector->frames, function);
	verdict->renamed = function;
	if (renaming_is_given(&selection->renaming))
		verdict->renamed = frames_add_function(selector->frames,
		                                       renaming_apply(&selection->renaming, original, &selector->name));
	struct slice name = frames_name(selector->frames, verdict->renamed);
	verdict->matches = JUDGED | (pattern_set_matches(&selection->focus, name) ? FOCUSED : 0) |
	                   (pattern_set_matches(&selection->ignore, name) ? IGNORED : 0) |
	                   (pattern_set_matches(&selection->base, name) ? BASED : 0) |
	                   (pattern_set_matches(&selection->prune, name) ? PRUNED : 0) |
	                   (pattern_set_matches(&selection->hide, name) || (original.len && !name.len) ? HIDDEN : 0);
	return *verdict;
}

static frame_id named_with_line(struct selector *selector, struct frame frame)
{
	struct buffer *text = &selector->name;
	text->len = 0;
	frames_add_name_with_line(selector->frames, frame, text);
	return frames_add_function(selector->frames, buffer_slice(text));
}

static frame_id result_of(struct selector *selector, frame_id id, frame_id renamed)
{
	if (id == renamed)
		return id;
	uint32_t *result = intmap_put(&selector->results, id);
	if (!*result) {
		struct frame frame = frames_get(selector->frames, id);
		frame.function = renamed;
		if (selector->selection->names_lines && frame.line)
			frame.function = named_with_line(selector, frame);
		*result = 1 + frames_add(selector->frames, frame);
	}
	return *result - 1;
}

static bool is_based(const struct selector *selector, struct selector_state state)
{
	return !selector->selection->base.newest || state.matches & BASED;
}

enum selector_step selector_step(struct selector *selector, struct selector_state *state, frame_id *frame)
{
	struct selector_verdict verdict = judge(selector, frames_function(selector->frames, *frame));
	state->matches |= verdict.matches & (FOCUSED | IGNORED | BASED);
	if (!is_based(selector, *state) || state->matches & (IGNORED | PRUNED))
		return SELECTOR_SKIP;
	state->matches |= verdict.matches & PRUNED;
	if (verdict.matches & HIDDEN)
		return SELECTOR_SKIP;
	bool repeats = selector->selection->collapse_recursion && state->last_function == verdict.renamed + 1;
	state->last_function = verdict.renamed + 1;
	*frame = result_of(selector, *frame, verdict.renamed);
	return repeats ? SELECTOR_REPLACE : SELECTOR_PUSH;
}

bool selector_keeps(const struct selector *selector, struct selector_state state)
{
	return !(state.matches & IGNORED) && is_based(selector, state) &&
	       (!selector->selection->focus.newest || state.matches & FOCUSED);
}

static bool changes_nothing(const struct selection *selection)
{
	return !selection_changes_stacks(selection) && !selection->prefix.count && !selection->names_lines;
}

static bool only_focuses(const struct selection *selection)
{
	struct selection rest = *selection;
	rest.focus = (struct pattern_set){ 0 };
	return changes_nothing(&rest);
}

static struct profile *select_stacks(struct selector *selector, struct profile *profile)
{
	const cli_list *prefix = &selector->selection->prefix;
	bool keeps_tree = only_focuses(selector->selection);
	if (!keeps_tree)
		profile_drop_index(profile);
	CLEANUP(mem_freep) struct selector_state *states = mem_alloc(profile->node_count, sizeof(*states));
	CLEANUP(mem_freep) node_id *destination = mem_alloc(profile->node_count, sizeof(*destination));
	struct profile *result = profile_new_like(profile);
	for (size_t i = 0; i < prefix->count; i++)
		destination[PROFILE_ROOT] = profile_child(result, destination[PROFILE_ROOT],
		                                          profile_frame(result, slice_from(prefix->items[i])));

	for (node_id node = 1; node < profile->node_count; node++) {
		prefetch(&states[profile->nodes[MIN_OF(node + PROFILE_NODES_AHEAD, profile->node_count - 1)].parent]);
		frame_id frame = profile->nodes[node].frame;
		node_id parent = profile->nodes[node].parent;
		/* By field: a parent that was written just now, a field at a time, is slow to read as a whole. */
		states[node].last_function = states[parent].last_function;
		states[node].matches = states[parent].matches;
		enum selector_step step = selector_step(selector, &states[node], &frame);
		if (keeps_tree) {
			destination[node] = node;
			continue;
		}
		projection_look_ahead(result, profile, destination, node);
		node_id caller = destination[parent];
		caller = step == SELECTOR_REPLACE ? result->nodes[caller].parent : caller;
		destination[node] = step == SELECTOR_SKIP ? caller : profile_child(result, caller, frame);
	}
	for (node_id node = 0; node < profile->node_count; node++)
		if (!selector_keeps(selector, states[node]))
			destination[node] = PROFILE_NOWHERE;
	if (keeps_tree)
		profile_take_tree(result, profile);
	profile_take_weights(result, profile, destination);
	return result;
}

static struct slice rename_span(void *context, struct slice name)
{
	struct selector *selector = context;
	return renaming_apply(&selector->selection->renaming, name, &selector->name);
}

void selection_apply(const struct selection *selection, struct model *model)
{
	if (changes_nothing(selection))
		return;
	CLEANUP(selector_release)
	struct selector selector = { .selection = selection, .frames = model->profile->frames };
	CLEANUP(profile_freep) struct profile *whole = model->profile;
	model->profile = select_stacks(&selector, whole);
	if (!renaming_is_given(&selection->renaming))
		return;
	for (size_t i = 0; i < model->graph.functions.count; i++)
		model->graph.functions.items[i].name = judge(&selector, model->graph.functions.items[i].name).renamed;
	trace_rename(&model->trace, rename_span, &selector);
}
