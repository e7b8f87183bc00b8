#include "machine/fold.h"

#include <inttypes.h>

#include "machine/events.h"

/* With fewer samples, "most of them" says nothing about how they were recorded. */
#define ADVICE_MIN_SAMPLES 3

struct perf_fold {
	const struct perf_opts *opts;
	struct sink *sink;
	struct perf_events events;
	struct buffer root_name;
	node_id root; /* of the sample before */
	uint64_t samples, shallow_samples, frames, unknown_frames;
};

struct perf_fold *perf_fold_new(const struct perf_opts *opts, struct sink *sink)
{
	struct perf_fold *fold = mem_alloc(1, sizeof(*fold));
	fold->opts = opts;
	fold->sink = sink;
	if (opts->event_filter && opts->event_filter[0])
		fold->events.filter = opts->event_filter;
	return fold;
}

void perf_fold_free(struct perf_fold *fold)
{
	if (!fold)
		return;
	perf_events_release(&fold->events);
	buffer_release(&fold->root_name);
	mem_free(fold);
}

static void add_id(struct buffer *name, char separator, struct slice id)
{
	if (name->len)
		buffer_add_byte(name, separator);
	buffer_add(name, id.len ? id : slice_from("?"));
}

static node_id root_of(struct perf_fold *fold, const struct perf_head *head)
{
	if (!head->comm.len)
		return PROFILE_ROOT;

	struct buffer *name = &fold->root_name;
	name->len = 0;
	buffer_add(name, head->comm);
	for (size_t i = 0; i < name->len; i++)
		if (name->data[i] == ' ')
			name->data[i] = '_';
	if (fold->opts->pid || fold->opts->tid)
		add_id(name, '-', head->pid);
	if (fold->opts->tid)
		add_id(name, '/', head->tid);

	const struct profile *profile = fold->sink->profile;
	if (!fold->root ||
	    !slice_equal(buffer_slice(name), profile_frame_name(profile, profile->nodes[fold->root].frame)))
		fold->root = sink_child(fold->sink, PROFILE_ROOT, sink_frame(fold->sink, buffer_slice(name)));
	return fold->root;
}

/* `period` is 0 if the sample counts as one.
 */
static int state_unit(struct sink *sink, const struct perf_event *event, uint64_t period)
{
	char *sampled = sink->profile->traits.sampled;
	if (!sampled[0])
		memcpy(sampled, event->unit.ptr, MIN_OF(event->unit.len, (size_t)PROFILE_UNIT_SIZE - 1));
	return period >= event->least_period ? sink_unit(sink, event->unit) : 0;
}

int perf_fold_begin(struct perf_fold *fold, const struct perf_head *head, struct perf_sample *sample)
{
	struct sink *sink = fold->sink;
	sink->records++;
	bool by_period = !sink_weighs(sink, "samples") && head->has_period;
	bool in_range = !head->has_time || sink_keeps_time(sink, head->time_ns);
	const struct perf_event *event = head->event.len ? perf_events_count(&fold->events, head->event) : NULL;
	if (event && !event->is_kept) {
		sink->records_of_other_kinds++;
		return 0;
	}

	if (event && unlikely(!sink->stated_unit) && state_unit(sink, event, by_period ? head->period : 0) < 0)
		return -1;
	if (!in_range)
		return 0;
	*sample = (struct perf_sample){
		.stack = root_of(fold, head),
		.weight = by_period && head->period ? head->period : 1,
		.in_java = slice_starts_with(head->comm, "java"),
	};
	return 1;
}

int perf_fold_add(struct perf_fold *fold, const struct perf_sample *sample)
{
	fold->samples++;
	fold->shallow_samples += sample->frames <= 1;
	fold->frames += sample->frames;
	fold->unknown_frames += sample->unknown_frames;
	return sink_sample(fold->sink, sample->stack, weight_of(sample->weight));
}

void perf_fold_report(const struct perf_fold *fold)
{
	struct diag *diag = fold->sink->diag;
	perf_events_report(&fold->events, diag);
	if (fold->samples < ADVICE_MIN_SAMPLES)
		return;
	if (fold->shallow_samples * 2 > fold->samples)
		diag_warn(diag,
		          "%" PRIu64
		          "%% of the stacks are one frame deep at most; record with `perf record -g` and build "
		          "with -fno-omit-frame-pointer, or use `perf record --call-graph dwarf` or fg-record",
		          fold->shallow_samples * 100 / fold->samples);
	if (fold->unknown_frames * 2 > fold->frames)
		diag_warn(diag,
		          "%" PRIu64
		          "%% of the frames are [unknown]; install debug symbols or keep binaries unstripped, "
		          "have a JIT write /tmp/perf-PID.map (node --perf-basic-prof), and without frame pointers use "
		          "`perf record --call-graph dwarf`",
		          fold->unknown_frames * 100 / fold->frames);
}
