/* Time off the CPU, from `perf script` text. sched_switch has the stack on which a thread stops; sched_stat_sleep or
 * sched_stat_blocked later has how long that lasted, and the stack of the thread that woke it. */
#include "base/intmap.h"
#include "collapse/count.h"
#include "collapse/format.h"
#include "collapse/perf/syntax.h"

/* Threads that wake each other in turn would make a chain without end. */
#define CHAIN_FRAMES_MAX 512

struct sched_opts {
	bool shows_tid, shows_waker, shows_chain;
};

typedef VECTOR(frame_id) sched_frames;

struct sched_thread {
	sched_frames frames; /* outermost first; once it is woken, its wakers' follow */
	uint64_t stopped_ns, woken_ns;
	bool is_stopped;
};

enum sched_kind { SCHED_IS_OTHER, SCHED_IS_STOP, SCHED_IS_WAKE };

struct sched_reader {
	const struct sched_opts *opts;
	struct sink *sink;
	struct intmap places; /* from a thread id to 1 + an index of `threads` */
	VECTOR(struct sched_thread) threads;
	struct buffer scratch;
	uint64_t waits;
	metric_id metric;

	/* The open sample. */
	enum sched_kind kind;
	uint64_t tid, waker_tid, time_ns, delay_ns;
	frame_id root, waker;
	thread_id thread; /* that is woken */
	bool has_time, is_kept;
	sched_frames frames; /* innermost first */
};

static struct sched_thread *find_thread(struct sched_reader *reader, uint64_t tid)
{
	uint32_t place = intmap_get(&reader->places, tid);
	return place ? &reader->threads.items[place - 1] : NULL;
}

static void stop_thread(struct sched_reader *reader)
{
	uint32_t *place = intmap_put(&reader->places, reader->tid);
	if (!*place) {
		VECTOR_PUSH(reader->threads, (struct sched_thread){ 0 });
		*place = (uint32_t)reader->threads.count;
	}
	struct sched_thread *thread = &reader->threads.items[*place - 1];
	thread->is_stopped = true;
	thread->stopped_ns = reader->time_ns;
	thread->frames.count = 0;
	for (size_t i = reader->frames.count; i > 0; i--)
		VECTOR_PUSH(thread->frames, reader->frames.items[i - 1]);
}

static void add_wakers(struct sched_reader *reader, struct sched_thread *thread)
{
	for (size_t i = 0; i < reader->frames.count; i++)
		VECTOR_PUSH(thread->frames, reader->frames.items[i]);
	VECTOR_PUSH(thread->frames, reader->waker);
	const struct sched_thread *waker = find_thread(reader, reader->waker_tid);
	if (!reader->opts->shows_chain || !waker || waker == thread || waker->is_stopped ||
	    waker->woken_ns <= thread->stopped_ns || waker->frames.count > CHAIN_FRAMES_MAX)
		return;
	VECTOR_PUSH(thread->frames, sink_frame(reader->sink, slice_from("-")));
	for (size_t i = 0; i < waker->frames.count; i++)
		VECTOR_PUSH(thread->frames, waker->frames.items[i]);
}

static int wake_thread(struct sched_reader *reader)
{
	/* perf may report one wait twice, and the first waits began before the capture. */
	struct sched_thread *thread = find_thread(reader, reader->tid);
	if (!thread || !thread->is_stopped)
		return 0;
	thread->is_stopped = false;
	thread->woken_ns = reader->time_ns;
	reader->waits++;
	if (reader->opts->shows_waker || reader->opts->shows_chain)
		add_wakers(reader, thread);
	if (!reader->is_kept)
		return 0;
	node_id stack = sink_child(reader->sink, PROFILE_ROOT, reader->root);
	for (size_t i = 0; i < thread->frames.count; i++)
		stack = sink_child(reader->sink, stack, thread->frames.items[i]);
	return sink_add(reader->sink, &(struct sample){ .weight = weight_of(reader->delay_ns),
	                                                .count = 1,
	                                                .time_ns = reader->time_ns,
	                                                .stack = stack,
	                                                .thread = reader->thread,
	                                                .metric = reader->metric,
	                                                .has_time = reader->has_time });
}

static int end_sample(struct sched_reader *reader)
{
	if (reader->kind == SCHED_IS_STOP)
		stop_thread(reader);
	int status = reader->kind == SCHED_IS_WAKE ? wake_thread(reader) : 0;
	reader->kind = SCHED_IS_OTHER;
	reader->frames.count = 0;
	return status;
}

/* The word after `key`; empty if there is none. */
static struct slice field_of(struct slice payload, const char *key)
{
	const char *start = slice_find(payload, key);
	struct slice rest = slice_between(start ? start + strlen(key) : slice_end(payload), slice_end(payload));
	return slice_next_word(&rest);
}

static frame_id thread_frame(struct sched_reader *reader, struct slice comm, struct slice tid)
{
	reader->scratch.len = 0;
	buffer_add(&reader->scratch, comm.len ? comm : slice_from(CODE_UNKNOWN));
	if (reader->opts->shows_tid) {
		buffer_add_byte(&reader->scratch, '-');
		buffer_add(&reader->scratch, tid);
	}
	return sink_frame(reader->sink, buffer_slice(&reader->scratch));
}

static int begin_wake(struct sched_reader *reader, const struct perf_header *header)
{
	struct slice payload = slice_trim(header->payload);
	const char *comm_end = slice_eat(&payload, "comm=") ? slice_find(payload, " pid=") : NULL;
	int has_delay = count_parse(sink_input(reader->sink), field_of(payload, " delay="), &reader->delay_ns);
	if (has_delay < 0)
		return -1;
	if (!comm_end || !slice_to_u64(field_of(payload, " pid="), &reader->tid) || !has_delay ||
	    !slice_contains(payload, " [ns"))
		return input_malformed(sink_input(reader->sink),
		                       "expected comm=, pid= and delay=; perf script -F needs the field trace");
	reader->kind = SCHED_IS_WAKE;
	reader->root = thread_frame(reader, slice_between(payload.ptr, comm_end), field_of(payload, " pid="));
	reader->thread =
		sink_thread(reader->sink, (struct sampled_thread){ slice_between(payload.ptr, comm_end), THREAD_NO_ID,
	                                                           thread_parse_id(field_of(payload, " pid=")) });
	reader->waker = thread_frame(reader, header->head.comm, header->tid);
	if (!slice_to_u64(header->tid, &reader->waker_tid))
		reader->waker_tid = 0;
	return 0;
}

static int begin_sample(struct sched_reader *reader, const struct perf_header *header)
{
	const struct sample_head *head = &header->head;
	if (end_sample(reader) < 0)
		return -1;
	sink_count_records(reader->sink, 1);
	reader->time_ns = head->time_ns;
	reader->has_time = head->has_time;
	reader->is_kept = !head->has_time || sink_keeps_time(reader->sink, head->time_ns);
	if (slice_is(head->event, "sched:sched_stat_sleep") || slice_is(head->event, "sched:sched_stat_blocked"))
		return begin_wake(reader, header);
	if (!slice_is(head->event, "sched:sched_switch"))
		return 0;
	struct slice tid = header->payload.len ? field_of(header->payload, "prev_pid=") : header->payload;
	if (slice_to_u64(tid.len ? tid : header->tid, &reader->tid) && reader->tid)
		reader->kind = SCHED_IS_STOP;
	return 0;
}

static int add_frame(struct sched_reader *reader, struct slice symbol)
{
	if (reader->kind == SCHED_IS_OTHER)
		return 0;
	const char *plus = slice_find_last_byte(symbol, '+');
	if (plus && slice_starts_with(slice_between(plus, slice_end(symbol)), "+0x"))
		symbol = slice_between(symbol.ptr, plus);
	VECTOR_PUSH(reader->frames, sink_frame(reader->sink, symbol.len ? symbol : slice_from(CODE_UNKNOWN)));
	return sink_check_depth(reader->sink, reader->frames.count);
}

static int take_line(struct sched_reader *reader, struct input *in, struct slice line)
{
	if (!line.len)
		return end_sample(reader);
	if (slice_is(line, "#") || slice_starts_with(line, "# "))
		return 0;
	struct perf_header header;
	enum perf_header_kind kind = line.ptr[0] == '\t' ? HEADER_NONE : perf_parse_header(line, &header);
	if (kind == HEADER_SAMPLE)
		return begin_sample(reader, &header);
	if (kind == HEADER_RECORD)
		return end_sample(reader);
	struct perf_frame frame;
	if (perf_parse_frame(line, &frame) != FRAME_NONE)
		return add_frame(reader, frame.symbol);
	return input_malformed(in, "expected a sample or a frame of perf script, found '%s'", DIAG_EXCERPT(line));
}

static int sched_read(void *self, struct input *in)
{
	struct sched_reader *reader = self;
	struct measure waiting = { slice_from("time"), slice_from(METRIC_UNIT_NS), true, MEASURE_USUAL };
	if (sink_offer(reader->sink, &waiting, 1, &reader->metric) < 0)
		return -1;
	struct slice line;
	int status;
	while ((status = input_next_line(in, &line)) > 0)
		if (take_line(reader, in, line) < 0)
			return -1;
	return status < 0 ? -1 : end_sample(reader);
}

static int sched_finish(void *self)
{
	const struct sched_reader *reader = self;
	if (!reader->waits)
		diag_warn(sink_diag(reader->sink),
		          "no wait was found; set the sysctl kernel.sched_schedstats=1, and record sched:sched_switch, "
		          "sched:sched_stat_sleep and sched:sched_stat_blocked with -g");
	return 0;
}

/* The text is that of perf script, so only --from selects this reader. */
static enum probe_answer sched_probe(struct probe probe)
{
	(void)probe;
	return PROBE_NO;
}

static void *sched_new(const void *opts, struct sink *sink)
{
	struct sched_reader *reader = mem_alloc(1, sizeof(*reader));
	*reader = (struct sched_reader){ .opts = opts, .sink = sink };
	return reader;
}

static void sched_free(void *self)
{
	struct sched_reader *reader = self;
	for (size_t i = 0; i < reader->threads.count; i++)
		mem_free(reader->threads.items[i].frames.items);
	mem_free(reader->threads.items);
	mem_free(reader->frames.items);
	intmap_release(&reader->places);
	buffer_release(&reader->scratch);
	mem_free(reader);
}

static const struct cli_option sched_options[] = {
	{ CLI_OPTION("record-tid", NULL, cli_flag, struct sched_opts, shows_tid), .help = "name threads COMM-TID" },
	{ CLI_OPTION("record-wake-stack", NULL, cli_flag, struct sched_opts, shows_waker),
	  .help = "put the stack of the waking thread on top" },
	{ CLI_OPTION("recurse", NULL, cli_flag, struct sched_opts, shows_chain),
	  .help = "also add what the waking thread had waited for" },
	{ 0 },
};

const struct format perf_sched_format = {
	.name = "perf-sched",
	.description = "time off the CPU, from perf script text of scheduler events (needs --from)",
	.probe = sched_probe,
	.options = sched_options,
	.opts_size = sizeof(struct sched_opts),
	.reader_new = sched_new,
	.read = sched_read,
	.finish = sched_finish,
	.reader_free = sched_free,
};
