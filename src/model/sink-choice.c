/* The times, threads and labels of samples, and whether those are the chosen ones. */
#include "base/clock.h"
#include "model/sink-private.h"

#define KEYS_LISTED_MAX 12
/* Samples of different CPUs may be this far out of order. */
#define DISORDER_MAX_NS (100 * NS_PER_MS)

void sink_set_start(struct sink *sink, uint64_t time_ns)
{
	sink->input.start_ns = sink->input.earliest_ns = time_ns;
	sink->input.has_times = true;
}

uint64_t sink_start(const struct sink *sink)
{
	return sink->input.start_ns;
}

void sink_set_bucket(struct sink *sink, uint64_t bucket_ns)
{
	if (!bucket_ns)
		return;
	sample_log_coarsen(&sink->model.profile->log, bucket_ns);
	const struct time_range *range = &sink->opts.choice.time_range;
	char width[NUMBER_TEXT_MAX] = "";
	number_format_duration(width, bucket_ns);
	if (range->given && (range->begin_ns % bucket_ns || (range->end_ns != UINT64_MAX && range->end_ns % bucket_ns)))
		diag_warn(sink->diag,
		          "%s keeps its times in buckets of %s, so --time-range keeps those that start within it",
		          sink->input.name, width);
}

void sink_take_buckets(struct sink *sink, const struct sample_log *log)
{
	sample_log_coarsen(&sink->model.profile->log, log->bucket_ns);
	sink->model.profile->log.has_widened |= log->has_widened;
}

bool sink_keeps_interval(const struct sink *sink, uint64_t begin_ns, uint64_t end_ns)
{
	const struct time_range *range = &sink->opts.choice.time_range;
	uint64_t start_ns = sink->input.start_ns;
	return !range->given || (end_ns - MIN_OF(end_ns, start_ns) >= range->begin_ns &&
	                         begin_ns - MIN_OF(begin_ns, start_ns) < range->end_ns);
}

bool sink_keeps_time(struct sink *sink, uint64_t time_ns)
{
	if (!sink->input.has_times)
		sink_set_start(sink, time_ns);
	sink->input.earliest_ns = MIN_OF(sink->input.earliest_ns, time_ns);
	return sink_keeps_interval(sink, time_ns, time_ns);
}

bool sink_wants_threads(const struct sink *sink)
{
	return sink->opts.keeps_threads || sink->chooses_origins;
}

bool sink_wants_labels(const struct sink *sink)
{
	return sink->opts.keeps_metrics || sink->opts.choice.labels.count;
}

static void note_key(struct sink *sink, const char *key, bool is_there)
{
	if (is_there)
		strtab_intern(&sink->label_keys, slice_from(key));
}

thread_id sink_thread(struct sink *sink, struct sampled_thread thread)
{
	thread_id id = sink_wants_threads(sink) ? threads_add(&sink->model.profile->log.threads, thread) : 0;
	sink->input.has_threads |= id != 0;
	if (unlikely(sink->opts.choice.labels.count)) {
		note_key(sink, LABEL_THREAD, thread.name.len);
		note_key(sink, LABEL_PID, thread.pid >= 0);
		note_key(sink, LABEL_TID, thread.tid >= 0);
	}
	return id;
}

labels_id sink_labels(struct sink *sink, struct label_set labels)
{
	for (size_t i = 0; i < labels.count && sink->opts.choice.labels.count; i++)
		strtab_intern(&sink->label_keys, labels.items[i].key);
	return sink_wants_labels(sink) ? labels_add(&sink->model.profile->log.labels, labels) : 0;
}

static bool keeps_origin(struct sink *sink, const struct sample *sample)
{
	const struct sample_log *log = &sink->model.profile->log;
	uint32_t *verdict = intmap_put(&sink->verdicts, intmap_pair(sample->thread, sample->labels));
	if (!*verdict)
		*verdict = 1 + sample_choice_keeps(&sink->opts.choice, threads_get(&log->threads, sample->thread),
		                                   labels_get(&log->labels, sample->labels));
	return *verdict > 1;
}

bool sink_keeps(struct sink *sink, const struct sample *sample)
{
	uint64_t end_ns = sample->time_ns + MIN_OF(sample->span_ns, UINT64_MAX - sample->time_ns);
	if (sample->has_time && !sink_keeps_interval(sink, sample->time_ns, end_ns))
		return false;
	sink->input.dropped_threadless |= !sample->thread;
	if (sink->chooses_origins && !keeps_origin(sink, sample))
		return false;
	sink->input.kept_untimed |= !sample->has_time && !weight_is_zero(sample->weight);
	return true;
}

bool sink_clip(const struct sink *sink, struct sample *sample)
{
	const struct time_range *range = &sink->opts.choice.time_range;
	if (!range->given || !sample->span_ns || weight_compare(sample->weight, weight_of(sample->span_ns)))
		return true;
	uint64_t begin_ns = sample->time_ns - MIN_OF(sample->time_ns, sink->input.start_ns);
	uint64_t early_ns = range->begin_ns - MIN_OF(begin_ns, range->begin_ns);
	uint64_t span_ns = MIN_OF(sample->span_ns, range->end_ns - begin_ns) - early_ns;
	sample->weight = weight_of(span_ns);
	sample->time_ns += early_ns;
	sample->span_ns = span_ns;
	return span_ns > 0;
}

static int refuse_label(struct sink *sink, struct slice key)
{
	CLEANUP(buffer_release) struct buffer keys = { 0 };
	for (uint32_t i = 0; i < MIN_OF(sink->label_keys.count, KEYS_LISTED_MAX); i++)
		buffer_printf(&keys, "%s%s", i ? ", " : "", DIAG_EXCERPT(strtab_get(&sink->label_keys, i)));
	return diag_error(sink->diag, "%s: --label needs the label '%s', and this input has %s", sink->input.name,
	                  DIAG_EXCERPT(key), keys.len ? buffer_string(&keys) : "no labels");
}

static void check_order(struct sink *sink)
{
	uint64_t back_ns = sink->input.start_ns - sink->input.earliest_ns;
	if (back_ns <= DISORDER_MAX_NS || !(sink->opts.keeps_times || sink->opts.choice.time_range.given))
		return;
	char back[NUMBER_TEXT_MAX] = "";
	number_format_duration(back, back_ns);
	diag_warn(sink->diag,
	          "%s has samples up to %s older than its first, which count as at its start; "
	          "give captures as separate files",
	          sink->input.name, back);
}

int sink_check_choice(struct sink *sink)
{
	check_order(sink);
	const struct sink_input *input = &sink->input;
	const struct sample_choice *choice = &sink->opts.choice;
	if (choice->time_range.given && !input->has_times)
		return diag_error(sink->diag, "%s: --time-range needs time stamps, and this input has none",
		                  input->name);
	if (sample_choice_names_threads(choice) && !input->has_threads)
		return diag_error(sink->diag,
		                  "%s: --thread needs threads, and this input has none; where a stack "
		                  "starts with its thread's name, use --focus",
		                  input->name);
	for (size_t i = 0; i < choice->labels.count; i++)
		if (strtab_find(&sink->label_keys, choice->labels.items[i].key) == STRTAB_NONE)
			return refuse_label(sink, choice->labels.items[i].key);
	if (choice->time_range.given && input->kept_untimed)
		diag_warn(sink->diag, "%s: some samples have no time, and --time-range keeps all of those",
		          input->name);
	if (sample_choice_names_threads(choice) && input->dropped_threadless)
		diag_warn(sink->diag, "%s: some samples have no thread, and --thread leaves those out", input->name);
	return 0;
}
