/* The kernel's events that tell of the GPU, the display and the clocks. The kernel prints its own labels and Perfetto
 * stores the names of the C fields, so most fields have two spellings. */
#include <inttypes.h>

#include "collapse/android/session-private.h"

#define TYPED_MARKER "tracing_mark_write"

#define FLAG_MARKER 0x2
#define FLAG_SYNC 0x400

struct event {
	const char *name;
	const struct android_origin *origin;
	const struct android_field *fields;
	size_t count;
	enum batch_stage stage;
};

static const struct android_field *find_field(const struct event *event, const char *key, const char *other_key)
{
	for (const struct android_field *field = event->fields; field < event->fields + event->count; field++)
		if (slice_is(field->key, key) || (other_key && slice_is(field->key, other_key)))
			return field;
	return NULL;
}

static uint64_t number_in(const struct android_field *field)
{
	return field && field->is_number ? field->number : GPU_UNKNOWN;
}

static uint64_t number_of(const struct event *event, const char *key, const char *other_key)
{
	return number_in(find_field(event, key, other_key));
}

static uint64_t ticks_in(const struct android_field *field)
{
	uint64_t ticks = number_in(field);
	return ticks ? ticks : GPU_UNKNOWN;
}

static bool is_marker_or_fence(const struct android_field *flags)
{
	if (!flags || flags->is_number)
		return flags && flags->number & (FLAG_MARKER | FLAG_SYNC);
	return slice_contains(flags->text, "MARKER") || slice_contains(flags->text, "SYNC");
}

struct batch_fields {
	const struct android_field *context, *timestamp, *priority, *ring, *flags, *ticks, *start, *retire;
};

/* In one pass, since these events are many and have a dozen fields. Of two with one meaning, the first counts. */
static struct batch_fields find_batch_fields(const struct event *event)
{
	struct batch_fields found = { 0 };
	for (size_t i = event->count; i--;) {
		const struct android_field *field = &event->fields[i];
		struct slice key = field->key;
		if (slice_is(key, "ctx") || slice_is(key, "id"))
			found.context = field;
		else if (slice_is(key, "ts") || slice_is(key, "timestamp"))
			found.timestamp = field;
		else if (slice_is(key, "ctx_prio") || slice_is(key, "prio"))
			found.priority = field;
		else if (slice_is(key, "rb_id"))
			found.ring = field;
		else if (slice_is(key, "flags"))
			found.flags = field;
		else if (slice_is(key, "ticks"))
			found.ticks = field;
		else if (slice_is(key, "start"))
			found.start = field;
		else if (slice_is(key, "retire"))
			found.retire = field;
	}
	return found;
}

static FLATTEN void add_batch_event(struct android_session *session, const struct event *event)
{
	struct batch_fields found = find_batch_fields(event);
	uint64_t context = number_in(found.context), timestamp = number_in(found.timestamp);
	if (context == GPU_UNKNOWN || timestamp == GPU_UNKNOWN)
		return;
	android_keep(session, event->origin, RECORD_BATCH, (uint32_t)session->batch_events.count);
	session->queued_batches += event->stage == BATCH_QUEUED;
	VECTOR_PUSH(session->batch_events,
	            (struct batch_event){ .context = (uint32_t)context,
	                                  .timestamp = (uint32_t)timestamp,
	                                  .stage = event->stage,
	                                  .never_runs = !timestamp || is_marker_or_fence(found.flags),
	                                  .priority = number_in(found.priority),
	                                  .ring = number_in(found.ring),
	                                  .ticks = ticks_in(event->stage == BATCH_RETIRED ? found.start : found.ticks),
	                                  .retire_ticks = ticks_in(found.retire) });
}

static void add_value(struct android_session *session, const struct event *event, const char *kind, const char *name,
                      const char *unit, double value)
{
	android_add_counter(session, kind, slice_from(name), unit,
	                    (struct counter_point){ event->origin->time_ns, value });
}

static uint64_t gpu_of(const struct event *event)
{
	uint64_t id = number_of(event, "gpu_id", NULL);
	return id == GPU_UNKNOWN ? 0 : id;
}

static void add_power_level(struct android_session *session, const struct event *event)
{
	uint64_t hz = number_of(event, "freq", NULL);
	if (hz != GPU_UNKNOWN)
		add_value(session, event, GPU_FREQUENCY_KIND, event->name, "Hz", (double)hz);
}

static void add_frequency(struct android_session *session, const struct event *event)
{
	char name[NUMBER_TEXT_MAX];
	uint64_t khz = number_of(event, "gpu_freq", "state");
	snprintf(name, sizeof(name), "GPU %" PRIu64, gpu_of(event));
	if (khz != GPU_UNKNOWN)
		add_value(session, event, GPU_FREQUENCY_KIND, name, "Hz", (double)khz * ANDROID_HZ_PER_KHZ);
}

static void add_busy(struct android_session *session, const struct event *event)
{
	uint64_t busy = number_of(event, "busy", "busy_time"), window = number_of(event, "total", "total_time");
	if (window == GPU_UNKNOWN)
		window = number_of(event, "elapsed", NULL);
	if (busy != GPU_UNKNOWN && window != GPU_UNKNOWN && window)
		add_value(session, event, GPU_BUSY_KIND, event->name, "percent", 100 * (double)busy / (double)window);
}

static void add_memory(struct android_session *session, const struct event *event)
{
	char name[2 * NUMBER_TEXT_MAX];
	uint64_t size = number_of(event, "size", NULL), pid = number_of(event, "pid", NULL);
	if (pid && pid != GPU_UNKNOWN)
		snprintf(name, sizeof(name), "GPU %" PRIu64 ", process %" PRIu64, gpu_of(event), pid);
	else
		snprintf(name, sizeof(name), "GPU %" PRIu64, gpu_of(event));
	if (size != GPU_UNKNOWN)
		add_value(session, event, "gpu-memory", name, "bytes", (double)size);
}

static void add_cpu_frequency(struct android_session *session, const struct event *event)
{
	uint64_t khz = number_of(event, "state", NULL), cpu = number_of(event, "cpu_id", NULL);
	if (khz != GPU_UNKNOWN && cpu != GPU_UNKNOWN)
		android_add_cpu_frequency(session, event->origin->time_ns, cpu, khz);
}

/* Some drivers give a marker's letter, some only whether it begins, and MediaTek's are all counters. */
static char marker_type(const struct event *event)
{
	const struct android_field *letter = find_field(event, "type", "trace_type");
	if (letter && letter->is_number && letter->number)
		return (char)letter->number;
	if (letter && !letter->is_number && letter->text.len)
		return letter->text.ptr[0];
	if (find_field(event, "trace_begin", "trace_name"))
		return number_of(event, "trace_begin", NULL) == 1 ? 'B' : 'E';
	return find_field(event, "value", NULL) ? 'C' : '\0';
}

/* A marker that a driver writes as an event of its own. Its pid may be of a process that the thread only works for. */
static void add_typed_marker(struct android_session *session, const struct event *event)
{
	const struct android_field *field = find_field(event, "name", "func_name");
	field = field ? field : find_field(event, "trace_name", NULL);
	android_name name = field && field->text.len ? android_intern(session, field->text) : 0;
	uint64_t pid = number_of(event, "pid", NULL);
	struct android_origin writer = *event->origin;
	if (!writer.pid && pid == (uint64_t)writer.tid)
		writer.pid = writer.tid;
	const struct android_field *value = find_field(event, "value", NULL);
	char type = marker_type(event);
	if (type == 'B' && name)
		android_begin_slice(session, &writer, name);
	else if (type == 'E')
		android_end_slice(session, &writer, name);
	else if (type == 'C' && name)
		android_add_process_counter(session, writer.time_ns, (int32_t)pid, field->text,
		                            value && value->is_number ? (double)(int64_t)value->number : 0);
}

bool android_is_driver_thread(struct slice name)
{
	return slice_starts_with(name, "kgsl") || slice_starts_with(name, "crtc_event") ||
	       slice_starts_with(name, "crtc_commit");
}

static void add_wakeup(struct android_session *session, const struct event *event)
{
	/* A waker without a name may get one later. */
	if (event->origin->task.len && !android_is_driver_thread(event->origin->task))
		return;
	uint64_t woken = number_of(event, "pid", NULL);
	if (woken != GPU_UNKNOWN)
		android_keep(session, event->origin, RECORD_WAKEUP, (uint32_t)woken);
}

static const struct {
	const char *name;
	void (*add)(struct android_session *session, const struct event *event);
	enum batch_stage stage;
	bool makes_stacks; /* the others serve only the trace */
} events[] = {
	{ .name = "adreno_cmdbatch_queued", add_batch_event, BATCH_QUEUED, true },
	{ .name = "adreno_cmdbatch_ready", add_batch_event, BATCH_READY, true },
	{ .name = "adreno_cmdbatch_sync", add_batch_event, BATCH_SYNC, true },
	{ .name = "adreno_cmdbatch_submitted", add_batch_event, BATCH_SUBMITTED, true },
	{ .name = "adreno_cmdbatch_retired", add_batch_event, BATCH_RETIRED, true },
	{ .name = "adreno_cmdbatch_done", add_batch_event, BATCH_DONE, true },
	{ .name = "kgsl_pwrlevel", .add = add_power_level },
	{ .name = "gpu_frequency", .add = add_frequency },
	{ .name = "kgsl_pwrstats", .add = add_busy },
	{ .name = "kgsl_gpubusy", .add = add_busy },
	{ .name = "gpu_mem_total", .add = add_memory },
	{ .name = "cpu_frequency", .add = add_cpu_frequency },
	{ .name = TYPED_MARKER, .add = add_typed_marker, .makes_stacks = true },
	{ .name = "sched_waking", .add = add_wakeup },
	{ .name = "sched_wakeup", .add = add_wakeup },
};

android_event android_event_find(struct slice name)
{
	struct slice bare = name; /* traceconv puts the group before the names of typed events */
	slice_eat(&bare, "kgsl_");
	if (slice_ends_with(name, TYPED_MARKER) || slice_is(name, "panel_write_generic"))
		bare = slice_from(TYPED_MARKER);
	for (unsigned i = 0; i < ARRAY_LEN(events); i++) {
		struct slice known = slice_from(events[i].name);
		if (slice_equal(name, known) || slice_equal(bare, known))
			return i + 1;
	}
	return 0;
}

void android_add_event(struct android_session *session, const struct android_origin *origin, android_event event,
                       const struct android_field *fields, size_t field_count)
{
	android_pass_time(session, origin->time_ns);
	if (event && (events[event - 1].makes_stacks || android_keeps_trace(session)))
		events[event - 1].add(session, &(struct event){ events[event - 1].name, origin, fields, field_count,
		                                                events[event - 1].stage });
}
