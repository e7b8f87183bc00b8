#include "model/sample-choice.h"

/* Empty text leaves `*time_ns` as it is. */
static bool parse_seconds(struct slice text, uint64_t *time_ns)
{
	struct weight seconds;
	return !text.len || (weight_parse(text, &seconds) == WEIGHT_VALID && weight_to_ns(seconds, time_ns));
}

static const char *parse_time_range(void *field, const char *value)
{
	struct time_range range = { .given = true, .end_ns = UINT64_MAX };
	struct slice end = slice_from(value), begin = slice_next_field(&end, '-');
	if (!strchr(value, '-') || !parse_seconds(begin, &range.begin_ns) || !parse_seconds(end, &range.end_ns) ||
	    range.begin_ns >= range.end_ns)
		return "seconds from A to a later B, such as 1.5-3, 2- or -2";
	*(struct time_range *)field = range;
	return NULL;
}

static const char *parse_thread(void *field, const char *value)
{
	struct thread_choice *threads = field;
	int64_t id = thread_parse_id(slice_from(value));
	if (id < 0)
		return pattern_set_parse(&threads->names, value);
	VECTOR_PUSH(threads->ids, id);
	return NULL;
}

static const char *parse_label(void *field, const char *value)
{
	label_rules *rules = field;
	const char *sign = strchr(value, '=');
	if (!sign || sign == value)
		return "KEY=RE";
	size_t at = 0;
	while (at < rules->count && !slice_equal(rules->items[at].key, slice_between(value, sign)))
		at++;
	if (at == rules->count)
		VECTOR_PUSH(*rules, (struct label_rule){ .key = slice_between(value, sign) });
	return pattern_set_parse(&rules->items[at].values, sign + 1);
}

const struct cli_option sample_choice_options[] = {
	{ CLI_OPTION("time-range", "A-B", parse_time_range, struct sample_choice, time_range),
	  .help = "keep seconds A to B, from the start of each input" },
	{ CLI_OPTION("thread", "RE", parse_thread, struct sample_choice, threads),
	  .help = "keep threads whose name matches; digits alone are a thread or process id" },
	{ CLI_OPTION("label", "KEY=RE", parse_label, struct sample_choice, labels),
	  .help = "keep samples that have such a pprof label" },
	{ CLI_OPTION("no-idle", NULL, cli_flag, struct sample_choice, drops_idle),
	  .help = "leave out threads that were on a CPU for under 0.1% of their time" },
	{ 0 },
};

void sample_choice_release(struct sample_choice *choice)
{
	pattern_set_release(&choice->threads.names);
	mem_free(choice->threads.ids.items);
	for (size_t i = 0; i < choice->labels.count; i++)
		pattern_set_release(&choice->labels.items[i].values);
	mem_free(choice->labels.items);
}

static bool keeps_thread(const struct thread_choice *threads, struct sampled_thread thread)
{
	for (size_t i = 0; i < threads->ids.count; i++)
		if (threads->ids.items[i] == thread.tid || threads->ids.items[i] == thread.pid)
			return true;
	return thread.name.len && pattern_set_matches(&threads->names, thread.name);
}

static bool fits_id(const struct label_rule *rule, const char *key, int64_t id)
{
	char digits[NUMBER_TEXT_MAX] = "";
	return id >= 0 && slice_is(rule->key, key) &&
	       pattern_set_matches(&rule->values, (struct slice){ digits, number_format(digits, (uint64_t)id) });
}

static bool fits(const struct label_rule *rule, struct sampled_thread thread, struct label_set labels)
{
	for (size_t i = 0; i < labels.count; i++)
		if (slice_equal(labels.items[i].key, rule->key) &&
		    pattern_set_matches(&rule->values, labels.items[i].value))
			return true;
	return (thread.name.len && slice_is(rule->key, LABEL_THREAD) &&
	        pattern_set_matches(&rule->values, thread.name)) ||
	       fits_id(rule, LABEL_PID, thread.pid) || fits_id(rule, LABEL_TID, thread.tid);
}

bool sample_choice_keeps(const struct sample_choice *choice, struct sampled_thread thread, struct label_set labels)
{
	for (size_t i = 0; i < choice->labels.count; i++)
		if (!fits(&choice->labels.items[i], thread, labels))
			return false;
	return !sample_choice_names_threads(choice) || keeps_thread(&choice->threads, thread);
}
