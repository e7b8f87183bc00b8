#include "collapse/pprof/labels.h"

#include "model/pprof-format.h"

#define DIGITS_SIZE_MAX ((size_t)1 << 20)

void pprof_labels_release(struct pprof_labels *labels)
{
	mem_free(labels->list.items);
	arena_release(&labels->digits);
	*labels = (struct pprof_labels){ 0 };
}

void pprof_labels_add_number(struct pprof_labels *labels, struct slice key, int64_t number, struct slice unit)
{
	char text[1 + NUMBER_TEXT_MAX] = "-";
	size_t len =
		(number < 0) + number_format(text + (number < 0), number < 0 ? -(uint64_t)number : (uint64_t)number);
	VECTOR_PUSH(labels->list,
	            (struct label){ key, arena_copy(&labels->digits, (struct slice){ text, len }), unit, true });
}

void pprof_labels_note_comment(struct pprof_labels *labels, struct slice comment, struct sink *sink)
{
	uint64_t bucket_ns;
	sink_add_traits(sink, (struct profile_traits){ .icicle = slice_is(comment, PPROF_COMMENT_ICICLE),
	                                               .estimated = slice_is(comment, PPROF_COMMENT_ESTIMATED) });
	if (slice_eat(&comment, PPROF_COMMENT_TIMES) && slice_to_u64(comment, &bucket_ns)) {
		labels->has_times = true;
		sink_set_start(sink, 0);
		sink_set_bucket(sink, bucket_ns);
	}
}

/* Whether the key is the two words, with a blank, an underscore or a point between them. */
static bool is_pair(struct slice key, const char *words)
{
	struct slice second = slice_from(words), first = slice_next_field(&second, ' ');
	return key.len == strlen(words) && slice_equal(slice_take(key, first.len), first) &&
	       strchr(" _.", key.ptr[first.len]) && slice_equal(slice_skip(key, first.len + 1), second);
}

/* Returns whether the label is used up. Other profilers' names for a thread stay labels too. */
static bool take_label(const struct pprof_labels *labels, struct label label, struct sample *sample,
                       struct sampled_thread *thread)
{
	int64_t id = thread_parse_id(label.value);
	if (slice_is(label.key, LABEL_THREAD) || is_pair(label.key, "thread name")) {
		thread->name = label.value;
		return slice_is(label.key, LABEL_THREAD);
	}
	if (id >= 0 && (slice_is(label.key, LABEL_TID) || is_pair(label.key, "thread id"))) {
		thread->tid = id;
		return slice_is(label.key, LABEL_TID);
	}
	if (id >= 0 && slice_is(label.key, LABEL_PID)) {
		thread->pid = id;
		return true;
	}
	if (!labels->has_times || id < 0 || !label.is_number)
		return false;
	if (slice_is(label.key, PPROF_LABEL_TIME)) {
		sample->has_time = true;
		sample->time_ns = (uint64_t)id;
	} else if (slice_is(label.key, PPROF_LABEL_SPAN)) {
		sample->span_ns = (uint64_t)id;
	} else {
		return false;
	}
	return true;
}

struct sample pprof_labels_take(struct pprof_labels *labels, struct sink *sink)
{
	struct sample sample = { 0 };
	struct sampled_thread thread = { slice_from(""), THREAD_NO_ID, THREAD_NO_ID };
	size_t kept = 0;
	for (size_t i = 0; i < labels->list.count; i++)
		if (!take_label(labels, labels->list.items[i], &sample, &thread))
			labels->list.items[kept++] = labels->list.items[i];
	sample.thread = sink_thread(sink, thread);
	sample.labels = sink_labels(sink, (struct label_set){ labels->list.items, kept });
	labels->list.count = 0;
	if (labels->digits.size > DIGITS_SIZE_MAX)
		arena_release(&labels->digits);
	return sample;
}
