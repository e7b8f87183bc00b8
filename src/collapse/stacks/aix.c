/* The output of AIX's procstack: "PID: COMMAND", any thread headings, and "0xADDRESS  NAME(ARGUMENTS) + OFFSET". */
#include "collapse/stacks/stack-text.h"
#include "model/tidy.h"

#define THREAD_HEADING "---------- tid# "

struct aix_process {
	bool is_known;
	frame_id command;
	int64_t pid, tid;
};

static bool parse_process(struct slice line, struct slice *command)
{
	if (!line.len || !is_digit(line.ptr[0]))
		return false;
	struct slice pid = slice_next_word(&line);
	*command = slice_next_word(&line);
	return slice_chop(&pid, ":") && slice_all(pid, is_digit);
}

static enum probe_answer aix_probe(struct probe probe)
{
	bool follows_heading = false;
	for (struct slice line, command; probe_next_line(&probe, &line);) {
		if (follows_heading && slice_starts_with(line, "0x") && slice_contains(line, ") + ") &&
		    !slice_find_byte(line, ';'))
			return PROBE_CERTAIN;
		follows_heading = slice_starts_with(line, THREAD_HEADING) || parse_process(line, &command);
	}
	return PROBE_NO;
}

static int end_stack(struct stack_text *text, struct input *in)
{
	const struct aix_process *process = text->state;
	text->has_root = process->is_known;
	text->root = process->command;
	if (process->is_known)
		text->thread = sink_thread(
			text->sink,
			(struct sampled_thread){ profile_frame_name(sink_profile(text->sink), process->command),
		                                 process->pid, process->tid });
	return stack_text_end_sample(text, in);
}

static int take_frame(struct stack_text *text, struct slice line)
{
	struct slice address = slice_next_word(&line);
	struct slice name = slice_trim(tidy_strip_arguments(slice_trim_left(line)));
	bool is_unnamed = !name.len || (name.ptr[0] == '[' && slice_find_byte(name, ']'));
	return stack_text_push(text, is_unnamed ? address : name);
}

static int take_line(struct stack_text *text, struct input *in, struct slice line)
{
	struct aix_process *process = text->state;
	struct slice command;
	if (slice_starts_with(line, "0x"))
		return in->line_is_cut && !slice_find_byte(line, '(') ? input_malformed(in, "the frame is cut off")
		                                                      : take_frame(text, line);
	if (slice_eat(&line, THREAD_HEADING)) {
		int status = end_stack(text, in);
		process->tid = thread_parse_id(slice_next_word(&line));
		return status;
	}
	if (!line.len || line.ptr[0] == '#')
		return 0;
	if (!parse_process(line, &command))
		return input_malformed(in, "expected a process, a thread or a frame, found '%s'", DIAG_EXCERPT(line));
	int status = end_stack(text, in);
	process->is_known = command.len > 0;
	process->pid = thread_parse_id(slice_next_field(&line, ':'));
	process->tid = THREAD_NO_ID;
	if (process->is_known)
		process->command = sink_frame(text->sink, command);
	return status;
}

static void *aix_new(const void *opts, struct sink *sink)
{
	static const struct stack_text_syntax syntax = { .state_size = sizeof(struct aix_process),
		                                         .take_line = take_line,
		                                         .end_input = end_stack };
	return stack_text_new(&syntax, opts, sink);
}

const struct format aix_format = {
	.name = "aix",
	.description = "backtraces of AIX's procstack",
	.probe = aix_probe,
	STACK_TEXT_READER(aix_new),
};
