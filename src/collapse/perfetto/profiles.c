#include "collapse/perfetto/profiles.h"

#include <inttypes.h>

#include "collapse/perfetto/clocks.h"
#include "collapse/perfetto/stacks.h"

enum {
	SAMPLE_PID = 2,
	SAMPLE_TID,
	SAMPLE_STACK,
	SAMPLE_LOST = 17,
	SAMPLE_SKIPPED,
	SAMPLE_PRODUCER_EVENT,
	SAMPLE_FIELDS
};
enum { SKIPPED_OUT_OF_SCOPE = 4 };
enum { PROFILE_STRING = 1, PROFILE_FRAME, PROFILE_CALLSTACK, PROFILE_MAPPING, PROFILE_DUMP, PROFILE_IS_CONTINUED };
enum { ENTRY_IID = 1, ENTRY_TEXT, ENTRY_FIELDS };
enum {
	DUMP_PID = 1,
	DUMP_SITE,
	DUMP_DISCONNECTED = 6,
	DUMP_OVERRAN,
	DUMP_CORRUPTED,
	DUMP_TIME,
	DUMP_GUARDRAIL,
	DUMP_HEAP,
	DUMP_FIELDS
};
enum {
	SITE_STACK = 1,
	SITE_BYTES,
	SITE_FREED_BYTES,
	SITE_COUNT = 5,
	SITE_FREED_COUNT,
	SITE_PEAK_BYTES = 8,
	SITE_PEAK_COUNT,
	SITE_FIELDS
};

/* Of sampled events, and of heaps. */
#define KINDS_MAX 8

/* The first event that is sampled counts as "samples", and others under names of their own. */
static uint32_t measure_of_sample(struct perfetto *trace)
{
	uint32_t *number = intmap_put(&trace->number_by_timebase, trace->sequence->timebase);
	if (!*number)
		*number = (uint32_t)MIN_OF(trace->number_by_timebase.count, KINDS_MAX);
	char name[NUMBER_TEXT_MAX] = METRIC_COUNTS;
	if (*number > 1)
		snprintf(name, sizeof(name), "event-%" PRIu32, *number);
	return android_measure(trace->session, slice_from(name), "");
}

void perfetto_read_perf_sample(struct perfetto *trace, struct slice message)
{
	struct protobuf_field fields[SAMPLE_FIELDS];
	PERFETTO_INDEX(trace, message, fields);
	trace->losses.samples += fields[SAMPLE_LOST].value + (fields[SAMPLE_SKIPPED].number &&
	                                                      fields[SAMPLE_SKIPPED].value != SKIPPED_OUT_OF_SCOPE);
	if (!fields[SAMPLE_STACK].number)
		return;
	struct android_sample sample = { trace->time_ns,
		                         1,
		                         (int32_t)fields[SAMPLE_PID].value,
		                         (int32_t)fields[SAMPLE_TID].value,
		                         perfetto_stack(trace, fields[SAMPLE_STACK].value),
		                         measure_of_sample(trace) };
	trace->losses.unknown_stacks += !sample.frames;
	VECTOR_PUSH(trace->samples, sample);
}

/* Those of heaps other than the C library's, such as ART's, start with the heap's name. */
static uint32_t measure_of_heap(struct perfetto *trace, android_name heap, const char *name, const char *unit)
{
	trace->scratch.len = 0;
	if (heap) {
		buffer_add(&trace->scratch, android_text(trace->session, heap));
		buffer_add_byte(&trace->scratch, ':');
	}
	buffer_add_string(&trace->scratch, name);
	return android_measure(trace->session, buffer_slice(&trace->scratch), unit);
}

static void add_heap_sample(struct perfetto *trace, const struct perfetto_site *site, const char *name,
                            const char *unit, uint64_t weight)
{
	uint32_t measure = measure_of_heap(trace, site->heap, name, unit);
	if (weight)
		VECTOR_PUSH(trace->samples,
		            (struct android_sample){ site->time_ns, weight, site->pid, 0, site->stack, measure });
}

/* Each dump has totals since the start. */
static void read_site(struct perfetto *trace, struct slice message, struct perfetto_site now)
{
	struct protobuf_field fields[SITE_FIELDS];
	PERFETTO_INDEX(trace, message, fields);
	bool is_peak = fields[SITE_PEAK_BYTES].number;
	now.stack = perfetto_stack(trace, fields[SITE_STACK].value);
	now.bytes = fields[is_peak ? SITE_PEAK_BYTES : SITE_BYTES].value;
	now.count = fields[is_peak ? SITE_PEAK_COUNT : SITE_COUNT].value;
	now.live_bytes = now.bytes - MIN_OF(now.bytes, fields[SITE_FREED_BYTES].value);
	now.live_count = now.count - MIN_OF(now.count, fields[SITE_FREED_COUNT].value);
	trace->losses.unknown_stacks += !now.stack;

	const uint64_t identity[] = { (uint64_t)(trace->sequence - trace->sequences.items), (uint64_t)now.pid, now.heap,
		                      fields[SITE_STACK].value };
	uint32_t index = strtab_intern(&trace->site_keys, (struct slice){ (const char *)identity, sizeof(identity) });
	if (index == trace->sites.count)
		VECTOR_PUSH(trace->sites, (struct perfetto_site){ 0 });
	struct perfetto_site *site = &trace->sites.items[index];
	add_heap_sample(trace, &now, METRIC_ALLOC_SPACE, "bytes", now.bytes - MIN_OF(now.bytes, site->bytes));
	add_heap_sample(trace, &now, METRIC_ALLOC_OBJECTS, "count", now.count - MIN_OF(now.count, site->count));
	*site = now;
}

static void read_dump(struct perfetto *trace, struct slice message)
{
	struct protobuf_field dump[DUMP_FIELDS], field;
	PERFETTO_INDEX(trace, message, dump);
	trace->losses.cut_heaps += dump[DUMP_OVERRAN].value || dump[DUMP_CORRUPTED].value || dump[DUMP_GUARDRAIL].value;
	struct slice heap = dump[DUMP_HEAP].bytes;
	struct perfetto_site site = {
		.time_ns =
			dump[DUMP_TIME].number
				? dump[DUMP_TIME].value + perfetto_clock_offset(trace, PERFETTO_CLOCK_MONOTONIC_COARSE)
				: trace->time_ns,
		.pid = (int32_t)dump[DUMP_PID].value,
		.heap = slice_is(heap, "libc.malloc") || slice_is(heap, "malloc") ? 0 : perfetto_name(trace, heap),
	};
	if (site.heap && intmap_get(&trace->heaps, site.heap) == 0 && trace->heaps.count >= KINDS_MAX) {
		trace->packet_is_malformed = true;
		return;
	}
	*intmap_put(&trace->heaps, site.heap) = 1;
	while (perfetto_find(trace, &message, DUMP_SITE, &field))
		read_site(trace, field.bytes, site);
}

/* Older releases intern within the profile, with one table for all strings. */
static void intern_entry(struct perfetto *trace, struct protobuf_field field)
{
	static const enum perfetto_table tables[] = { [PROFILE_STRING] = PERFETTO_FUNCTIONS,
		                                      [PROFILE_FRAME] = PERFETTO_FRAMES,
		                                      [PROFILE_CALLSTACK] = PERFETTO_CALLSTACKS,
		                                      [PROFILE_MAPPING] = PERFETTO_MAPPINGS };
	struct protobuf_field entry[ENTRY_FIELDS];
	PERFETTO_INDEX(trace, field.bytes, entry);
	android_name value =
		android_intern(trace->session, field.number == PROFILE_STRING ? entry[ENTRY_TEXT].bytes : field.bytes);
	perfetto_intern(trace, tables[field.number], entry[ENTRY_IID].value, value);
	if (field.number == PROFILE_STRING)
		perfetto_intern(trace, PERFETTO_PATHS, entry[ENTRY_IID].value, value);
}

static void read_held_dumps(struct perfetto *trace)
{
	for (size_t i = 0; i < trace->sequence->dumps.count; i++)
		read_dump(trace, android_text(trace->session, trace->sequence->dumps.items[i]));
	trace->sequence->dumps.count = 0;
}

/* A profile may take several packets, and its stacks may come in the last. */
void perfetto_read_heap_profile(struct perfetto *trace, struct slice message)
{
	bool is_continued = false;
	for (struct protobuf_field field; perfetto_next(trace, &message, &field);)
		if (field.number < PROFILE_DUMP)
			intern_entry(trace, field);
		else if (field.number == PROFILE_DUMP)
			VECTOR_PUSH(trace->sequence->dumps, android_intern(trace->session, field.bytes));
		else if (field.number == PROFILE_IS_CONTINUED)
			is_continued = field.value;
	if (!is_continued)
		read_held_dumps(trace);
}

void perfetto_give_samples(struct perfetto *trace)
{
	for (size_t i = 0; i < trace->sequences.count; i++) {
		trace->sequence = &trace->sequences.items[i];
		trace->losses.cut_heaps += trace->sequence->dumps.count > 0;
		read_held_dumps(trace);
	}
	for (size_t i = 0; i < trace->sites.count; i++) {
		const struct perfetto_site *site = &trace->sites.items[i];
		add_heap_sample(trace, site, METRIC_INUSE_SPACE, "bytes", site->live_bytes);
		add_heap_sample(trace, site, METRIC_INUSE_OBJECTS, "count", site->live_count);
	}
	if (trace->samples.count)
		sink_excuse_lines(android_sink(trace->session), false);
	for (size_t i = 0; i < trace->samples.count; i++) {
		struct android_sample sample = trace->samples.items[i];
		sample.frames = perfetto_name_stack(trace, sample.frames);
		android_add_sample(trace->session, &sample);
	}
}
