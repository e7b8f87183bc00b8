#include "collapse/gst/timings.h"

#include "collapse/gst/pace.h"

#define TOO_MUCH "the times add up to more than the limit of 2^64 - 1"

/* A record is stamped a little after its span has ended, and CTF rounds that time. */
#define STAMP_DELAY_NS 200000
#define ROUNDING_NS 2000
/* Between two buffers that one input gave, the thread was also in whatever follows, timed or not. Of that time, the
 * element gets at most this many times what a buffer usually takes it. */
#define UNSURE_FACTOR 1.2

/* An element on one thread, as one tracer sees it. */
struct station {
	element_id element;
	enum gst_tracer tracer;
	uint32_t thread, timed_thread;
	uint32_t rank; /* the first buffer meets a thread's elements in this order */
	uint64_t start_ns, end_ns, spans, overlaps;
	double sure_ns, sure_spans;
	uint64_t buffers, time_ns, own_ns; /* in range */
	struct gst_pace pace;
};

struct timed_thread {
	uint32_t stations, latest_rank;
	uint64_t latest_ns;
};

/* Several tracers measure the same thing, so they are summed apart. */
struct element_times {
	struct {
		uint64_t time_ns;
		bool has_buffers;
		uint32_t station; /* the latest, plus one */
	} by_tracer[GST_TIMERS];
	uint32_t pid;          /* of the latest record */
	uint64_t most_buffers; /* of any of its stations */
};

void gst_timings_init(struct gst_timings *timings, struct sink *sink)
{
	*timings = (struct gst_timings){ .sink = sink, .first_timer = sink_pipeline(sink)->timer_count };
	sink_pipeline(sink)->timer_count += GST_TIMERS;
}

void gst_timings_restart(struct gst_timings *timings)
{
	intmap_release(&timings->station_by_key);
	intmap_release(&timings->thread_by_key);
	for (size_t id = 0; id < timings->elements.count; id++)
		for (size_t tracer = 0; tracer < GST_TIMERS; tracer++)
			timings->elements.items[id].by_tracer[tracer].station = 0;
}

void gst_timings_release(struct gst_timings *timings)
{
	gst_timings_restart(timings);
	for (size_t i = 0; i < timings->stations.count; i++)
		mem_free(timings->stations.items[i].pace.stays.items);
	mem_free(timings->elements.items);
	mem_free(timings->stations.items);
	mem_free(timings->threads.items);
}

/* Returns the index plus one. Where threads are unknown, each element is taken to be alone. */
static COLD uint32_t find_station(struct gst_timings *timings, element_id element, enum gst_tracer tracer,
                                  uint32_t thread)
{
	uint32_t *index = intmap_put(&timings->station_by_key, intmap_pair(thread, element * GST_TIMERS + tracer));
	if (*index)
		return *index;
	uint32_t *shared = intmap_put(&timings->thread_by_key, intmap_pair(thread, tracer));
	if (!*shared || !thread) {
		VECTOR_PUSH(timings->threads, (struct timed_thread){ 0 });
		*shared = (uint32_t)timings->threads.count;
	}
	VECTOR_PUSH(timings->stations, (struct station){ element, tracer, thread, *shared - 1,
	                                                 .rank = timings->threads.items[*shared - 1].stations++ });
	*index = (uint32_t)timings->stations.count;
	return *index;
}

static uint64_t own_time(struct station *station, struct timed_thread *thread, struct span span)
{
	uint64_t end_ns = span.start_ns + span.duration_ns, own_ns = span.duration_ns;
	uint64_t since_ns = thread->latest_ns <= end_ns ? MIN_OF(end_ns - thread->latest_ns, own_ns) : own_ns;
	bool overlaps = station->end_ns <= end_ns && station->end_ns > span.start_ns &&
	                station->end_ns - span.start_ns > ROUNDING_NS;
	bool was_just_fed = thread->latest_rank < station->rank;
	/* Late stamps hide the overlap with a span that was short. */
	bool has_same_start = station->rank && !was_just_fed && span.start_ns < station->start_ns + STAMP_DELAY_NS &&
	                      own_ns > 2 * STAMP_DELAY_NS;
	bool is_shared = overlaps || has_same_start || own_ns - since_ns > STAMP_DELAY_NS;
	if (is_shared && !was_just_fed) {
		double usual_ns = station->sure_spans > 0 ? station->sure_ns / station->sure_spans : 0;
		own_ns = (double)since_ns <= UNSURE_FACTOR * usual_ns ? since_ns : (uint64_t)(UNSURE_FACTOR * usual_ns);
	} else {
		if (overlaps || (is_shared && station->tracer == GST_ELEMENT_LATENCY))
			own_ns = since_ns;
		station->sure_ns += (double)own_ns;
		station->sure_spans++;
	}
	station->spans++;
	station->overlaps += overlaps;
	station->start_ns = span.start_ns;
	station->end_ns = thread->latest_ns = end_ns;
	thread->latest_rank = station->rank;
	return own_ns;
}

static void log_part(struct gst_timings *timings, const struct gst_record *record, node_id stack, uint64_t part_ns)
{
	if (part_ns)
		sample_log_add(&sink_pipeline(timings->sink)->timings,
		               (struct sample){ .weight = weight_of(part_ns),
		                                .time_ns = record->time_ns -
		                                           MIN_OF(record->time_ns, sink_start(timings->sink)),
		                                .stack = stack,
		                                .metric = (metric_id)(timings->first_timer + record->tracer),
		                                .has_time = true });
}

int gst_timings_add(struct gst_timings *timings, const struct gst_record *record, uint32_t thread, bool in_range,
                    uint64_t *own_ns)
{
	element_id element = pipeline_element(sink_pipeline(timings->sink), record->element);
	while (timings->elements.count <= element)
		VECTOR_PUSH(timings->elements, (struct element_times){ 0 });
	struct element_times *times = &timings->elements.items[element];
	uint32_t *index = &times->by_tracer[record->tracer].station;
	if (unlikely(!*index || timings->stations.items[*index - 1].thread != thread))
		*index = find_station(timings, element, record->tracer, thread);
	struct station *station = &timings->stations.items[*index - 1];
	uint64_t duration_ns = MIN_OF(record->duration_ns, record->time_ns);
	struct span span = { record->time_ns - duration_ns, duration_ns };
	*own_ns = own_time(station, &timings->threads.items[station->timed_thread], span);
	gst_pace_add(&station->pace, (struct span){ record->time_ns - *own_ns, *own_ns });
	/* A span may have started before the log's clock did. */
	if (*own_ns == duration_ns)
		*own_ns = record->duration_ns;
	if (!in_range)
		return 0;

	timings->has_any = times->by_tracer[record->tracer].has_buffers = true;
	timings->has_several_processes |= times->pid && record->pid && times->pid != record->pid;
	times->pid = record->pid;
	uint64_t *sum_ns = &times->by_tracer[record->tracer].time_ns;
	if (__builtin_add_overflow(*sum_ns, record->duration_ns, sum_ns))
		return input_error(sink_input(timings->sink), TOO_MUCH);
	station->buffers++;
	station->time_ns += record->duration_ns;
	station->own_ns += *own_ns;
	if (sink_wants(timings->sink)->keeps_times) {
		log_part(timings, record, timing_stack(element, true), *own_ns);
		log_part(timings, record, timing_stack(element, false), record->duration_ns - *own_ns);
	}
	return 0;
}

static enum gst_tracer best_tracer(const struct element_times *times)
{
	if (times->by_tracer[GST_PROCTIME].has_buffers)
		return GST_PROCTIME;
	return times->by_tracer[GST_STATS_TIME].has_buffers ? GST_STATS_TIME : GST_ELEMENT_LATENCY;
}

static void describe_element(struct pipeline *pipeline, struct element *element, const struct station *station)
{
	element->thread = station->thread;
	element->is_fed_on_its_thread |= station->rank > 0;
	element->paced_hz = gst_pace_find(&station->pace, pipeline);
	element->follows_clock = element->paced_hz > 0 && station->overlaps <= station->spans / 4 &&
	                         gst_pace_is_kept_here(&station->pace, element->paced_hz);
	/* It has several buffers at a time, and nothing shows when it was handed each. */
	element->only_holds |=
		station->tracer == GST_ELEMENT_LATENCY && !station->rank && station->overlaps > station->spans / 2;
}

int gst_timings_conclude(struct gst_timings *timings)
{
	struct pipeline *pipeline = sink_pipeline(timings->sink);
	for (size_t i = 0; i < timings->stations.count; i++) {
		const struct station *station = &timings->stations.items[i];
		struct element_times *times = &timings->elements.items[station->element];
		struct element *element = &pipeline->elements.items[station->element];
		if (station->tracer != best_tracer(times))
			continue;
		if (__builtin_add_overflow(element->time_ns, station->time_ns, &element->time_ns))
			return diag_error(sink_diag(timings->sink), TOO_MUCH);
		element->timers |= 1U << (timings->first_timer + station->tracer);
		element->has_several_threads |= element->buffers > 0;
		element->buffers += station->buffers;
		element->own_ns += station->own_ns;
		if (station->buffers > times->most_buffers)
			describe_element(pipeline, element, station);
		times->most_buffers = MAX_OF(times->most_buffers, station->buffers);
	}
	return 0;
}
