#include "model/stack-filter.h"

#include "model/reshape.h"

enum { FOCUSED = 1, IGNORED = 2, HIDDEN = 4 };

const struct cli_option stack_filter_options[] = {
	{ CLI_OPTION("focus", "RE", pattern_set_parse, struct stack_filter, focus),
	  .help = "keep only stacks with a frame that matches (POSIX extended; repeat for \"or\")" },
	{ CLI_OPTION("ignore", "RE", pattern_set_parse, struct stack_filter, ignore),
	  .help = "drop stacks with a frame that matches" },
	{ CLI_OPTION("hide", "RE", pattern_set_parse, struct stack_filter, hide),
	  .help = "remove matching frames; their weight goes to the caller" },
	{ CLI_OPTION("collapse-recursion", NULL, cli_flag, struct stack_filter, collapse_recursion),
	  .help = "merge a function's direct calls to itself" },
	{ CLI_OPTION("prefix", "FRAME", cli_append, struct stack_filter, prefix),
	  .help = "put every stack on top of this frame" },
	{ 0 },
};

void stack_filter_release(struct stack_filter *filter)
{
	pattern_set_release(&filter->focus);
	pattern_set_release(&filter->ignore);
	pattern_set_release(&filter->hide);
	mem_free(filter->prefix.items);
	*filter = (struct stack_filter){ 0 };
}

/* Patterns run once for each name, not for each node. */
static uint8_t *match_names(const struct stack_filter *filter, const struct profile *profile)
{
	uint8_t *matches = mem_alloc(profile->names->count, sizeof(*matches));
	for (frame_id frame = 0; frame < profile->names->count; frame++) {
		struct slice name = profile_frame_name(profile, frame);
		matches[frame] = (pattern_set_matches(&filter->focus, name) ? FOCUSED : 0) |
		                 (pattern_set_matches(&filter->ignore, name) ? IGNORED : 0) |
		                 (pattern_set_matches(&filter->hide, name) ? HIDDEN : 0);
	}
	return matches;
}

struct profile *stack_filter_apply(const struct stack_filter *filter, struct profile *profile)
{
	if (!filter->focus.newest && !filter->ignore.newest && !filter->hide.newest && !filter->collapse_recursion &&
	    !filter->prefix.count)
		return profile;

	CLEANUP(mem_freep) uint8_t *of_name = match_names(filter, profile);
	CLEANUP(mem_freep) uint8_t *of_stack = mem_alloc(profile->node_count, sizeof(*of_stack));
	CLEANUP(mem_freep) node_id *destination = mem_alloc(profile->node_count, sizeof(*destination));
	struct profile *result = profile_new_like(profile);

	node_id base = PROFILE_ROOT;
	for (size_t i = 0; i < filter->prefix.count; i++)
		base = profile_child(result, base, profile_frame(result, slice_from(filter->prefix.items[i])));
	destination[PROFILE_ROOT] = base;
	of_stack[PROFILE_ROOT] = filter->focus.newest ? 0 : FOCUSED;

	for (node_id node = 1; node < profile->node_count; node++) {
		frame_id frame = profile->nodes[node].frame;
		node_id parent = profile->nodes[node].parent, caller = destination[parent];
		of_stack[node] = of_stack[parent] | of_name[frame];
		bool repeats = filter->collapse_recursion && caller != base && result->nodes[caller].frame == frame;
		bool left_out = repeats || (of_name[frame] & HIDDEN) || (of_stack[node] & IGNORED);
		destination[node] = left_out ? caller : profile_child(result, caller, frame);
	}
	for (node_id node = 0; node < profile->node_count; node++)
		if ((of_stack[node] & (FOCUSED | IGNORED)) != FOCUSED)
			destination[node] = RESHAPE_DROP;

	reshape_move_weights(result, profile, destination);
	profile_free(profile);
	return result;
}
