#include "machine/fold.h"

#include <inttypes.h>

/* With fewer samples, "most of them" says nothing about how they were recorded. */
#define ADVICE_MIN_SAMPLES 3

#define RECENT_THREADS 64
/* perf record --off-cpu stamps the sums that it writes at the end from here on; its text rounds down. */
#define NO_TIME_NS (UINT64_MAX - UINT32_MAX - 1000)

struct recent_thread {
	struct sampled_thread known;
	unsigned input;
	thread_id id;
	node_id root;
};

struct perf_fold {
	const struct perf_opts *opts;
	struct sink *sink;
	struct perf_events events;
	bool wants_threads, wants_times;
	struct recent_thread recent[RECENT_THREADS]; /* by the low bits of the tid */
	struct buffer root_name;
	node_id root; /* of the sample before */
	uint64_t samples, shallow_samples, frames, unknown_frames;
};

struct perf_fold *perf_fold_new(const struct perf_opts *opts, struct sink *sink)
{
	struct perf_fold *fold = mem_alloc(1, sizeof(*fold));
	fold->opts = opts;
	fold->sink = sink;
	fold->wants_threads = sink_wants_threads(sink);
	fold->wants_times = sink_wants(sink)->keeps_times || sink_wants(sink)->choice.time_range.given;
	fold->events.sink = sink;
	if (opts->event_filter && opts->event_filter[0])
		fold->events.wanted = opts->event_filter;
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

bool perf_fold_needs_ids(const struct perf_fold *fold)
{
	return fold->wants_threads || fold->opts->pid || fold->opts->tid;
}

static void add_id(struct buffer *name, char separator, int64_t id)
{
	char digits[NUMBER_TEXT_MAX];
	buffer_add_byte(name, separator);
	if (id < 0)
		buffer_add_string(name, id == HEAD_NO_ID ? "?" : "-1");
	else
		buffer_add(name, (struct slice){ digits, number_format(digits, (uint64_t)id) });
}

static node_id root_of(struct perf_fold *fold, const struct sample_head *head)
{
	if (!head->comm.len)
		return PROFILE_ROOT;

	struct buffer *name = &fold->root_name;
	bool has_ids = fold->opts->pid || fold->opts->tid;
	if (!has_ids && slice_equal(head->comm, buffer_slice(name)))
		return fold->root;
	name->len = 0;
	buffer_add(name, head->comm);
	for (size_t i = 0; i < name->len; i++)
		if (name->data[i] == ' ')
			name->data[i] = '_';
	if (has_ids)
		add_id(name, '-', head->pid);
	if (fold->opts->tid)
		add_id(name, '/', head->tid);

	const struct profile *profile = sink_profile(fold->sink);
	if (!fold->root ||
	    !slice_equal(buffer_slice(name), profile_frame_name(profile, profile->nodes[fold->root].frame)))
		fold->root = sink_child(
			fold->sink, PROFILE_ROOT,
			sink_detail(fold->sink, (struct frame){ .function = sink_frame(fold->sink, buffer_slice(name)),
		                                                .kind = FRAME_THREAD }));
	return fold->root;
}

static const struct recent_thread *thread_of(struct perf_fold *fold, const struct sample_head *head)
{
	struct recent_thread *recent = &fold->recent[(uint64_t)head->tid % RECENT_THREADS];
	if (likely(recent->input == sink_input_number(fold->sink) && recent->known.tid == head->tid &&
	           recent->known.pid == head->pid && slice_equal(recent->known.name, head->comm)))
		return recent;
	thread_id id = sink_thread(fold->sink, (struct sampled_thread){ head->comm, head->pid, head->tid });
	struct slice name = threads_get(&sink_profile(fold->sink)->log.threads, id).name;
	*recent = (struct recent_thread){
		{ name, head->pid, head->tid }, sink_input_number(fold->sink), id, root_of(fold, head)
	};
	return recent;
}

int perf_fold_begin(struct perf_fold *fold, const struct sample_head *head, struct perf_sample *sample)
{
	struct sink *sink = fold->sink;
	const struct recent_thread *thread = fold->wants_threads ? thread_of(fold, head) : NULL;
	uint64_t period = head->has_period ? head->period : 0;
	/* It may turn out to be a wait, which lasts for its period. */
	bool has_time = head->has_time && head->time_ns < NO_TIME_NS;
	bool in_range = !has_time || sink_keeps_time(sink, head->time_ns) ||
	                sink_keeps_interval(sink, head->time_ns, head->time_ns + period);
	struct perf_metrics metrics;
	if (perf_events_count(&fold->events, head->event, period, &metrics) < 0)
		return -1;
	bool is_wanted = metrics.own != SINK_NO_METRIC || metrics.second[0] != SINK_NO_METRIC ||
	                 metrics.second[1] != SINK_NO_METRIC;
	if (!in_range || !is_wanted)
		return 0;
	*sample = (struct perf_sample){
		.sample = { .weight = weight_of(MAX_OF(period, 1)),
		            .count = 1,
		            .time_ns = head->time_ns,
		            .stack = thread ? thread->root : root_of(fold, head),
		            .thread = thread ? thread->id : 0,
		            .metric = metrics.own,
		            .has_time = has_time },
		.second = { metrics.second[0], metrics.second[1] },
		.in_java = slice_starts_with(head->comm, "java"),
	};
	return 1;
}

int perf_fold_add(struct perf_fold *fold, struct perf_sample *sample)
{
	bool is_wait = (fold->wants_times || fold->events.has_waits) &&
	               profile_is_wait(sink_profile(fold->sink), sample->sample.stack);
	if (is_wait && sample->sample.has_time)
		sample->sample.span_ns = sample->sample.weight.whole;
	metric_id second = sample->second[is_wait];
	if (sink_shows(fold->sink, sample->sample.metric) || sink_shows(fold->sink, second)) {
		fold->samples++;
		fold->shallow_samples += sample->frames <= 1;
		fold->frames += sample->frames;
		fold->unknown_frames += sample->unknown_frames;
	}
	if (sink_add(fold->sink, &sample->sample) < 0)
		return -1;
	if (likely(second == SINK_NO_METRIC))
		return 0;
	struct sample again = sample->sample;
	again.metric = second;
	return sink_add(fold->sink, &again);
}

void perf_fold_expect_waits(struct perf_fold *fold)
{
	fold->events.has_waits |= !fold->events.seen.count;
}

void perf_fold_expect_simpleperf(struct perf_fold *fold)
{
	fold->events.is_of_simpleperf = true;
}

void perf_fold_report(const struct perf_fold *fold)
{
	static const struct {
		const char *shallow, *unknown;
	} advice[] = {
		{ "record with `perf record -g` and build with -fno-omit-frame-pointer, or use `perf record "
		  "--call-graph dwarf` or fg-record",
		  "install debug symbols or keep binaries unstripped, have a JIT write /tmp/perf-PID.map (node "
		  "--perf-basic-prof), and without frame pointers use `perf record --call-graph dwarf`" },
		{ "record with `simpleperf record -g`, and give report-sample --show-callchain",
		  "record as root for the kernel's names, and name stripped libraries with `simpleperf report-sample "
		  "--show-callchain --symdir DIR`" },
	};
	struct diag *diag = sink_diag(fold->sink);
	perf_events_report(&fold->events);
	if (fold->samples < ADVICE_MIN_SAMPLES)
		return;
	if (fold->shallow_samples * 2 > fold->samples)
		diag_warn(diag, "%" PRIu64 "%% of the stacks are one frame deep at most; %s",
		          fold->shallow_samples * 100 / fold->samples, advice[fold->events.is_of_simpleperf].shallow);
	if (fold->unknown_frames * 2 > fold->frames)
		diag_warn(diag, "%" PRIu64 "%% of the frames are [unknown]; %s",
		          fold->unknown_frames * 100 / fold->frames, advice[fold->events.is_of_simpleperf].unknown);
}
