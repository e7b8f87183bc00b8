/* The events of one command batch, which share a context and a timestamp, put together. */
#include <math.h>

#include "base/hash.h"
#include "collapse/android/session-private.h"

#define RECENT_BATCHES 4096

static void start_batch(struct gpu_batch *batch, const struct batch_event *event)
{
	memset(batch, 0xff, sizeof(*batch)); /* every number is GPU_UNKNOWN */
	batch->context = event->context;
	batch->timestamp = event->timestamp;
	batch->never_runs = false;
	batch->pid = batch->tid = batch->queuer = 0;
	batch->process = batch->thread = slice_from("");
	batch->frequency_hz = batch->busy_percent = NAN;
	batch->verdict = NULL;
	batch->preemptor_count = 0;
}

static void set_owner(struct android_session *session, struct gpu_batch *batch, uint32_t index)
{
	struct gpu *gpu = sink_gpu(session->sink);
	struct android_thread *thread = &session->threads.items[index];
	if (!thread->batch_thread.ptr) {
		struct slice none = slice_from("");
		thread->batch_thread = thread->tid ? gpu_keep_name(gpu, android_thread_label(session, index)) : none;
		thread->batch_process =
			thread->pid ? gpu_keep_name(gpu, android_process_label(session, thread->pid)) : none;
	}
	batch->tid = thread->tid;
	batch->pid = thread->pid;
	batch->thread = thread->batch_thread;
	batch->process = thread->batch_process;
}

static void apply(struct gpu_batch *batch, const struct batch_event *event, uint64_t time_ns)
{
	uint64_t *const times[] = { [BATCH_QUEUED] = &batch->queued_ns,   [BATCH_READY] = &batch->ready_ns,
		                    [BATCH_SYNC] = &batch->sync_ns,       [BATCH_SUBMITTED] = &batch->submitted_ns,
		                    [BATCH_RETIRED] = &batch->retired_ns, [BATCH_DONE] = &batch->done_ns };
	*times[event->stage] = time_ns;
	if (event->priority != GPU_UNKNOWN)
		batch->priority = event->priority;
	if (event->ring != GPU_UNKNOWN)
		batch->ring = event->ring;
	if (event->stage == BATCH_SYNC)
		batch->sync_ticks = event->ticks;
	if (event->stage == BATCH_SUBMITTED)
		batch->submit_ticks = event->ticks;
	if (event->stage == BATCH_RETIRED) {
		batch->start_ticks = event->ticks;
		batch->retire_ticks = event->retire_ticks;
	}
	batch->never_runs = (batch->never_runs || event->never_runs) && batch->submitted_ns == GPU_UNKNOWN &&
	                    batch->start_ticks == GPU_UNKNOWN;
}

/* Context ids are used again, and events get lost. So an event that cannot follow those of a batch is of another. */
static bool can_follow(const struct gpu_batch *batch, enum batch_stage stage)
{
	if (stage == BATCH_SUBMITTED && batch->submitted_ns != GPU_UNKNOWN)
		return false;
	return stage == BATCH_DONE || batch->retired_ns == GPU_UNKNOWN;
}

/* Finds the latest batch of this input with a context and a timestamp. A batch's events are close together, so the map
 * of all, whose every use would miss the processor's cache, is brought up to date only for the others. */
struct batch_finder {
	uint32_t recent[RECENT_BATCHES]; /* here and in the map: the index, plus one */
	struct intmap all;
	size_t unmapped; /* the first batch that is not in the map */
};

static void batch_finder_release(struct batch_finder *finder)
{
	intmap_release(&finder->all);
}

static uint64_t key_of(const struct gpu_batch *batch)
{
	return intmap_pair((uint32_t)batch->context, (uint32_t)batch->timestamp);
}

static uint32_t *recent_slot(struct batch_finder *finder, uint64_t key)
{
	return &finder->recent[hash_u64(key) % RECENT_BATCHES];
}

static struct gpu_batch *find_batch(struct batch_finder *finder, struct gpu *gpu, uint64_t key)
{
	uint32_t index = *recent_slot(finder, key);
	if (!index || key_of(&gpu->batches.items[index - 1]) != key) {
		for (; finder->unmapped < gpu->batches.count; finder->unmapped++)
			*intmap_put(&finder->all, key_of(&gpu->batches.items[finder->unmapped])) =
				(uint32_t)finder->unmapped + 1;
		index = intmap_get(&finder->all, key);
	}
	return index ? &gpu->batches.items[index - 1] : NULL;
}

static void add_to_batch(struct android_session *session, const struct android_record *record,
                         struct batch_finder *finder)
{
	struct gpu *gpu = sink_gpu(session->sink);
	const struct batch_event *event = &session->batch_events.items[record->subject];
	uint64_t key = intmap_pair(event->context, event->timestamp);
	struct gpu_batch *batch = event->stage == BATCH_QUEUED ? NULL : find_batch(finder, gpu, key);
	if (!batch || !can_follow(batch, event->stage)) {
		MEM_RESERVE(gpu->batches.items, gpu->batches.capacity, gpu->batches.count + 1);
		batch = &gpu->batches.items[gpu->batches.count++];
		start_batch(batch, event);
		*recent_slot(finder, key) = (uint32_t)gpu->batches.count;
	}
	apply(batch, event, record->time_ns);
	if (event->stage == BATCH_QUEUED) {
		set_owner(session, batch, record->thread);
		batch->queuer = android_thread_id(session, record->thread);
	}
}

/* A batch is kept whole if any of it is within --time-range. */
static void complete(struct android_session *session, size_t first)
{
	struct sink *sink = session->sink;
	struct gpu *gpu = sink_gpu(sink);
	for (size_t i = first; i < gpu->batches.count; i++) {
		struct gpu_batch *batch = &gpu->batches.items[i];
		const uint64_t times_ns[] = { batch->queued_ns,    batch->ready_ns,   batch->sync_ns,
			                      batch->submitted_ns, batch->retired_ns, batch->done_ns };
		uint64_t begin_ns = UINT64_MAX, end_ns = 0;
		for (size_t event = 0; event < ARRAY_LEN(times_ns); event++) {
			begin_ns = MIN_OF(begin_ns, times_ns[event]);
			if (times_ns[event] != GPU_UNKNOWN)
				end_ns = MAX_OF(end_ns, times_ns[event]);
		}
		batch->life = (struct span){ begin_ns - MIN_OF(begin_ns, sink_start(sink)),
			                     end_ns - MIN_OF(begin_ns, end_ns) };
		batch->budget_ns = android_budget_ns(session, begin_ns);
		batch->metric = session->slice_metric;
		batch->is_in_range = sink_keeps_interval(sink, begin_ns, end_ns);
	}
}

void android_replay_batches(struct android_session *session)
{
	struct gpu *gpu = sink_gpu(session->sink);
	size_t first = gpu->batches.count;
	CLEANUP(batch_finder_release) struct batch_finder finder = { .unmapped = first };
	/* Batches are too large to be moved as their list grows. The spare room is for those that the start cuts. */
	MEM_RESERVE(gpu->batches.items, gpu->batches.capacity,
	            first + session->queued_batches + session->queued_batches / 8);
	for (size_t i = 0; i < session->records.count; i++) {
		const struct android_record *record = &session->records.items[i];
		struct slice writer = session->threads.items[record->thread].name;
		if (record->type == RECORD_BATCH)
			add_to_batch(session, record, &finder);
		else if (record->type == RECORD_WAKEUP && android_is_driver_thread(writer))
			VECTOR_PUSH(gpu->wakeups, (struct driver_wakeup){ record->time_ns, (int32_t)record->subject,
			                                                  gpu_keep_name(gpu, writer) });
	}
	complete(session, first);
}
