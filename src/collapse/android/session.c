#include <inttypes.h>
#include <math.h>

#include "collapse/android/session-private.h"

#define DEFAULT_TICK_HZ 19.2e6

const struct cli_option android_options[] = {
	{ CLI_OPTION("gpu-tick-hz", "HZ", cli_positive_double, struct android_opts, tick_hz),
	  .help = "the rate of the GPU's always-on counter (19200000)" },
	{ 0 },
};

void *android_session_new(const void *opts, struct sink *sink)
{
	struct android_session *session = mem_alloc(1, sizeof(*session));
	*session = (struct android_session){ .opts = opts, .sink = sink, .first_ns = UINT64_MAX };
	sink_gpu(sink)->tick_hz = session->opts->tick_hz > 0 ? session->opts->tick_hz : DEFAULT_TICK_HZ;
	return session;
}

void android_forget_input(struct android_session *session)
{
	strtab_release(&session->names);
	strtab_release(&session->async_keys);
	mem_free(session->records.items);
	mem_free(session->batch_events.items);
	mem_free(session->stages.items);
	for (size_t i = 0; i < session->threads.count; i++) {
		mem_free(session->threads.items[i].open.items);
		mem_free(session->threads.items[i].inner.items);
	}
	mem_free(session->threads.items);
	intmap_release(&session->thread_by_tid);
	mem_free(session->name_uses);
	buffer_release(&session->scratch);
	*session = (struct android_session){ .opts = session->opts, .sink = session->sink, .first_ns = UINT64_MAX };
}

void android_session_free(void *self)
{
	android_forget_input(self);
	mem_free(self);
}

android_name android_intern(struct android_session *session, struct slice bytes)
{
	return strtab_intern(&session->names, bytes) + 1;
}

struct slice android_text(const struct android_session *session, android_name name)
{
	return name ? strtab_get(&session->names, name - 1) : slice_from("");
}

uint32_t android_thread_index(struct android_session *session, int32_t tid)
{
	if (session->threads.count && session->threads.items[session->latest_thread].tid == tid)
		return session->latest_thread;
	uint32_t *index = intmap_put(&session->thread_by_tid, (uint32_t)tid);
	if (!*index) {
		VECTOR_PUSH(session->threads, (struct android_thread){ .tid = tid });
		*index = (uint32_t)session->threads.count;
	}
	session->latest_thread = *index - 1;
	return session->latest_thread;
}

static struct android_thread *thread_of(struct android_session *session, int32_t tid)
{
	uint32_t index = android_thread_index(session, tid);
	return &session->threads.items[index];
}

static struct slice numbered(struct android_session *session, const char *noun, int32_t id)
{
	char text[NUMBER_TEXT_MAX];
	snprintf(text, sizeof(text), "%s %" PRId32, noun, id);
	return android_keep_name(session, slice_from(id ? text : "[unknown]"));
}

struct slice android_thread_label(struct android_session *session, uint32_t thread)
{
	const struct android_thread *known = &session->threads.items[thread];
	return known->name.len ? known->name : numbered(session, "thread", known->tid);
}

struct slice android_process_label(struct android_session *session, int32_t pid)
{
	uint32_t index = pid ? intmap_get(&session->thread_by_tid, (uint32_t)pid) : 0;
	const struct android_thread *main_thread = index ? &session->threads.items[index - 1] : NULL;
	if (main_thread && main_thread->process_name.len)
		return main_thread->process_name;
	return main_thread && main_thread->name.len ? main_thread->name : numbered(session, "process", pid);
}

thread_id android_thread_id(struct android_session *session, uint32_t index)
{
	const struct android_thread *thread = &session->threads.items[index];
	return sink_thread(
		session->sink,
		(struct sampled_thread){ thread->name, thread->pid ? thread->pid : THREAD_NO_ID, thread->tid });
}

void android_name_thread(struct android_session *session, int32_t tid, int32_t pid, struct slice name)
{
	struct android_thread *thread = thread_of(session, tid);
	if (pid)
		thread->pid = pid;
	if (name.len) {
		thread->name = android_keep_name(session, name);
		thread->is_named_by_table = true;
	}
}

void android_name_process(struct android_session *session, int32_t pid, struct slice name)
{
	struct android_thread *main_thread = thread_of(session, pid);
	main_thread->pid = pid;
	main_thread->process_name = android_keep_name(session, name);
}

void android_pass_time(struct android_session *session, uint64_t time_ns)
{
	sink_count_records(session->sink, 1);
	if (time_ns && time_ns < session->first_ns)
		session->first_ns = time_ns;
}

void android_note_lost(struct android_session *session, uint64_t count)
{
	session->losses++;
	session->lost_events += MIN_OF(count, UINT64_MAX - session->lost_events);
}

void android_keep(struct android_session *session, const struct android_origin *origin, struct android_record record)
{
	android_pass_time(session, origin->time_ns);
	record.time_ns = origin->time_ns;
	record.thread = android_thread_index(session, origin->tid);
	VECTOR_PUSH(session->records, record);

	struct android_thread *thread = &session->threads.items[record.thread];
	if (!thread->pid)
		thread->pid = origin->pid;
	if (origin->task.len && !thread->is_named_by_table && !slice_equal(thread->name, origin->task))
		thread->name = android_keep_name(session, origin->task);
}

void android_begin_slice(struct android_session *session, const struct android_origin *origin, android_name name)
{
	android_keep(session, origin, (struct android_record){ .type = RECORD_BEGIN, .subject = name });
}

void android_end_slice(struct android_session *session, const struct android_origin *origin)
{
	android_keep(session, origin, (struct android_record){ .type = RECORD_END });
}

static void keep_async(struct android_session *session, const struct android_origin *origin,
                       struct android_record record, struct slice key)
{
	if (!sink_wants(session->sink)->keeps_trace) {
		android_pass_time(session, origin->time_ns);
		return;
	}
	record.number = strtab_intern(&session->async_keys, key);
	android_keep(session, origin, record);
}

void android_begin_async(struct android_session *session, const struct android_origin *origin, android_name name,
                         struct slice key)
{
	keep_async(session, origin, (struct android_record){ .type = RECORD_ASYNC_BEGIN, .subject = name }, key);
}

void android_end_async(struct android_session *session, const struct android_origin *origin, struct slice key)
{
	keep_async(session, origin, (struct android_record){ .type = RECORD_ASYNC_END }, key);
}

bool android_keeps_trace(const struct android_session *session)
{
	return sink_wants(session->sink)->keeps_trace;
}

void android_add_counter(struct android_session *session, const char *kind, struct slice name, const char *unit,
                         struct counter_point point)
{
	struct sink *sink = session->sink;
	if (!sink_wants(sink)->keeps_trace || !isfinite(point.value)) {
		android_pass_time(session, point.time_ns);
		return;
	}
	uint32_t index = trace_counter(sink_trace(sink), kind, name, unit)->index;
	android_keep(session, &(struct android_origin){ .time_ns = point.time_ns },
	             (struct android_record){ .type = RECORD_COUNTER, .subject = index, .value = point.value });
}

void android_add_stage(struct android_session *session, android_name queue, android_name stage, int32_t pid,
                       struct span span)
{
	android_pass_time(session, span.start_ns);
	span.duration_ns = MIN_OF(span.duration_ns, UINT64_MAX - span.start_ns);
	VECTOR_PUSH(session->stages, (struct render_stage){ span, queue, stage, pid });
}
