#include "collapse/perfetto/threads.h"

enum { TREE_PROCESS = 1, TREE_THREAD };
enum { PROCESS_PID = 1, PROCESS_COMMAND = 3, PROCESS_FIELDS };
enum { THREAD_TID = 1, THREAD_NAME, THREAD_PID, THREAD_FIELDS };
enum {
	COMPACT_SWITCH_TIMES = 1,
	COMPACT_SWITCH_STATES = 2,
	COMPACT_SWITCH_TIDS = 3,
	COMPACT_NAME = 5,
	COMPACT_SWITCH_NAMES = 6,
	COMPACT_WAKING_TIMES = 7,
	COMPACT_WAKING_TIDS = 8,
	COMPACT_WAKING_NAMES = 11,
	COMPACT_FIELDS
};

/* The bits of a task's state that mean sleeping, stopped or dead in every kernel. A higher one marks preemption. */
#define STATE_NOT_READY 0x2ff

/* Scheduler events of one kind, stored as a packed column for each field. */
struct columns {
	struct slice time_deltas, tids, names;
	uint64_t time_ns, tid; /* of the current event */
};

/* The thread, if a name that it had at this time is its latest so far; else NULL. */
static inline struct perfetto_thread *thread_to_name(struct perfetto *trace, int32_t tid, uint64_t time_ns)
{
	if (!tid)
		return NULL;
	uint32_t *recent = &trace->recent_threads[(uint32_t)tid % ARRAY_LEN(trace->recent_threads)];
	if (unlikely(!trace->threads.count || trace->threads.items[*recent].tid != tid))
		*recent = PERFETTO_PLACE(trace->threads, &trace->thread_by_tid, (uint32_t)tid);
	struct perfetto_thread *thread = &trace->threads.items[*recent];
	if (time_ns < thread->named_ns)
		return NULL;
	thread->tid = tid;
	thread->named_ns = time_ns;
	return thread;
}

/* Threads' names have at most 15 bytes, for which a call of memcmp would take longer than the rest of the event. */
static inline bool is_same_name(struct slice a, struct slice b)
{
	const size_t word = sizeof(uint64_t);
	if (a.len != b.len || a.len < word || a.len > 2 * word)
		return slice_equal(a, b);
	return memcmp(a.ptr, b.ptr, word) == 0 && memcmp(slice_end(a) - word, slice_end(b) - word, word) == 0;
}

void perfetto_name_thread(struct perfetto *trace, int32_t tid, struct slice name, uint64_t time_ns)
{
	struct perfetto_thread *thread = name.len ? thread_to_name(trace, tid, time_ns) : NULL;
	if (thread && !is_same_name(thread->name, name))
		thread->name = android_keep_name(trace->session, name);
}

void perfetto_give_thread_names(struct perfetto *trace)
{
	for (size_t i = 0; i < trace->threads.count; i++) {
		const struct perfetto_thread *thread = &trace->threads.items[i];
		android_name_thread(trace->session, thread->tid, 0, thread->name);
	}
}

void perfetto_add_switch(struct perfetto *trace, uint64_t time_ns, int32_t previous_tid, uint64_t previous_state,
                         int32_t next_tid)
{
	android_pass_time(trace->session, time_ns);
	android_change_state(trace->session, time_ns, previous_tid,
	                     previous_state & STATE_NOT_READY ? ANDROID_BLOCKED : ANDROID_RUNNABLE);
	android_change_state(trace->session, time_ns, next_tid, ANDROID_RUNNING);
}

void perfetto_add_wakeup(struct perfetto *trace, struct android_origin waker, uint64_t woken_tid)
{
	android_change_state(trace->session, waker.time_ns, (int32_t)woken_tid, ANDROID_WOKEN);
	if (!android_keeps_trace(trace->session)) {
		android_pass_time(trace->session, waker.time_ns);
		return;
	}
	/* With the waker's name the session can drop at once the many wakeups that are not a driver's. */
	uint32_t index = intmap_get(&trace->thread_by_tid, (uint32_t)waker.tid);
	waker.task = index ? trace->threads.items[index - 1].name : slice_from(waker.tid ? "" : "<idle>");
	struct android_field woken = { .key = slice_from("pid"), .number = woken_tid, .is_number = true };
	if (!trace->wakeup_event)
		trace->wakeup_event = android_event_find(slice_from("sched_waking"));
	android_add_event(trace->session, &waker, trace->wakeup_event, &woken, 1);
}

static void read_process(struct perfetto *trace, struct slice message)
{
	struct protobuf_field process[PROCESS_FIELDS], command;
	PERFETTO_INDEX(trace, message, process);
	int32_t pid = (int32_t)process[PROCESS_PID].value;
	if (!pid || !perfetto_find(trace, &message, PROCESS_COMMAND, &command) || !command.bytes.len)
		return;
	android_name_process(trace->session, pid, command.bytes);
	perfetto_name_thread(trace, pid, command.bytes, 0); /* unless an event names the main thread */
}

void perfetto_read_process_tree(struct perfetto *trace, struct slice message)
{
	for (struct protobuf_field field, thread[THREAD_FIELDS]; perfetto_next(trace, &message, &field);) {
		if (field.number == TREE_PROCESS)
			read_process(trace, field.bytes);
		if (field.number != TREE_THREAD)
			continue;
		PERFETTO_INDEX(trace, field.bytes, thread);
		int32_t tid = (int32_t)thread[THREAD_TID].value;
		android_name_thread(trace->session, tid, (int32_t)thread[THREAD_PID].value, slice_from(""));
		perfetto_name_thread(trace, tid, thread[THREAD_NAME].bytes, PERFETTO_NAMED_BY_TABLE);
	}
}

/* Move to the next event, and note the name that it gives. */
static bool next_row(struct perfetto *trace, struct columns *columns)
{
	uint64_t delta_ns, name;
	if (!protobuf_varint(&columns->time_deltas, &delta_ns) || !protobuf_varint(&columns->tids, &columns->tid))
		return false;
	columns->time_ns += delta_ns;
	if (!protobuf_varint(&columns->names, &name) || name >= trace->compact_names.count ||
	    !trace->compact_names.items[name].len)
		return true;
	struct perfetto_thread *thread = thread_to_name(trace, (int32_t)columns->tid, columns->time_ns);
	if (thread)
		thread->name = trace->compact_names.items[name];
	return true;
}

/* These events do not say who made them: it is the thread that the processor last switched to. */
void perfetto_read_compact_sched(struct perfetto *trace, struct slice message, uint64_t cpu, uint64_t offset_ns)
{
	struct protobuf_field fields[COMPACT_FIELDS];
	PERFETTO_INDEX(trace, message, fields);
	trace->compact_names.count = 0;
	for (struct protobuf_field name; perfetto_find(trace, &message, COMPACT_NAME, &name);)
		VECTOR_PUSH(trace->compact_names, android_keep_name(trace->session, name.bytes));

	struct columns switches = { fields[COMPACT_SWITCH_TIMES].bytes, fields[COMPACT_SWITCH_TIDS].bytes,
		                    fields[COMPACT_SWITCH_NAMES].bytes, offset_ns, 0 };
	struct columns wakeups = { fields[COMPACT_WAKING_TIMES].bytes, fields[COMPACT_WAKING_TIDS].bytes,
		                   fields[COMPACT_WAKING_NAMES].bytes, offset_ns, 0 };
	uint32_t known = intmap_get(&trace->tid_by_cpu, cpu);
	int32_t running = known ? (int32_t)(known - 1) : 0;
	bool has_switch = next_row(trace, &switches), has_wakeup = next_row(trace, &wakeups);
	while (has_switch || has_wakeup) {
		if (has_switch && (!has_wakeup || switches.time_ns <= wakeups.time_ns)) {
			uint64_t state = 0;
			bool has_state = protobuf_varint(&fields[COMPACT_SWITCH_STATES].bytes, &state);
			perfetto_add_switch(trace, switches.time_ns, has_state ? running : 0, state,
			                    (int32_t)(switches.tid & INT32_MAX));
			running = (int32_t)(switches.tid & INT32_MAX);
			has_switch = next_row(trace, &switches);
		} else {
			perfetto_add_wakeup(trace,
			                    (struct android_origin){ .time_ns = wakeups.time_ns, .tid = running },
			                    wakeups.tid);
			has_wakeup = next_row(trace, &wakeups);
		}
	}
	*intmap_put(&trace->tid_by_cpu, cpu) = (uint32_t)running + 1;
}
