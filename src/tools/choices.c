#include "tools/choices.h"

#include <unistd.h>

#include "base/demangle.h"

#define MANGLED_PERCENT_MIN 5
#define NUMBERED_NAMES_MIN 10

static void list_weights(struct buffer *names)
{
	buffer_add_string(names, "samples, time, calls");
}

static const struct cli_option weight_options[] = {
	{ CLI_OPTION("weight", "METRIC", cli_string, struct sink_opts, weight),
	  .help = "what to count: samples, time, calls, or any event or type of the input", .choices = list_weights },
	{ 0 },
};

static const char *parse_folder(void *field, const char *value)
{
	return access(value, R_OK) == 0 ? cli_append(field, value) : "a folder that exists and can be read";
}

static const struct cli_option debug_options[] = {
	{ CLI_OPTION("debug-dir", "DIR", parse_folder, struct sink_opts, debug_folders),
	  .help = "also look for programs and debug files here, by build id; may be repeated" },
	{ 0 },
};

void choices_add_groups(struct choices *choices, struct cli *cli)
{
	static const char title[] = "Choosing what to count";
	VECTOR_PUSH(cli->groups, (struct cli_group){ title, weight_options, &choices->sink, false });
	VECTOR_PUSH(cli->groups, (struct cli_group){ title, sample_choice_options, &choices->sink.choice, false });
	VECTOR_PUSH(cli->groups, (struct cli_group){ title, selection_options, &choices->selection, false });
	VECTOR_PUSH(cli->groups, (struct cli_group){ title, debug_options, &choices->sink, false });
}

void choices_release(struct choices *choices)
{
	sample_choice_release(&choices->sink.choice);
	selection_release(&choices->selection);
	mem_free((void *)choices->sink.debug_folders.items);
}

struct sink *choices_new_sink(struct choices *choices, struct diag *diag)
{
	choices->sink.needs_lines = choices->selection.names_lines;
	choices->sink.keeps_lines |= choices->selection.names_lines;
	return sink_new(&choices->sink, diag);
}

/* Only the plainest kinds are looked for, since this runs on every name. */
static bool is_mangled(struct slice name, struct buffer *room)
{
	const char *tick = slice_find_byte(name, '`');
	if (tick)
		name = slice_between(tick + 1, slice_end(name));
	bool may_be = slice_starts_with(name, "_Z") || slice_starts_with(name, "_R") ||
	              slice_starts_with(name, "__Z") ||
	              (name.len > strlen("::h0123456789abcdef") &&
	               slice_starts_with(slice_skip(name, name.len - strlen("::h0123456789abcdef")), "::h"));
	room->len = 0;
	return may_be && demangle_within(room, name);
}

void choices_hint(const struct choices *choices, const struct profile *profile, struct diag *diag)
{
	if (choices->selection.renaming.demangles || diag->quiet)
		return;
	CLEANUP(buffer_release) struct buffer room = { 0 };
	CLEANUP(mem_freep) bool *functions = mem_alloc(profile_function_count(profile), sizeof(bool));
	bool has_any = false;
	for (frame_id function = 0; function < profile_function_count(profile); function++)
		has_any |= functions[function] = is_mangled(profile_frame_name(profile, function), &room);
	if (!has_any)
		return;
	CLEANUP(mem_freep) bool *stacks = mem_alloc(profile->node_count, sizeof(bool));
	struct weight mangled = { 0 };
	for (node_id node = 1; node < profile->node_count; node++) {
		stacks[node] = stacks[profile->nodes[node].parent] ||
		               functions[frames_function(profile->frames, profile->nodes[node].frame)];
		if (stacks[node])
			mangled = weight_sum(mangled, profile_self(profile, METRIC_SHOWN, node));
	}
	double percent = weight_percent(mangled, profile_total(profile, METRIC_SHOWN));
	if (percent >= MANGLED_PERCENT_MIN)
		diag_note(diag,
		          "%.0f%% of the profile is under mangled C++ or Rust names; --demangle makes them readable",
		          percent);
}

void choices_hint_at_numbers(const struct choices *choices, const struct trace *trace, struct diag *diag)
{
	if (trace->numbered_count >= NUMBERED_NAMES_MIN && !choices->selection.renaming.rules.count &&
	    !choices->sink.keeps_timeline)
		diag_note(diag, "%zu names such as '%s' differ only in a number; --rename '[0-9]+=N' merges them",
		          trace->numbered_count, DIAG_EXCERPT(buffer_slice(&trace->numbered_example)));
}

const char *choices_explain_emptiness(const struct choices *choices, const struct profile *profile)
{
	const struct sample_choice *choice = &choices->sink.choice;
	if (!profile_is_empty(profile))
		return choices->selection.base.newest ? "has no stack that passes --base, --focus and --ignore"
		                                      : "has no stack that passes --focus and --ignore";
	if (sample_choice_names_threads(choice))
		return choice->time_range.given
		               ? "has no samples of such a thread within --time-range"
		               : "has no samples of such a thread; fg-report --table threads lists them";
	if (choice->labels.count)
		return "has no samples with such a label";
	if (choice->drops_idle)
		return "has only idle threads, which --no-idle leaves out";
	return choice->time_range.given ? "has no samples within --time-range" : "has no samples that count";
}
