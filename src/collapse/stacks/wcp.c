/* The "Full stacks" of a wallClockProfiler report: "75.000% ===== (150 samples)", then "1: FRAME" for each frame. */
#include "collapse/stack-text.h"

struct wcp_report {
	bool in_full_stacks, has_samples;
	uint64_t samples;
};

static bool parse_heading(struct slice line, uint64_t *samples)
{
	if (!slice_chop(&line, " samples)") || !slice_contains(line, "% ="))
		return false;
	struct slice count = slice_last_word(&line);
	return slice_eat(&count, "(") && slice_to_u64(count, samples);
}

static enum probe_answer wcp_probe(struct probe probe)
{
	uint64_t samples;
	for (struct slice line; probe_next_line(&probe, &line);)
		if (parse_heading(line, &samples))
			return PROBE_CERTAIN;
	return PROBE_NO;
}

static int end_stack(struct stack_text *text, struct input *in)
{
	(void)in;
	struct wcp_report *report = text->state;
	if (!text->frames.count)
		return 0;
	report->has_samples = false;
	return stack_text_add(text, weight_of(report->samples));
}

static int take_line(struct stack_text *text, struct input *in, struct slice line)
{
	struct wcp_report *report = text->state;
	line = slice_trim_left(line);
	if (slice_starts_with(line, "Full stacks") || slice_starts_with(line, "Partial stacks") ||
	    slice_starts_with(line, "Functions with")) {
		report->in_full_stacks = slice_starts_with(line, "Full stacks");
		return end_stack(text, in);
	}
	if (!report->in_full_stacks)
		return 0;
	uint64_t samples;
	if (parse_heading(line, &samples)) {
		int status = end_stack(text, in);
		report->samples = samples;
		report->has_samples = true;
		return status;
	}
	if (!line.len)
		return end_stack(text, in);
	if (!slice_all(slice_next_field(&line, ':'), is_digit) || !slice_eat(&line, " "))
		return 0;
	return report->has_samples ? stack_text_push(text, line)
	                           : input_malformed(in, "a frame with no count of samples above it");
}

static void *wcp_new(const void *opts, struct sink *sink)
{
	static const struct stack_text_syntax syntax = { .state_size = sizeof(struct wcp_report),
		                                         .take_line = take_line,
		                                         .end_input = end_stack };
	return stack_text_new(&syntax, opts, sink);
}

const struct format wcp_format = {
	.name = "wcp",
	.description = "reports of wallClockProfiler",
	.probe = wcp_probe,
	.reader_new = wcp_new,
	.read = stack_text_read,
	.reader_free = stack_text_free,
};
