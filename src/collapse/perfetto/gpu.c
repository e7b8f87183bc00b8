#include "collapse/perfetto/gpu.h"

#include <inttypes.h>

enum { COUNTERS_DESCRIPTOR = 1, COUNTERS_VALUE, COUNTERS_GPU, COUNTERS_SET_IID, COUNTERS_FIELDS };
enum { VALUE_ID = 1, VALUE_INTEGER, VALUE_DOUBLE, VALUE_FIELDS };
enum { SET_DESCRIPTOR = 2, SET_GPU, SET_FIELDS };
enum { DESCRIPTOR_SPEC = 1 };
enum { SPEC_ID = 1, SPEC_NAME, SPEC_NUMERATOR = 7, SPEC_DENOMINATOR, SPEC_DIRECTION = 11, SPEC_FIELDS };
enum { DIRECTION_FORWARDS = 2 };
enum {
	STAGE_DURATION = 2,
	STAGE_QUEUE_INDEX,
	STAGE_INDEX,
	STAGE_CONTEXT,
	STAGE_SPECS = 7,
	STAGE_GPU = 11,
	STAGE_QUEUE_IID = 13,
	STAGE_IID,
	STAGE_NAME = 17,
	STAGE_NAME_IID = 20,
	STAGE_FIELDS
};
enum { SPECS_CONTEXT = 1, SPECS_QUEUE, SPECS_STAGE };
enum { DESCRIPTION_NAME = 1, DESCRIPTION_FIELDS };
enum { CONTEXT_ID = 1, CONTEXT_PID, CONTEXT_FIELDS };
enum { FREQUENCY_GPU = 1, FREQUENCY_KHZ, FREQUENCY_FIELDS };
enum { STATS_CPU_KHZ = 11, STATS_GPU_MHZ = 17 };

#define UNIT_SECOND 22

static const struct {
	const char *plain, *per_second;
} units[] = {
	[0] = { "", "1/s" },
	[1] = { "bits", "bit/s" },
	[7] = { "bytes", "bytes/s" },
	[8] = { "kB", "kB/s" },
	[9] = { "MB", "MB/s" },
	[10] = { "GB", "GB/s" },
	[13] = { "Hz", "" },
	[14] = { "kHz", "" },
	[15] = { "MHz", "" },
	[16] = { "GHz", "" },
	[19] = { "ns", "ns/s" },
	[20] = { "us", "us/s" },
	[21] = { "ms", "ms/s" },
	[UNIT_SECOND] = { "s", "" },
	[25] = { "vertices", "vertices/s" },
	[26] = { "pixels", "pixels/s" },
	[27] = { "triangles", "triangles/s" },
	[37] = { "percent", "" },
	[38] = { "primitives", "primitives/s" },
	[39] = { "fragments", "fragments/s" },
	[40] = { "instructions", "instructions/s" },
};

/* The last of a repeated number, packed or not. */
static uint64_t last_number(struct protobuf_field field)
{
	for (uint64_t value; protobuf_varint(&field.bytes, &value);)
		field.value = value;
	return field.value;
}

/* Empty for a unit that has no name here, such as bytes per vertex. */
static const char *unit_of(const struct protobuf_field *spec)
{
	uint64_t numerator = last_number(spec[SPEC_NUMERATOR]), denominator = last_number(spec[SPEC_DENOMINATOR]);
	if (numerator >= ARRAY_LEN(units) || !units[numerator].plain)
		return "";
	if (denominator == UNIT_SECOND)
		return units[numerator].per_second;
	return denominator ? "" : units[numerator].plain;
}

/* Descriptors that are not interned make up set 0. */
static void read_descriptor(struct perfetto *trace, struct slice message, android_name set)
{
	for (struct protobuf_field field, spec[SPEC_FIELDS]; perfetto_find(trace, &message, DESCRIPTOR_SPEC, &field);) {
		PERFETTO_INDEX(trace, field.bytes, spec);
		uint32_t index = PERFETTO_PLACE(trace->counters, &trace->counter_by_id,
		                                intmap_pair(set, (uint32_t)spec[SPEC_ID].value));
		trace->counters.items[index] =
			(struct perfetto_counter){ perfetto_name(trace, spec[SPEC_NAME].bytes), unit_of(spec),
			                           spec[SPEC_DIRECTION].value == DIRECTION_FORWARDS };
	}
}

/* A set is known by its bytes, as writers declare it anew whenever they have cleared their state. */
android_name perfetto_declare_counters(struct perfetto *trace, struct slice message)
{
	struct protobuf_field fields[SET_FIELDS];
	PERFETTO_INDEX(trace, message, fields);
	android_name set = android_intern(trace->session, message);
	read_descriptor(trace, fields[SET_DESCRIPTOR].bytes, set);
	if (fields[SET_GPU].number)
		*intmap_put(&trace->gpu_by_set, set) = (fields[SET_GPU].value & INT32_MAX) + 1;
	return set;
}

static void read_value(struct perfetto *trace, struct slice message, android_name set, uint64_t gpu)
{
	struct protobuf_field value[VALUE_FIELDS];
	PERFETTO_INDEX(trace, message, value);
	if (!value[VALUE_INTEGER].number && !value[VALUE_DOUBLE].number)
		return;
	if (!android_keeps_trace(trace->session)) {
		android_pass_time(trace->session, trace->time_ns);
		return;
	}
	uint32_t id = (uint32_t)value[VALUE_ID].value, index = intmap_get(&trace->counter_by_id, intmap_pair(set, id));
	struct perfetto_counter counter =
		index ? trace->counters.items[index - 1] : (struct perfetto_counter){ .unit = "" };

	struct buffer *name = &trace->scratch;
	name->len = 0;
	buffer_add(name, android_text(trace->session, counter.name));
	if (!name->len)
		buffer_printf(name, "counter %" PRIu32, id);
	if (gpu)
		buffer_printf(name, " (GPU %" PRIu64 ")", gpu);
	double number = perfetto_number(value[VALUE_INTEGER], value[VALUE_DOUBLE]);
	struct counter_series *series =
		android_add_counter(trace->session, "gpu-counter", buffer_slice(name), counter.unit,
	                            (struct counter_point){ trace->time_ns, number });
	if (series)
		series->looks_back = !counter.looks_forward;
}

void perfetto_read_gpu_counters(struct perfetto *trace, struct slice message)
{
	struct protobuf_field event[COUNTERS_FIELDS];
	PERFETTO_INDEX(trace, message, event);
	read_descriptor(trace, event[COUNTERS_DESCRIPTOR].bytes, 0);
	android_name set = perfetto_interned(trace, PERFETTO_COUNTER_SETS, event[COUNTERS_SET_IID].value);
	uint32_t stated_gpu = intmap_get(&trace->gpu_by_set, set);
	uint64_t gpu = stated_gpu ? stated_gpu - 1 : event[COUNTERS_GPU].value;
	for (struct protobuf_field field; perfetto_find(trace, &message, COUNTERS_VALUE, &field);)
		read_value(trace, field.bytes, set, gpu);
}

static void read_names(struct perfetto *trace, struct slice specs, uint32_t number, struct intmap *names)
{
	struct protobuf_field field, description[DESCRIPTION_FIELDS];
	for (uint64_t index = 0; perfetto_find(trace, &specs, number, &field); index++) {
		PERFETTO_INDEX(trace, field.bytes, description);
		*intmap_put(names, index) = android_intern(trace->session, description[DESCRIPTION_NAME].bytes);
	}
}

uint32_t perfetto_declare_context(struct perfetto *trace, struct slice message)
{
	struct protobuf_field context[CONTEXT_FIELDS];
	PERFETTO_INDEX(trace, message, context);
	return (context[CONTEXT_PID].value & INT32_MAX) + 1;
}

static void read_stage_specs(struct perfetto *trace, struct slice specs)
{
	read_names(trace, specs, SPECS_QUEUE, &trace->queue_names);
	read_names(trace, specs, SPECS_STAGE, &trace->stage_names);
	for (struct protobuf_field field, context[CONTEXT_FIELDS];
	     perfetto_find(trace, &specs, SPECS_CONTEXT, &field);) {
		PERFETTO_INDEX(trace, field.bytes, context);
		*intmap_put(&trace->pid_by_context, context[CONTEXT_ID].value) =
			perfetto_declare_context(trace, field.bytes);
	}
}

/* The name of a queue or a stage: interned, or by its index in the older form, or else its number. */
static android_name label(struct perfetto *trace, const char *noun, struct protobuf_field iid,
                          struct protobuf_field index, const struct intmap *names)
{
	android_name name =
		iid.number ? perfetto_interned(trace, PERFETTO_GPU_NAMES, iid.value) : intmap_get(names, index.value);
	if (android_text(trace->session, name).len)
		return name;
	trace->scratch.len = 0;
	buffer_printf(&trace->scratch, "%s %" PRIu64, noun, iid.number ? iid.value : index.value);
	return android_intern(trace->session, buffer_slice(&trace->scratch));
}

static int32_t pid_of_context(struct perfetto *trace, uint64_t id)
{
	uint32_t known = perfetto_interned(trace, PERFETTO_CONTEXTS, id);
	if (!known)
		known = intmap_get(&trace->pid_by_context, id);
	return known ? (int32_t)(known - 1) : 0;
}

void perfetto_read_render_stage(struct perfetto *trace, struct slice message)
{
	struct protobuf_field event[STAGE_FIELDS];
	PERFETTO_INDEX(trace, message, event);
	read_stage_specs(trace, event[STAGE_SPECS].bytes);
	if (!event[STAGE_DURATION].number && !event[STAGE_IID].number && !event[STAGE_INDEX].number)
		return;
	android_name queue =
		label(trace, "queue", event[STAGE_QUEUE_IID], event[STAGE_QUEUE_INDEX], &trace->queue_names);
	if (event[STAGE_GPU].value) {
		trace->scratch.len = 0;
		buffer_add(&trace->scratch, android_text(trace->session, queue));
		buffer_printf(&trace->scratch, " (GPU %" PRIu64 ")", event[STAGE_GPU].value);
		queue = android_intern(trace->session, buffer_slice(&trace->scratch));
	}
	android_name stage = event[STAGE_NAME_IID].number
	                             ? perfetto_interned(trace, PERFETTO_NAMES, event[STAGE_NAME_IID].value)
	                             : perfetto_name(trace, event[STAGE_NAME].bytes);
	if (!stage)
		stage = label(trace, "stage", event[STAGE_IID], event[STAGE_INDEX], &trace->stage_names);
	android_add_stage(trace->session, queue, stage, pid_of_context(trace, event[STAGE_CONTEXT].value),
	                  (struct span){ trace->time_ns, event[STAGE_DURATION].value });
}

static void add_frequency(struct perfetto *trace, uint64_t gpu, double hz)
{
	trace->scratch.len = 0;
	buffer_printf(&trace->scratch, "GPU %" PRIu64, gpu);
	android_add_counter(trace->session, GPU_FREQUENCY_KIND, buffer_slice(&trace->scratch), "Hz",
	                    (struct counter_point){ trace->time_ns, hz });
}

void perfetto_read_gpu_frequency(struct perfetto *trace, struct slice message)
{
	struct protobuf_field event[FREQUENCY_FIELDS];
	PERFETTO_INDEX(trace, message, event);
	if (event[FREQUENCY_KHZ].number)
		add_frequency(trace, event[FREQUENCY_GPU].value,
		              (double)event[FREQUENCY_KHZ].value * ANDROID_HZ_PER_KHZ);
}

void perfetto_read_system_stats(struct perfetto *trace, struct slice message)
{
	struct perfetto_numbers gpus = { message, .field = STATS_GPU_MHZ }, cpus = { message, .field = STATS_CPU_KHZ };
	for (uint64_t gpu = 0, mhz; perfetto_next_number(trace, &gpus, &mhz); gpu++)
		add_frequency(trace, gpu, (double)mhz * ANDROID_HZ_PER_MHZ);
	for (uint64_t cpu = 0, khz; perfetto_next_number(trace, &cpus, &khz); cpu++)
		if (khz)
			android_add_cpu_frequency(trace->session, trace->time_ns, cpu, khz);
}
