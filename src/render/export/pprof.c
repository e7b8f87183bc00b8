#include "render/export/pprof.h"

#include <inttypes.h>

#include "render/export/pprof-locations.h"

/* Each metric's counts, if it has them, and its weights. */
#define COLUMNS_MAX (2 * METRICS_MAX)

struct pprof_writer {
	const struct profile *profile;
	struct pprof_wire wire;
	struct pprof_locations locations;
	stack_batch batch;
	struct buffer message, inner; /* the field being made, and one inside it */
	size_t column_count;
	size_t weight_columns[METRICS_MAX], count_columns[METRICS_MAX]; /* SIZE_MAX: none */
	uint64_t values[COLUMNS_MAX];
};

static uint32_t string_of(struct pprof_writer *writer, const char *text)
{
	return pprof_string(&writer->wire, slice_from(text));
}

static size_t add_type(struct pprof_writer *writer, const char *name, const char *unit)
{
	pprof_add_number(&writer->message, PPROF_TYPE_NAME, string_of(writer, name));
	pprof_add_number(&writer->message, PPROF_TYPE_UNIT, string_of(writer, unit));
	pprof_end_message(&writer->wire, PPROF_SAMPLE_TYPE, &writer->message);
	return writer->column_count++;
}

static const char *name_of(const struct metric *metric)
{
	if (metric->name[0])
		return metric->name;
	if (strcmp(metric->unit, METRIC_UNIT_NS) == 0)
		return "time";
	return strcmp(metric->unit, "bytes") == 0 ? "space" : metric->unit[0] ? metric->unit : METRIC_COUNTS;
}

/* pprof scales time and bytes. A "count" is of what the type names. */
static const char *unit_of(const struct metric *metric)
{
	const char *unit = metric->unit[0] ? metric->unit : METRIC_COUNTS;
	if (strcmp(unit, METRIC_UNIT_NS) == 0)
		return PPROF_NANOSECONDS;
	return strcmp(unit, name_of(metric)) == 0 && strcmp(unit, "bytes") != 0 ? "count" : unit;
}

static void add_types(struct pprof_writer *writer)
{
	const struct metric *metrics = writer->profile->metrics;
	for (size_t i = 0; i < writer->profile->metric_count; i++) {
		char counts[2 * METRIC_WORD_SIZE];
		snprintf(counts, sizeof(counts), "%s%s" METRIC_COUNTS, i ? name_of(&metrics[i]) : "", i ? "-" : "");
		writer->count_columns[i] = SIZE_MAX;
		if (metrics[i].counts_are_shown)
			writer->count_columns[i] = writer->weight_columns[METRIC_SHOWN];
		else if (metric_has_counts(&metrics[i]) && strcmp(name_of(&metrics[i]), METRIC_COUNTS) != 0)
			writer->count_columns[i] = add_type(writer, counts, "count");
		writer->weight_columns[i] = add_type(writer, name_of(&metrics[i]), unit_of(&metrics[i]));
	}
	pprof_add_number(&writer->wire.pending, PPROF_DEFAULT_TYPE, string_of(writer, name_of(&metrics[METRIC_SHOWN])));
}

static void add_comments(struct pprof_writer *writer)
{
	const struct profile *profile = writer->profile;
	char times[sizeof(PPROF_COMMENT_TIMES) + NUMBER_TEXT_MAX];
	snprintf(times, sizeof(times), PPROF_COMMENT_TIMES "%" PRIu64, profile->log.bucket_ns);
	if (profile->traits.icicle)
		pprof_add_number(&writer->wire.pending, PPROF_COMMENT, string_of(writer, PPROF_COMMENT_ICICLE));
	if (profile->traits.estimated)
		pprof_add_number(&writer->wire.pending, PPROF_COMMENT, string_of(writer, PPROF_COMMENT_ESTIMATED));
	if (profile->log.timed_count)
		pprof_add_number(&writer->wire.pending, PPROF_COMMENT, string_of(writer, times));
}

/* `value` is a number if there is a unit, and else the index of a string. */
static void add_label(struct pprof_writer *writer, struct slice key, uint64_t value, const struct slice *unit)
{
	pprof_add_number(&writer->inner, PPROF_LABEL_KEY, pprof_string(&writer->wire, key));
	pprof_add_number(&writer->inner, unit ? PPROF_LABEL_NUMBER : PPROF_LABEL_TEXT, value);
	if (unit)
		pprof_add_number(&writer->inner, PPROF_LABEL_UNIT, pprof_string(&writer->wire, *unit));
	pprof_move_message(&writer->message, PPROF_SAMPLE_LABEL, &writer->inner);
}

static void add_text_label(struct pprof_writer *writer, struct slice key, struct slice text)
{
	add_label(writer, key, pprof_string(&writer->wire, text), NULL);
}

/* As text, since pprof would take a number for an amount, and drop a zero. */
static void add_id(struct pprof_writer *writer, const char *key, int64_t id)
{
	char digits[NUMBER_TEXT_MAX];
	if (id >= 0)
		add_text_label(writer, slice_from(key), (struct slice){ digits, number_format(digits, (uint64_t)id) });
}

static void add_labels(struct pprof_writer *writer, const struct sample *sample)
{
	const struct sample_log *log = &writer->profile->log;
	struct sampled_thread thread = threads_get(&log->threads, sample->thread);
	struct slice nanoseconds = slice_from(PPROF_NANOSECONDS);
	if (thread.name.len)
		add_text_label(writer, slice_from(LABEL_THREAD), thread.name);
	add_id(writer, LABEL_PID, thread.pid);
	add_id(writer, LABEL_TID, thread.tid);
	if (sample->has_time)
		add_label(writer, slice_from(PPROF_LABEL_TIME), sample->time_ns, &nanoseconds);
	if (sample->span_ns)
		add_label(writer, slice_from(PPROF_LABEL_SPAN), sample->span_ns, &nanoseconds);

	struct label_set set = labels_get(&log->labels, sample->labels);
	for (size_t i = 0; i < set.count; i++) {
		struct slice digits = set.items[i].value;
		bool is_negative = slice_eat(&digits, "-");
		uint64_t size;
		if (set.items[i].is_number && slice_to_u64(digits, &size))
			add_label(writer, set.items[i].key, is_negative ? -size : size, &set.items[i].unit);
		else
			add_text_label(writer, set.items[i].key, set.items[i].value);
	}
}

static void add_sample(struct pprof_writer *writer, const struct sample *sample, size_t index_in_batch)
{
	uint64_t any = 0;
	for (size_t column = 0; column < writer->column_count; column++)
		any |= writer->values[column];
	if (!any)
		return;
	pprof_locations_add(&writer->locations, &writer->batch, index_in_batch, &writer->inner);
	pprof_move_message(&writer->message, PPROF_SAMPLE_LOCATION, &writer->inner);
	for (size_t column = 0; column < writer->column_count; column++) {
		pprof_add_varint(&writer->inner, writer->values[column]);
		writer->values[column] = 0;
	}
	pprof_move_message(&writer->message, PPROF_SAMPLE_VALUE, &writer->inner);
	add_labels(writer, sample);
	pprof_end_message(&writer->wire, PPROF_SAMPLE, &writer->message);
}

static bool differ_only_in_metric(const struct sample *a, const struct sample *b)
{
	return a->stack == b->stack && a->thread == b->thread && a->labels == b->labels && a->has_time == b->has_time &&
	       a->time_ns == b->time_ns && a->span_ns == b->span_ns;
}

static void follow_stacks(struct pprof_writer *writer, const struct sample *samples, size_t count)
{
	struct stack_level stacks = { 0 };
	for (size_t i = 0; i < count && i < STACK_BATCH_SIZE; i++)
		stacks.of[i] = samples[i].stack;
	stack_batch_follow(&writer->batch, writer->locations.of_node, stacks);
}

static void add_samples(struct pprof_writer *writer, const sample_list *samples)
{
	for (size_t i = 0; i < samples->count; i++) {
		const struct sample *sample = &samples->items[i];
		if (i % STACK_BATCH_SIZE == 0)
			follow_stacks(writer, sample, samples->count - i);
		writer->values[writer->weight_columns[sample->metric]] += weight_round(sample->weight);
		if (writer->count_columns[sample->metric] != SIZE_MAX)
			writer->values[writer->count_columns[sample->metric]] += sample->count;
		if (i + 1 == samples->count || !differ_only_in_metric(sample, sample + 1))
			add_sample(writer, sample, i % STACK_BATCH_SIZE);
	}
}

static int check_counts(const struct profile *profile, const sample_list *samples, struct diag *diag)
{
	if (profile->differential)
		return diag_error(diag, "pprof cannot hold a differential; write each profile on its own, and compare "
		                        "them with pprof -diff_base");
	size_t rounded = 0, vanished = 0;
	for (size_t i = 0; i < samples->count; i++) {
		rounded += samples->items[i].weight.nanos != 0;
		vanished += samples->items[i].weight.nanos && !weight_round(samples->items[i].weight);
	}
	for (size_t i = 0; i < profile->metric_count; i++)
		if (profile->metrics[i].total.whole > INT64_MAX - rounded || profile->metrics[i].count > INT64_MAX)
			return diag_error(diag, "pprof cannot hold counts that add up to more than 2^63 - 1");
	if (rounded)
		diag_warn(diag, "pprof holds only whole counts: %zu rounded, %zu of them to zero", rounded, vanished);
	return 0;
}

int pprof_write(struct output *out, const struct profile *profile, struct diag *diag)
{
	sample_list room = { 0 };
	const sample_list *samples = profile_samples(profile, &room);
	int status = check_counts(profile, samples, diag);
	if (status == 0) {
		struct pprof_writer writer = { .profile = profile, .wire.out = out };
		output_compress(out);
		pprof_locations_init(&writer.locations, &writer.wire, profile);
		add_types(&writer);
		add_comments(&writer);
		add_samples(&writer, samples);
		pprof_locations_write_mappings(&writer.locations);
		pprof_wire_finish(&writer.wire);
		pprof_locations_release(&writer.locations);
		pprof_wire_release(&writer.wire);
		mem_free(writer.batch.items);
		buffer_release(&writer.message);
		buffer_release(&writer.inner);
	}
	mem_free(room.items);
	return status;
}
