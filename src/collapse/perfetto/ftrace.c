#include "collapse/perfetto/ftrace.h"
#include "collapse/perfetto/clocks.h"
#include "collapse/perfetto/threads.h"

enum {
	BUNDLE_CPU = 1,
	BUNDLE_EVENT,
	BUNDLE_LOST,
	BUNDLE_COMPACT_SCHED,
	BUNDLE_CLOCK,
	BUNDLE_FTRACE_TIME,
	BUNDLE_BOOT_TIME,
	BUNDLE_LAST_READ = 9,
	BUNDLE_PREVIOUS_END,
	BUNDLE_DESCRIPTOR,
	BUNDLE_FIELDS
};
enum { FTRACE_CLOCK_GLOBAL = 2, FTRACE_CLOCK_LOCAL, FTRACE_CLOCK_MONOTONIC_RAW };
enum {
	EVENT_TIMESTAMP = 1,
	EVENT_TID = 2,
	EVENT_PRINT = 3,
	EVENT_SWITCH = 4,
	EVENT_WAKEUP = 17,
	EVENT_WAKING = 20,
	EVENT_NEW_TASK = 235,
	EVENT_RENAME = 236,
	EVENT_GENERIC = 327,
	EVENT_GPU_MEMORY = 340,
	EVENT_FIRST_DESCRIBED = 65536,
};
enum { PRINT_TEXT = 2 };
enum { SWITCH_PREVIOUS_NAME = 1, SWITCH_PREVIOUS_TID, SWITCH_PREVIOUS_STATE = 4, SWITCH_NEXT_NAME, SWITCH_NEXT_TID };
enum { WAKEUP_NAME = 1, WAKEUP_TID };
enum { TASK_TID = 1, TASK_FIRST_NAME, TASK_NEW_NAME, TASK_FIELDS };
enum { GENERIC_NAME = 1, GENERIC_FIELD, GENERIC_FIELDS };
enum { VALUE_KEY = 1, VALUE_STRING = 3, VALUE_SIGNED, VALUE_UNSIGNED, VALUE_FIELDS };
enum { DESCRIPTOR_FIELD_ID = 1, DESCRIPTOR_TYPE, DESCRIPTOR_FIELDS };
enum { TYPE_NAME = 1, TYPE_MEMBER, TYPE_FIELDS };
enum { MEMBER_NAME = 1, MEMBER_NUMBER = 3, MEMBER_FIELDS };

#define TYPED_KEYS_MAX 10

/* Keys are in the order of their field numbers, from 1 up to the last that the session uses. */
static const struct typed_event {
	uint32_t number;
	const char *name;
	const char *keys[TYPED_KEYS_MAX];
} typed_events[] = {
	{ 11, "cpu_frequency", { "state", "cpu_id" } },
	{ 80, "tracing_mark_write", { "pid", "trace_name", "trace_begin" } },
	{ 333, "sde_tracing_mark_write", { "pid", "trace_name", "trace_type", "value", "trace_begin" } },
	{ 348, "dpu_tracing_mark_write", { "pid", "trace_name", "trace_begin", "name", "type", "value" } },
	{ 349, "g2d_tracing_mark_write", { "pid", NULL, NULL, "name", "type", "value" } },
	{ 350, "mali_tracing_mark_write", { "name", "pid", "type", "value" } },
	{ 467, "lwis_tracing_mark_write", { NULL, "type", "pid", "func_name", "value" } },
	{ 484, "samsung_tracing_mark_write", { "pid", "trace_name", "trace_begin", "trace_type", "value" } },
	{ 490, "panel_write_generic", { "pid", "trace_name", "trace_begin", "name", "type", "value" } },
	{ 332, "gpu_frequency", { "gpu_id", "state" } },
	{ EVENT_GPU_MEMORY, "gpu_mem_total", { "gpu_id", "pid", "size" } },
	{ 509, "gpu_frequency", { "gpu_freq", "gpu_id" } },
	{ 534, "adreno_cmdbatch_queued", { "id", "timestamp", "queued", "flags", "prio" } },
	{ 535,
	  "adreno_cmdbatch_submitted",
	  { "id", "timestamp", "inflight", "flags", "ticks", "secs", "usecs", "prio", "rb_id" } },
	{ 536, "adreno_cmdbatch_sync", { "id", "timestamp", "ticks", "prio" } },
	{ 537,
	  "adreno_cmdbatch_retired",
	  { "id", "timestamp", "inflight", "recovery", "flags", "start", "retire", "prio", "rb_id" } },
};

static struct android_field named(struct slice key, struct protobuf_field field)
{
	return (struct android_field){ key, field.bytes, field.value, field.type != PROTOBUF_BYTES };
}

static void read_typed(struct perfetto *trace, const struct android_origin *origin, uint32_t number,
                       struct slice message)
{
	const struct typed_event *type = typed_events;
	while (type < typed_events + ARRAY_LEN(typed_events) && type->number != number)
		type++;
	if (type == typed_events + ARRAY_LEN(typed_events)) {
		android_pass_time(trace->session, origin->time_ns);
		return;
	}
	uint32_t *event = intmap_put(&trace->event_by_typed_field, number);
	if (!*event)
		*event = android_event_find(slice_from(type->name));

	struct android_field fields[TYPED_KEYS_MAX];
	size_t count = 0;
	for (struct protobuf_field field; perfetto_next(trace, &message, &field);)
		if (field.number <= TYPED_KEYS_MAX && type->keys[field.number - 1] && count < ARRAY_LEN(fields))
			fields[count++] = named(slice_from(type->keys[field.number - 1]), field);
	android_add_event(trace->session, origin, *event, fields, count);
}

void perfetto_read_gpu_memory(struct perfetto *trace, struct slice message)
{
	read_typed(trace, &(struct android_origin){ .time_ns = trace->time_ns }, EVENT_GPU_MEMORY, message);
}

static void read_generic(struct perfetto *trace, const struct android_origin *origin, struct slice message)
{
	struct protobuf_field generic[GENERIC_FIELDS], field, value[VALUE_FIELDS];
	PERFETTO_INDEX(trace, message, generic);
	android_event event = android_event_find(generic[GENERIC_NAME].bytes);

	struct android_field fields[PERFETTO_EVENT_FIELDS_MAX];
	size_t count = 0;
	while (event && count < ARRAY_LEN(fields) && perfetto_find(trace, &message, GENERIC_FIELD, &field)) {
		PERFETTO_INDEX(trace, field.bytes, value);
		for (size_t form = VALUE_STRING; form <= VALUE_UNSIGNED; form++)
			if (value[form].number) {
				fields[count++] = named(value[VALUE_KEY].bytes, value[form]);
				break;
			}
	}
	android_add_event(trace->session, origin, event, fields, count);
}

static void read_descriptor(struct perfetto *trace, struct slice message)
{
	struct protobuf_field descriptor[DESCRIPTOR_FIELDS], fields[TYPE_FIELDS], member[MEMBER_FIELDS];
	PERFETTO_INDEX(trace, message, descriptor);
	android_name kept = android_intern(trace->session, descriptor[DESCRIPTOR_TYPE].bytes);
	uint32_t index =
		PERFETTO_PLACE(trace->event_types, &trace->event_type_by_field, descriptor[DESCRIPTOR_FIELD_ID].value);
	struct perfetto_event_type *type = &trace->event_types.items[index];
	if (type->descriptor == kept)
		return;

	struct slice rest = android_text(trace->session, kept);
	PERFETTO_INDEX(trace, rest, fields);
	*type = (struct perfetto_event_type){ .descriptor = kept,
		                              .event = android_event_find(fields[TYPE_NAME].bytes) };
	for (struct protobuf_field field; perfetto_find(trace, &rest, TYPE_MEMBER, &field);) {
		PERFETTO_INDEX(trace, field.bytes, member);
		if (member[MEMBER_NUMBER].value < ARRAY_LEN(type->keys))
			type->keys[member[MEMBER_NUMBER].value] = member[MEMBER_NAME].bytes;
	}
}

static void read_described(struct perfetto *trace, const struct android_origin *origin, struct protobuf_field payload)
{
	uint32_t index = intmap_get(&trace->event_type_by_field, payload.number);
	if (!index) {
		trace->packet_is_malformed = true;
		return;
	}
	const struct perfetto_event_type *type = &trace->event_types.items[index - 1];
	struct android_field fields[PERFETTO_EVENT_FIELDS_MAX];
	size_t count = 0;
	for (struct protobuf_field field; type->event && perfetto_next(trace, &payload.bytes, &field);)
		if (field.number < ARRAY_LEN(type->keys) && count < ARRAY_LEN(fields))
			fields[count++] = named(type->keys[field.number], field);
	android_add_event(trace->session, origin, type->event, fields, count);
}

static void read_print(struct perfetto *trace, const struct android_origin *origin, struct slice message)
{
	struct protobuf_field text;
	if (perfetto_find(trace, &message, PRINT_TEXT, &text))
		android_add_marker(trace->session, origin, text.bytes);
}

/* Nearly all events are the scheduler's, so these two pick their fields without an index. */
static NOINLINE FLATTEN void read_switch(struct perfetto *trace, uint64_t time_ns, struct slice message)
{
	struct slice previous_name = { 0 }, next_name = { 0 };
	uint64_t previous_tid = 0, previous_state = 0, next_tid = 0;
	for (struct protobuf_field field; perfetto_next(trace, &message, &field);)
		if (field.number == SWITCH_PREVIOUS_NAME)
			previous_name = field.bytes;
		else if (field.number == SWITCH_PREVIOUS_TID)
			previous_tid = field.value;
		else if (field.number == SWITCH_PREVIOUS_STATE)
			previous_state = field.value;
		else if (field.number == SWITCH_NEXT_NAME)
			next_name = field.bytes;
		else if (field.number == SWITCH_NEXT_TID)
			next_tid = field.value;
	perfetto_name_thread(trace, (int32_t)previous_tid, previous_name, time_ns);
	perfetto_name_thread(trace, (int32_t)next_tid, next_name, time_ns);
	perfetto_add_switch(trace, time_ns, (int32_t)previous_tid, previous_state, (int32_t)next_tid);
}

static NOINLINE FLATTEN void read_wakeup(struct perfetto *trace, const struct android_origin *origin,
                                         struct slice message)
{
	struct slice name = { 0 };
	uint64_t tid = 0;
	for (struct protobuf_field field; perfetto_next(trace, &message, &field);)
		if (field.number == WAKEUP_NAME)
			name = field.bytes;
		else if (field.number == WAKEUP_TID)
			tid = field.value;
	perfetto_name_thread(trace, (int32_t)tid, name, origin->time_ns);
	perfetto_add_wakeup(trace, *origin, tid);
}

static void read_task_name(struct perfetto *trace, uint64_t time_ns, struct slice message, size_t name_field)
{
	struct protobuf_field fields[TASK_FIELDS];
	PERFETTO_INDEX(trace, message, fields);
	perfetto_name_thread(trace, (int32_t)fields[TASK_TID].value, fields[name_field].bytes, time_ns);
	android_pass_time(trace->session, time_ns);
}

static NOINLINE void read_payload(struct perfetto *trace, const struct android_origin *origin,
                                  struct protobuf_field payload)
{
	switch (payload.number) {
	case EVENT_PRINT:
		read_print(trace, origin, payload.bytes);
		break;
	case EVENT_WAKEUP:
	case EVENT_WAKING:
		read_wakeup(trace, origin, payload.bytes);
		break;
	case EVENT_NEW_TASK:
		read_task_name(trace, origin->time_ns, payload.bytes, TASK_FIRST_NAME);
		break;
	case EVENT_RENAME:
		read_task_name(trace, origin->time_ns, payload.bytes, TASK_NEW_NAME);
		break;
	case EVENT_GENERIC:
		read_generic(trace, origin, payload.bytes);
		break;
	default:
		if (payload.number >= EVENT_FIRST_DESCRIBED)
			read_described(trace, origin, payload);
		else
			read_typed(trace, origin, payload.number, payload.bytes);
	}
}

static FLATTEN void read_event(struct perfetto *trace, struct slice message, uint64_t offset_ns)
{
	struct android_origin origin = { .task = slice_from("") };
	struct protobuf_field payload = { 0 };
	for (struct protobuf_field field; perfetto_next(trace, &message, &field);)
		if (field.type == PROTOBUF_BYTES)
			payload = field;
		else if (field.number == EVENT_TIMESTAMP)
			origin.time_ns = field.value + offset_ns;
		else if (field.number == EVENT_TID)
			origin.tid = (int32_t)field.value;
	if (payload.number == EVENT_SWITCH)
		read_switch(trace, origin.time_ns, payload.bytes);
	else if (payload.number)
		read_payload(trace, &origin, payload);
}

static uint64_t offset_to_boot_time(const struct perfetto *trace, const struct protobuf_field *bundle)
{
	uint64_t clock = bundle[BUNDLE_CLOCK].value;
	if (clock == FTRACE_CLOCK_GLOBAL || clock == FTRACE_CLOCK_LOCAL)
		return bundle[BUNDLE_BOOT_TIME].value - bundle[BUNDLE_FTRACE_TIME].value;
	return clock == FTRACE_CLOCK_MONOTONIC_RAW ? perfetto_clock_offset(trace, PERFETTO_CLOCK_MONOTONIC_RAW) : 0;
}

void perfetto_read_ftrace(struct perfetto *trace, struct slice message)
{
	struct protobuf_field bundle[BUNDLE_FIELDS], field;
	PERFETTO_INDEX(trace, message, bundle);
	if (bundle[BUNDLE_LOST].value)
		android_note_lost(trace->session, 0);
	/* Descriptors are written after the events that use them. */
	struct slice rest = message;
	while (bundle[BUNDLE_DESCRIPTOR].number && perfetto_find(trace, &rest, BUNDLE_DESCRIPTOR, &field))
		read_descriptor(trace, field.bytes);

	uint64_t offset_ns = offset_to_boot_time(trace, bundle);
	uint32_t *is_seen = intmap_put(&trace->cpus_seen, bundle[BUNDLE_CPU].value);
	uint64_t valid_ns = MAX_OF(bundle[BUNDLE_PREVIOUS_END].value, bundle[BUNDLE_LAST_READ].value);
	if (!*is_seen && valid_ns)
		android_note_kernel_start(trace->session, valid_ns + offset_ns);
	*is_seen = 1;

	android_set_from_kernel(trace->session, true);
	if (bundle[BUNDLE_COMPACT_SCHED].number)
		perfetto_read_compact_sched(trace, bundle[BUNDLE_COMPACT_SCHED].bytes, bundle[BUNDLE_CPU].value,
		                            offset_ns);
	while (perfetto_find(trace, &message, BUNDLE_EVENT, &field))
		read_event(trace, field.bytes, offset_ns);
	android_set_from_kernel(trace->session, false);
}
