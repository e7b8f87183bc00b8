/* The "Full stacks" of a wallClockProfiler report: "75.000% ===== (150 samples)", then "1: FRAME" for each frame. */
#include "collapse/count.h"
#include "collapse/stacks/stack-text.h"

struct wcp_report {
	bool in_full_stacks, has_samples;
	uint64_t samples;
};

static bool parse_heading(struct slice line, struct slice *samples)
{
	if (!slice_chop(&line, " samples)") || !slice_contains(line, "% ="))
		return false;
	*samples = slice_last_word(&line);
	return slice_eat(samples, "(") && slice_all(*samples, is_digit);
}

static enum probe_answer wcp_probe(struct probe probe)
{
	for (struct slice line, samples; probe_next_line(&probe, &line);)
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
	struct slice samples;
	if (parse_heading(line, &samples)) {
		if (end_stack(text, in) < 0 || count_parse(in, samples, &report->samples) < 0)
			return -1;
		report->has_samples = true;
		return 0;
	}
	if (!line.len)
		return end_stack(text, in);
	if (!slice_all(slice_next_field(&line, ':'), is_digit))
		return stack_text_pass_over(text, in);
	if (!slice_eat(&line, " "))
		return 0; /* a line of source: "12:|   x++;" */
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
	STACK_TEXT_READER(wcp_new),
};
