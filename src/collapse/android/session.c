#include <inttypes.h>
#include <math.h>

#include "collapse/android/session-private.h"

#define DEFAULT_TICK_HZ 19.2e6

const struct cli_option android_options[] = {
	{ CLI_OPTION("gpu-tick-hz", "HZ", cli_positive_double, struct android_opts, tick_hz),
	  .help = "the rate of the GPU's always-on counter (19200000)" },
	{ CLI_OPTION("frame-rate", "HZ", cli_positive_double, struct android_opts, frame_hz),
	  .help = "judge frames and batches by this rate, not by the trace's vsync" },
	{ 0 },
};

void *android_session_new(const void *opts, struct sink *sink)
{
	struct android_session *session = mem_alloc(1, sizeof(*session));
	*session = (struct android_session){ .opts = opts, .sink = sink, .first_ns = { UINT64_MAX, UINT64_MAX } };
	sink_gpu(sink)->tick_hz = session->opts->tick_hz > 0 ? session->opts->tick_hz : DEFAULT_TICK_HZ;
	return session;
}

void android_forget_input(struct android_session *session)
{
	strtab_release(&session->names);
	strtab_release(&session->async_keys);
	mem_free(session->records.items);
	mem_free(session->async_begins.items);
	mem_free(session->counter_events.items);
	mem_free(session->batch_events.items);
	mem_free(session->stages.items);
	for (size_t i = 0; i < session->threads.count; i++) {
		mem_free(session->threads.items[i].open.items);
		mem_free(session->threads.items[i].stretches.items);
		state_log_release(&session->threads.items[i].states);
	}
	for (size_t source = 0; source < VSYNC_SOURCES; source++)
		mem_free(session->vsyncs[source].items);
	mem_free(session->timeline.items);
	mem_free(session->samples.items);
	mem_free(session->measures.items);
	mem_free(session->metrics);
	mem_free(session->frame_slices.items);
	mem_free(session->threads.items);
	intmap_release(&session->thread_by_tid);
	mem_free(session->name_uses);
	buffer_release(&session->scratch);
	*session = (struct android_session){ .opts = session->opts,
		                             .sink = session->sink,
		                             .first_ns = { UINT64_MAX, UINT64_MAX } };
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

struct sink *android_sink(const struct android_session *session)
{
	return session->sink;
}

static NOINLINE uint32_t find_thread(struct android_session *session, int32_t tid)
{
	uint32_t *index = intmap_put(&session->thread_by_tid, (uint32_t)tid);
	if (!*index) {
		VECTOR_PUSH(session->threads, (struct android_thread){ .tid = tid });
		*index = (uint32_t)session->threads.count;
	}
	return *index - 1;
}

uint32_t android_thread_index(struct android_session *session, int32_t tid)
{
	uint32_t *recent = &session->recent_threads[(uint32_t)tid % ARRAY_LEN(session->recent_threads)];
	if (unlikely(!session->threads.count || session->threads.items[*recent].tid != tid))
		*recent = find_thread(session, tid);
	return *recent;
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
	return sink_thread(session->sink,
	                   (struct sampled_thread){ thread->name, thread->pid ? thread->pid : THREAD_NO_ID,
	                                            android_is_track(thread) ? THREAD_NO_ID : thread->tid });
}

struct lane *android_process_lane(struct android_session *session, const char *kind, int32_t pid)
{
	struct lane *lane = trace_lane(sink_trace(session->sink), kind, android_process_label(session, pid));
	lane->pid = pid;
	return lane;
}

int32_t android_name_track(struct android_session *session, uint32_t number, int32_t pid, struct slice name)
{
	int32_t tid = -2 - (int32_t)(number % (INT32_MAX - 1));
	android_name_thread(session, tid, pid, name);
	return tid;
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
	if (time_ns && time_ns < session->first_ns[session->is_from_kernel])
		session->first_ns[session->is_from_kernel] = time_ns;
}

void android_set_from_kernel(struct android_session *session, bool is_from_kernel)
{
	session->is_from_kernel = is_from_kernel;
}

void android_note_kernel_start(struct android_session *session, uint64_t time_ns)
{
	session->kernel_valid_ns = MAX_OF(session->kernel_valid_ns, time_ns);
}

FLATTEN void android_change_state(struct android_session *session, uint64_t time_ns, int32_t tid,
                                  enum android_state state)
{
	if (tid <= 0)
		return;
	struct android_thread *thread = thread_of(session, tid);
	/* Most threads never have a slice, and events are out of order by no more than one reading of the kernel's
	 * buffers. */
	state_log_add(&thread->states, (struct state_change){ time_ns, state }, !thread->has_slices);
}

void android_note_lost(struct android_session *session, uint64_t count)
{
	session->losses++;
	session->lost_events += MIN_OF(count, UINT64_MAX - session->lost_events);
}

void android_keep(struct android_session *session, const struct android_origin *origin, enum android_record_type type,
                  uint32_t subject)
{
	android_pass_time(session, origin->time_ns);
	uint32_t index = android_thread_index(session, origin->tid);
	VECTOR_PUSH(session->records,
	            (struct android_record){ origin->time_ns, index, session->is_from_kernel, type, subject });

	struct android_thread *thread = &session->threads.items[index];
	thread->has_slices |= type == RECORD_BEGIN;
	if (!thread->pid)
		thread->pid = origin->pid;
	if (origin->task.len && !thread->is_named_by_table && !slice_equal(thread->name, origin->task))
		thread->name = android_keep_name(session, origin->task);
}

void android_begin_slice(struct android_session *session, const struct android_origin *origin, android_name name)
{
	android_keep(session, origin, RECORD_BEGIN, name);
}

void android_end_slice(struct android_session *session, const struct android_origin *origin, android_name name)
{
	android_keep(session, origin, RECORD_END, name);
}

void android_begin_async(struct android_session *session, const struct android_origin *origin, android_name name,
                         struct slice key)
{
	android_keep(session, origin, RECORD_ASYNC_BEGIN, (uint32_t)session->async_begins.count);
	VECTOR_PUSH(session->async_begins, (struct async_begin){ name, strtab_intern(&session->async_keys, key) });
}

void android_end_async(struct android_session *session, const struct android_origin *origin, struct slice key)
{
	android_keep(session, origin, RECORD_ASYNC_END, strtab_intern(&session->async_keys, key));
}

bool android_keeps_trace(const struct android_session *session)
{
	return sink_wants(session->sink)->keeps_trace;
}

struct counter_series *android_add_counter(struct android_session *session, const char *kind, struct slice name,
                                           const char *unit, struct counter_point point)
{
	struct sink *sink = session->sink;
	if (!sink_wants(sink)->keeps_trace || !isfinite(point.value)) {
		android_pass_time(session, point.time_ns);
		return NULL;
	}
	struct counter_series *counter = trace_counter(sink_trace(sink), kind, name, unit);
	android_keep(session, &(struct android_origin){ .time_ns = point.time_ns }, RECORD_COUNTER,
	             (uint32_t)session->counter_events.count);
	VECTOR_PUSH(session->counter_events, (struct counter_event){ counter, point.value });
	return counter;
}

void android_add_cpu_frequency(struct android_session *session, uint64_t time_ns, uint64_t cpu, uint64_t khz)
{
	char name[NUMBER_TEXT_MAX + sizeof("CPU ")] = "CPU ";
	number_format(name + strlen(name), cpu);
	android_add_counter(session, CPU_FREQUENCY_KIND, slice_from(name), "Hz",
	                    (struct counter_point){ time_ns, (double)khz * ANDROID_HZ_PER_KHZ });
}

void android_add_stage(struct android_session *session, android_name queue, android_name stage, int32_t pid,
                       struct span span)
{
	android_pass_time(session, span.start_ns);
	span.duration_ns = MIN_OF(span.duration_ns, UINT64_MAX - span.start_ns);
	VECTOR_PUSH(session->stages, (struct render_stage){ span, queue, stage, pid });
}
