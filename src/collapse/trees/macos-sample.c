/* The report of macOS's sample: "+ ! 45 fill  (in app) + 20  [0x1002114]", two columns further in for each call. */
#include "collapse/trees/call-tree.h"

struct macos_opts {
	bool no_modules, keeps_waits;
};

struct macos_state {
	uint64_t interval_ns; /* 0: not stated */
	uint64_t scale;
	bool in_graph;
};

static const struct cli_option options[] = {
	{ CLI_OPTION("no-modules", NULL, cli_flag, struct macos_opts, no_modules),
	  .help = "leave the module out of names" },
	{ CLI_OPTION("keep-waits", NULL, cli_flag, struct macos_opts, keeps_waits),
	  .help = "keep the samples of threads that wait in the kernel" },
	{ 0 },
};

static bool is_wait(struct slice module, struct slice function)
{
	static const char *const waits[] = {
		"read",    "kevent",       "mach_msg_trap",   "semaphore_wait_trap", "__select",
		"__wait4", "__ulock_wait", "__psynch_cvwait", "__semwait_signal",    "__workq_kernreturn"
	};
	if (module.len && !slice_is(module, "libsystem_kernel"))
		return false;
	for (size_t i = 0; i < ARRAY_LEN(waits); i++)
		if (slice_is(function, waits[i]))
			return true;
	return false;
}

static bool is_header(struct slice line)
{
	return slice_is(line, "Call graph:");
}

/* "Analysis of sampling app (pid 501) every 10 milliseconds" */
static int take_interval(struct macos_state *state, struct input *in, struct slice line)
{
	struct slice unit = slice_last_word(&line);
	state->interval_ns = 0;
	if (!slice_starts_with(unit, "millisecond"))
		return 0;
	return count_parse_decimal(in, slice_last_word(&line), NS_PER_MS, &state->interval_ns) < 0 ? -1 : 0;
}

static int start_graph(struct call_tree *tree)
{
	struct macos_state *state = tree->state;
	tree->has_header = state->in_graph = true;
	bool is_time = !sink_weighs(tree->sink, "samples") && state->interval_ns;
	state->scale = is_time ? state->interval_ns : 1;
	return is_time ? sink_unit(tree->sink, slice_from("ns")) : 0;
}

/* Thread_123: NAME, or Thread_123 DispatchQueue_1: QUEUE */
static void begin_thread(struct call_tree *tree, struct slice text)
{
	struct slice heading = slice_next_word(&text), name = slice_trim(text), label = slice_next_word(&text);
	buffer_add(&tree->scratch, heading);
	if (label.len)
		buffer_add_byte(&tree->scratch, ' ');
	buffer_add(&tree->scratch, label);
	slice_chop(&heading, ":");
	struct sampled_thread thread = { name.len ? name : heading, THREAD_NO_ID,
		                         thread_parse_id(slice_skip(heading, strlen("Thread_"))) };
	tree->thread = sink_thread(tree->sink, thread);
}

/* Returns whether the function is one that waits. */
static bool name_function(struct buffer *name, struct slice text, bool with_module)
{
	struct slice module = { 0 };
	const char *end = slice_find(text, " (in ");
	if (end) {
		module = slice_between(end + strlen(" (in "), slice_end(text));
		const char *close = slice_find(module, ") ");
		if (close)
			module = slice_between(module.ptr, close);
		else
			slice_chop(&module, ")");
		slice_chop(&module, ".dylib");
	} else {
		end = slice_find(text, "  [0x");
	}
	struct slice function = slice_trim(end ? slice_between(text.ptr, end) : text);
	if (module.len && with_module) {
		buffer_add(name, module);
		buffer_add_byte(name, '`');
	}
	buffer_add(name, function);
	return is_wait(module, function);
}

static bool is_guide(char c)
{
	return c == ' ' || c == '+' || c == '!' || c == ':' || c == '|';
}

static int take_row(struct call_tree *tree, struct input *in, struct slice line)
{
	const struct macos_opts *opts = tree->opts;
	const struct macos_state *state = tree->state;
	size_t indent = 0;
	while (indent < line.len && is_guide(line.ptr[indent]))
		indent++;
	line = slice_skip(line, indent);

	struct call_row row = { .depth = indent / 2 };
	int status = count_parse_decimal(in, slice_next_word(&line), state->scale, &row.weight);
	if (status < 0)
		return -1;
	if (!status || !line.len || (in->line_is_cut && slice_last(line) != ']'))
		return call_tree_skip(tree, in, row.depth, "a count and a function");
	if (slice_starts_with(slice_trim_left(line), "Thread_") && !slice_contains(line, " (in "))
		begin_thread(tree, line);
	else
		row.is_hidden = name_function(&tree->scratch, line, !opts->no_modules) && !opts->keeps_waits;
	row.name = buffer_slice(&tree->scratch);
	return call_tree_add(tree, in, row);
}

static int take_line(struct call_tree *tree, struct input *in, struct slice line)
{
	struct macos_state *state = tree->state;
	if (is_header(line))
		return start_graph(tree);
	if (slice_starts_with(line, "Analysis of sampling "))
		return take_interval(state, in, line);
	if (slice_starts_with(line, "Total number") || slice_starts_with(line, "Sort by top") ||
	    slice_starts_with(line, "Binary Images"))
		state->in_graph = false;
	else if (state->in_graph)
		return take_row(tree, in, line);
	return 0;
}

static int end_input(struct call_tree *tree, struct input *in)
{
	const struct macos_state *state = tree->state;
	return state->in_graph ? input_damaged(in, "the report ends within its call graph") : 0;
}

static void *reader_new(const void *opts, struct sink *sink)
{
	static const struct call_tree_syntax syntax = { .header = "the line 'Call graph:'",
		                                        .is_inclusive = true,
		                                        .state_size = sizeof(struct macos_state),
		                                        .take_line = take_line,
		                                        .end_input = end_input };
	return call_tree_new(&syntax, opts, sink);
}

static enum probe_answer recognise(struct probe probe)
{
	return probe_header(probe, is_header);
}

const struct format macos_sample_format = {
	.name = "sample",
	.description = "the report of macOS's sample",
	.probe = recognise,
	.options = options,
	.opts_size = sizeof(struct macos_opts),
	CALL_TREE_READER(reader_new),
};
