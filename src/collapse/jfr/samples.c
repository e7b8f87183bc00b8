#include "collapse/jfr/samples.h"

#include "model/thread.h"

#define UNIT_BYTES "bytes"

static const struct {
	const char *name, *unit;
} measures[JFR_MEASURES] = {
	[JFR_CPU] = { METRIC_CPU, "" },
	[JFR_CPU_TIME] = { "cpu_time", METRIC_UNIT_NS },
	[JFR_EVENTS] = { "events", "" },
	[JFR_WALL] = { METRIC_WALL, "" },
	[JFR_ALLOC] = { METRIC_ALLOC_SPACE, UNIT_BYTES },
	[JFR_MALLOC] = { "malloc_space", UNIT_BYTES },
	[JFR_LIVE] = { METRIC_INUSE_SPACE, UNIT_BYTES },
	[JFR_LOCK] = { "lock", METRIC_UNIT_NS },
	[JFR_PARK] = { "park", METRIC_UNIT_NS },
	[JFR_NATIVE] = { "native", "" },
	[JFR_TLAB] = { "tlab_space", UNIT_BYTES },
};

/* It is a sample of `measure`, or else has a `note` about the whole chunk. */
struct jfr_event_kind {
	const char *name;
	enum jfr_measure measure;
	enum jfr_role weight; /* JFR_COUNT: the number of samples */
	void (*note)(struct jfr_samples *samples, const struct jfr_record *record);
};

static void note_setting(struct jfr_samples *samples, const struct jfr_record *record)
{
	struct slice name = jfr_chunk_text(samples->chunk, record->of[JFR_NAME], &samples->text);
	if (slice_is(name, "event"))
		name = jfr_chunk_text(samples->chunk, record->of[JFR_VALUE], &samples->event);
	samples->samples_wall |= slice_is(name, "wall");
}

static void note_process(struct jfr_samples *samples, const struct jfr_record *record)
{
	samples->pid = record->of[JFR_OS_ID].number ? (int64_t)record->of[JFR_OS_ID].number : THREAD_NO_ID;
}

static void note_loss(struct jfr_samples *samples, const struct jfr_record *record)
{
	samples->lost += (uint32_t)record->of[JFR_COUNT].number;
}

static const struct jfr_event_kind event_kinds[] = {
	{ "jdk.ExecutionSample", JFR_CPU, JFR_COUNT, NULL },
	{ "jdk.NativeMethodSample", JFR_NATIVE, JFR_COUNT, NULL },
	{ "jdk.CPUTimeSample", JFR_CPU_TIME, JFR_DURATION, NULL },
	{ "jdk.ObjectAllocationSample", JFR_ALLOC, JFR_SIZE, NULL },
	{ "jdk.ObjectAllocationInNewTLAB", JFR_TLAB, JFR_SIZE, NULL },
	{ "jdk.ObjectAllocationOutsideTLAB", JFR_TLAB, JFR_SIZE, NULL },
	{ "jdk.JavaMonitorEnter", JFR_LOCK, JFR_DURATION, NULL },
	{ "jdk.ThreadPark", JFR_PARK, JFR_DURATION, NULL },
	{ "profiler.WallClockSample", JFR_WALL, JFR_COUNT, NULL },
	{ "profiler.Malloc", JFR_MALLOC, JFR_SIZE, NULL },
	{ "profiler.LiveObject", JFR_LIVE, JFR_SIZE, NULL },
	{ "jdk.ActiveSetting", .note = note_setting },
	{ "jdk.JVMInformation", .note = note_process },
	{ "jdk.CPUTimeSamplesLost", .note = note_loss },
};

/* The next event of a known kind; NULL after the last. */
static const struct jfr_event_kind *next_event(struct jfr_samples *samples, struct jfr_event *event,
                                               const struct jfr_type **type)
{
	struct jfr_chunk *chunk = samples->chunk;
	for (;;) {
		while (jfr_next_event(&samples->run, event)) {
			*type = jfr_chunk_event_type(chunk, event);
			if (*type && samples->kinds[*type - chunk->types.list.items])
				return samples->kinds[*type - chunk->types.list.items];
		}
		if (samples->next_run == chunk->runs.count)
			break;
		samples->run = chunk->runs.items[samples->next_run++];
	}
	samples->next_run = 0;
	return NULL;
}

static bool read_fields(struct jfr_chunk *chunk, struct jfr_event *event, const struct jfr_type *type,
                        struct jfr_record *record)
{
	jfr_types_take(&chunk->types, type, &event->body, record);
	if (event->body.has_failed)
		jfr_chunk_note_damage(chunk, event->at, "an event does not fit its size");
	return !event->body.has_failed;
}

void jfr_samples_init(struct jfr_samples *samples, struct jfr_chunk *chunk)
{
	*samples = (struct jfr_samples){ .chunk = chunk, .pid = THREAD_NO_ID };
	samples->kinds = mem_alloc(chunk->types.list.count, sizeof(const struct jfr_event_kind *));
	for (size_t i = 0; i < chunk->types.list.count; i++) {
		for (size_t row = 0; row < ARRAY_LEN(event_kinds); row++)
			if (slice_is(chunk->types.list.items[i].name, event_kinds[row].name))
				samples->kinds[i] = &event_kinds[row];
	}
	struct jfr_event event;
	struct jfr_record record;
	const struct jfr_type *type;
	for (const struct jfr_event_kind *kind; (kind = next_event(samples, &event, &type));) {
		samples->has_allocation_samples |= kind->measure == JFR_ALLOC;
		if (kind->note && read_fields(chunk, &event, type, &record))
			kind->note(samples, &record);
	}
}

void jfr_samples_release(struct jfr_samples *samples)
{
	mem_free(samples->kinds);
	buffer_release(&samples->event);
	buffer_release(&samples->text);
}

static bool samples_cpu(struct slice event)
{
	static const char *const names[] = { "", "null", "cpu", "cpu-clock", "itimer", "ctimer", "wall" };
	for (size_t i = 0; i < ARRAY_LEN(names); i++)
		if (slice_is(event, names[i]))
			return true;
	return false;
}

/* async-profiler writes an execution sample for any event. Where it samples by the wall clock as well, only those
 * samples have a state. */
static enum jfr_measure measure_of_execution(const struct jfr_samples *samples, struct slice state)
{
	if (slice_is(state, "STATE_SLEEPING") && samples->event.len)
		return JFR_WALL;
	if (samples->samples_wall && !slice_is(state, "STATE_DEFAULT"))
		return JFR_WALL;
	return samples_cpu(buffer_slice(&samples->event)) ? JFR_CPU : JFR_EVENTS;
}

static struct jfr_sample sample_of(struct jfr_samples *samples, const struct jfr_event_kind *kind,
                                   const struct jfr_value *fields)
{
	struct jfr_sample sample = { .measure = kind->measure,
		                     .thread = fields[JFR_THREAD],
		                     .stack = fields[JFR_STACK],
		                     .count = fields[JFR_COUNT].field ? (uint32_t)fields[JFR_COUNT].number : 1,
		                     .time_ns = jfr_chunk_time_ns(samples->chunk, fields[JFR_START].number) };
	uint64_t amount = fields[kind->weight].number;
	amount = amount <= INT64_MAX ? amount : 0; /* a clock that ran backwards */
	if (kind->measure == JFR_LOCK || kind->measure == JFR_PARK) {
		uint64_t end_ns = jfr_chunk_time_ns(samples->chunk, fields[JFR_START].number + amount);
		sample.weight = sample.span_ns = end_ns - MIN_OF(end_ns, sample.time_ns);
	} else if (kind->weight == JFR_COUNT) {
		sample.weight = sample.count;
	} else if (kind->weight == JFR_DURATION) {
		sample.weight = jfr_chunk_span_ns(samples->chunk, amount);
	} else { /* An object that starts a thread's new buffer stands for all that will fill it. */
		sample.weight = fields[JFR_TLAB_SIZE].number ? fields[JFR_TLAB_SIZE].number : amount;
	}

	struct slice state = jfr_chunk_text(samples->chunk, fields[JFR_STATE], &samples->text);
	if (kind->measure == JFR_CPU)
		sample.measure = measure_of_execution(samples, state);
	else if (kind->measure == JFR_TLAB && !samples->has_allocation_samples)
		sample.measure = JFR_ALLOC;
	sample.is_asleep = sample.measure == JFR_WALL && slice_is(state, "STATE_SLEEPING");
	return sample;
}

bool jfr_samples_next(struct jfr_samples *samples, struct jfr_sample *sample)
{
	struct jfr_event event;
	struct jfr_record record;
	const struct jfr_type *type;
	for (const struct jfr_event_kind *kind; (kind = next_event(samples, &event, &type));) {
		if (kind->note || !read_fields(samples->chunk, &event, type, &record))
			continue;
		*sample = sample_of(samples, kind, record.of);
		return true;
	}
	return false;
}

struct measure jfr_samples_describe(const struct jfr_samples *samples, enum jfr_measure measure)
{
	return (struct measure){
		.name = measure == JFR_EVENTS ? buffer_slice(&samples->event) : slice_from(measures[measure].name),
		.unit = slice_from(measures[measure].unit),
		.has_counts = measures[measure].unit[0] != '\0',
	};
}
