/* The output of eu-stack: "PID 7 - process", "TID 7:", then "#0  0x4596c6 NAME" for each frame. */
#include <inttypes.h>

#include "collapse/stacks/stack-text.h"

struct elfutils_opts {
	bool has_pid, has_tid;
};

struct elfutils_ids {
	uint64_t pid, tid;
};

static const struct cli_option options[] = {
	{ CLI_OPTION("pid", NULL, cli_flag, struct elfutils_opts, has_pid), .help = "start each stack with PID=N",
	  .from_perl = true },
	{ CLI_OPTION("tid", NULL, cli_flag, struct elfutils_opts, has_tid), .help = "put each stack under TID=N",
	  .from_perl = true },
	{ 0 },
};

static bool parse_thread(struct slice line, uint64_t *tid)
{
	return slice_eat(&line, "TID ") && slice_chop(&line, ":") && slice_to_u64(line, tid);
}

static enum probe_answer elfutils_probe(struct probe probe)
{
	bool follows_thread = false;
	uint64_t tid;
	for (struct slice line; probe_next_line(&probe, &line);) {
		if (follows_thread && slice_starts_with(line, "#0  0x"))
			return PROBE_CERTAIN;
		follows_thread = parse_thread(line, &tid);
	}
	return PROBE_NO;
}

static int push_id(struct stack_text *text, const char *label, uint64_t id)
{
	text->scratch.len = 0;
	buffer_printf(&text->scratch, "%s=%" PRIu64, label, id);
	return stack_text_push(text, buffer_slice(&text->scratch));
}

static int end_stack(struct stack_text *text, struct input *in)
{
	(void)in;
	const struct elfutils_opts *opts = text->opts;
	const struct elfutils_ids *ids = text->state;
	if (!text->frames.count)
		return 0;
	if ((opts->has_tid && push_id(text, "TID", ids->tid) < 0) ||
	    (opts->has_pid && push_id(text, "PID", ids->pid) < 0))
		return -1;
	text->thread = sink_thread(text->sink,
	                           (struct sampled_thread){ slice_from(""), ids->pid ? (int64_t)ids->pid : THREAD_NO_ID,
	                                                    ids->tid ? (int64_t)ids->tid : THREAD_NO_ID });
	return stack_text_add(text, weight_of(1));
}

/* The sources of -s and the modules of -l. */
static bool is_detail(struct slice line)
{
	return !line.len || is_blank(line.ptr[0]) || slice_starts_with(line, "0x");
}

/* FILE:LINE, perhaps with a column. */
static void take_source(struct stack_text *text, struct slice line)
{
	struct slice place = line;
	while (is_digit(slice_last(place)))
		place.len--;
	stack_text_set_line(text, slice_chop(&place, ":") && is_digit(slice_last(place)) ? place : line);
}

static int take_line(struct stack_text *text, struct input *in, struct slice line)
{
	struct elfutils_ids *ids = text->state;
	if (slice_eat(&line, "#")) {
		if (!slice_all(slice_next_field(&line, ' '), is_digit))
			return 0;
		if (!slice_starts_with(slice_next_word(&line), "0x"))
			return input_malformed(in, "expected an address after the frame's number");
		line = slice_trim_left(line);
		return stack_text_push(text, line.len ? line : slice_from("[unknown]"));
	}
	if (line.len && is_blank(line.ptr[0]))
		take_source(text, slice_trim_left(line));
	if (is_detail(line) || slice_starts_with(line, "eu-stack: "))
		return 0;
	bool is_process = slice_eat(&line, "PID ");
	if (!is_process && !slice_starts_with(line, "TID "))
		return input_malformed(in, "expected a process, a thread or a frame, found '%s'", DIAG_EXCERPT(line));
	if (end_stack(text, in) < 0)
		return -1;
	if (is_process ? slice_to_u64(slice_next_word(&line), &ids->pid) : parse_thread(line, &ids->tid))
		return 0;
	return input_malformed(in, "expected the number of a process or thread");
}

static void *elfutils_new(const void *opts, struct sink *sink)
{
	static const struct stack_text_syntax syntax = { .state_size = sizeof(struct elfutils_ids),
		                                         .take_line = take_line,
		                                         .end_input = end_stack };
	return stack_text_new(&syntax, opts, sink);
}

const struct format elfutils_format = {
	.name = "elfutils",
	.description = "backtraces of eu-stack",
	.probe = elfutils_probe,
	.options = options,
	.opts_size = sizeof(struct elfutils_opts),
	STACK_TEXT_READER(elfutils_new),
};
