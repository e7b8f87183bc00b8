#include "analysis/pipeline/verdict.h"

#include <math.h>

#include "analysis/sentence.h"

/* Shares of the run for which a thread's timed elements are busy. */
#define EXPLAINS_SHARE 0.5
#define BUSY_SHARE 0.85
#define SATURATED_SHARE 0.95
#define CLOCK_WAIT_SHARE 0.1
/* Of the time between a source's buffers. If they are held for longer, what follows may be holding the source back. */
#define HELD_SHARE 0.25
#define SAME_RATE 0.01
/* Threads whose shares are this near are equally busy. */
#define SAME_LOAD 0.03
/* With fewer, a slow source cannot be told from a clock. */
#define SOURCE_GAPS_MIN 6

static element_id root_of(element_id *groups, element_id id)
{
	while (groups[id] != id)
		id = groups[id] = groups[groups[id]];
	return id;
}

/* For each element, one that stands for its thread. CTF has no threads, so there links and queues tell them. */
static element_id *group_by_thread(const struct pipeline *pipeline)
{
	const struct element *elements = pipeline->elements.items;
	element_id *groups = mem_alloc(pipeline->elements.count, sizeof(*groups));
	CLEANUP(mem_freep) element_id *firsts = mem_alloc((size_t)pipeline->thread_count + 1, sizeof(*firsts));
	bool has_queues = false;
	for (element_id id = 0; id < pipeline->elements.count; id++)
		has_queues |= element_is_queue(&elements[id]);
	for (element_id id = 0; id < pipeline->elements.count; id++) {
		uint32_t thread = elements[id].thread;
		if (!firsts[thread] || (!thread && (has_queues || pipeline->thread_count)))
			firsts[thread] = id + 1;
		groups[id] = firsts[thread] - 1;
	}
	for (size_t i = 0; i < pipeline->links.count && !pipeline->thread_count; i++) {
		struct link link = pipeline->links.items[i];
		if (!element_is_queue(&elements[link.to]) && elements[link.to].buffers)
			groups[root_of(groups, link.to)] = root_of(groups, link.from);
	}
	return groups;
}

/* The share of the run that the timed elements on each element's thread are busy. */
static double *find_thread_shares(const struct pipeline *pipeline)
{
	CLEANUP(mem_freep) element_id *groups = group_by_thread(pipeline);
	double *shares = mem_alloc(pipeline->elements.count, sizeof(*shares));
	for (element_id id = 0; id < pipeline->elements.count; id++)
		shares[root_of(groups, id)] += pipeline_share(pipeline, element_busy_ns(&pipeline->elements.items[id]));
	for (element_id id = 0; id < pipeline->elements.count; id++)
		shares[id] = shares[root_of(groups, id)];
	return shares;
}

static bool is_held_back(const struct element_source *source)
{
	return !source->gaps || (double)source->held_ns > HELD_SHARE * (double)source->gaps_ns / (double)source->gaps;
}

/* What is left of its thread's time, if nothing that follows holds it back. */
static double source_share(const struct pipeline *pipeline, const struct element *element, double thread_share)
{
	const struct element_source *source = &element->source;
	if (!source->reaches_sink || source->gaps < SOURCE_GAPS_MIN || is_held_back(source))
		return 0;
	return pipeline_share(pipeline, source->gaps_ns) - thread_share;
}

static bool is_paced(const struct pipeline *pipeline)
{
	bool waits = false;
	for (size_t id = 0; id < pipeline->elements.count; id++) {
		const struct element *element = &pipeline->elements.items[id];
		waits |= element_role(pipeline, element) == ELEMENT_WAITS &&
		         pipeline_share(pipeline, element->own_ns) >= CLOCK_WAIT_SHARE;
	}
	return waits || pipeline->paced_hz > 0;
}

/* One stream may keep to the clock while another falls behind. */
static bool keeps_up(const struct pipeline *pipeline, const struct element *element, double thread_share)
{
	double hz = 1e9 * pipeline_share(pipeline, element->buffers);
	return is_paced(pipeline) && thread_share < (pipeline->pace_is_unusual ? BUSY_SHARE : SATURATED_SHARE) &&
	       (element->paced_hz > 0 || thread_share < EXPLAINS_SHARE || hz >= SATURATED_SHARE * pipeline->paced_hz);
}

/* Among those whose threads are at least this busy. */
static struct pipeline_verdict find_busiest(const struct pipeline *pipeline, const double *thread_shares,
                                            double thread_share_min)
{
	struct pipeline_verdict busiest = { 0 };
	for (element_id id = 0; id < pipeline->elements.count; id++) {
		double share = pipeline_share(pipeline, element_busy_ns(&pipeline->elements.items[id]));
		if (share > busiest.share && thread_shares[id] >= thread_share_min)
			busiest = (struct pipeline_verdict){ LIMIT_UNKNOWN, id, share, thread_shares[id] };
	}
	return busiest;
}

/* It is the fullest thread that limits a run, even if each of its elements takes less than one on another thread. */
void verdict_find(struct pipeline *pipeline)
{
	const struct element *elements = pipeline->elements.items;
	CLEANUP(mem_freep) double *thread_shares = find_thread_shares(pipeline);
	struct pipeline_verdict source = { 0 };
	double fullest = 0;
	for (element_id id = 0; id < pipeline->elements.count; id++) {
		fullest = MAX_OF(fullest, thread_shares[id]);
		double share = source_share(pipeline, &elements[id], thread_shares[id]);
		if (share > source.share)
			source = (struct pipeline_verdict){ LIMIT_SOURCE, id, share, thread_shares[id] };
	}
	struct pipeline_verdict busiest =
		find_busiest(pipeline, thread_shares, fullest >= EXPLAINS_SHARE ? fullest - SAME_LOAD : 0);
	if (busiest.share > 0 ? keeps_up(pipeline, &elements[busiest.element], busiest.thread_share)
	                      : is_paced(pipeline)) {
		busiest = find_busiest(pipeline, thread_shares, 0);
		busiest.limit = LIMIT_CLOCK;
	} else if (source.share > busiest.share && source.share + source.thread_share >= EXPLAINS_SHARE &&
	           busiest.thread_share < BUSY_SHARE)
		busiest = source;
	else if (busiest.thread_share >= EXPLAINS_SHARE)
		busiest.limit = LIMIT_ELEMENT;
	pipeline->verdict = busiest;
}

static void add_percent(struct buffer *text, double share)
{
	if (share < 0.001)
		buffer_add_string(text, "under 0.1%");
	else
		buffer_printf(text, "%.*f%%", share < 0.1, 100 * MIN_OF(share, 1.0));
}

static void add_load(struct buffer *text, const struct pipeline *pipeline)
{
	const struct element *element = &pipeline->elements.items[pipeline->verdict.element];
	sentence_add_name(text, element->name);
	buffer_add_string(text, ", busy for ");
	add_percent(text, pipeline->verdict.share);
	buffer_add_string(text, " of the run, ");
	sentence_add_duration(text, (double)element_busy_ns(element) / (double)element->buffers);
	buffer_add_string(text, " a buffer");
}

static void describe_element(struct buffer *text, const struct pipeline *pipeline)
{
	const struct pipeline_verdict *verdict = &pipeline->verdict;
	const struct element *element = &pipeline->elements.items[verdict->element];
	buffer_add_string(text, "Slowest element: ");
	add_load(text, pipeline);
	/* Rounded up, so that it is never under what was seen. */
	if (verdict->share <= 1)
		buffer_printf(text, ", which allows at most %.1f buffers a second",
		              1e9 * (double)element->buffers / (double)element_busy_ns(element) + 0.05);
	buffer_add_string(text, ".\n");
	if (verdict->thread_share - verdict->share > verdict->share / 2) {
		buffer_add_string(text, "It shares its thread with other elements; together they are busy for ");
		add_percent(text, verdict->thread_share);
		buffer_add_string(text, " of the run.\n");
	}
	if (1 - verdict->thread_share > verdict->share) {
		buffer_add_string(text, "For ");
		add_percent(text, 1 - verdict->thread_share);
		buffer_add_string(text, " of the run, its thread waits or is in something that is not timed.\n");
	}
	bool knows_queues = pipeline->is_described || element->class_name.len || element->is_fed_on_its_thread;
	for (size_t id = 0; id < pipeline->elements.count; id++)
		knows_queues |= pipeline->elements.items[id].has_queue_level;
	if (!knows_queues)
		buffer_add_string(
			text,
			"Queues are known only by their names; to be sure, add the queuelevel tracer or --pipeline.\n");
}

static void describe_source(struct buffer *text, const struct pipeline *pipeline)
{
	const struct element *element = &pipeline->elements.items[pipeline->verdict.element];
	buffer_add_string(text, "Slowest element: ");
	sentence_add_name(text, element->name);
	bool is_alone = !element->source.may_drive_sink;
	buffer_add_string(text, is_alone ? ", the source, which gives a buffer every "
	                                 : ", the source, or else a sink on its thread: a buffer comes every ");
	sentence_add_duration(text, (double)element->source.gaps_ns / (double)element->source.gaps);
	buffer_add_string(text, is_alone ? "; it takes about " : ", and the two take about ");
	add_percent(text, pipeline->verdict.share);
	buffer_add_string(text, " of the run.\n");
	if (!is_alone)
		buffer_add_string(text, "No tracer tells the two apart; a queue before the sink does.\n");
}

static void describe_clock(struct buffer *text, const struct pipeline *pipeline)
{
	double hz = pipeline->paced_hz;
	if (pipeline->verdict.share > 0) {
		const struct element *element = &pipeline->elements.items[pipeline->verdict.element];
		if (element->paced_hz > 0 && fabs(element->paced_hz - hz) > SAME_RATE * hz)
			hz = element->paced_hz;
		buffer_add_string(text, "Slowest element: ");
		add_load(text, pipeline);
		buffer_add_string(text, ". It keeps up: the clock paces the run");
	} else {
		buffer_add_string(text, "No timed element explains the run: the clock paces it");
	}
	if (hz > 0)
		buffer_printf(text, " at %.4g buffers a second", hz);
	buffer_add_string(text, ".\n");
}

static void advise(struct buffer *text, const struct pipeline *pipeline)
{
	const struct element_source *held = NULL;
	bool reaches_sink = pipeline->has_pushes, has_times = false;
	for (size_t id = 0; id < pipeline->elements.count; id++) {
		const struct element_source *source = &pipeline->elements.items[id].source;
		has_times |= pipeline->elements.items[id].buffers > 0;
		reaches_sink |= source->reaches_sink;
		if (source->gaps && is_held_back(source) && (!held || source->holder_ns > held->holder_ns))
			held = source;
	}
	if (pipeline->has_flow_out_of_range && !pipeline->run_ns) {
		buffer_add_string(text, "No buffers flowed in the range of time that was chosen.\n");
	} else if (!has_times && !pipeline->has_pushes) {
		buffer_add_string(text,
		                  "Trace proctime, interlatency and scheduletime, or GStreamer's own stats tracer.\n");
	} else if (!pipeline->has_delays || !pipeline->has_gaps) {
		buffer_add_string(
			text, "Trace proctime, interlatency and scheduletime together, which shows whether a source, "
			      "a muxer or a sink is the limit.\n");
	} else if (!reaches_sink) {
		buffer_add_string(text, "The timed buffers do not reach a sink, as with buffer lists or a mixer. Trace "
		                        "GStreamer's own stats tracer, which follows those too.\n");
	} else {
		if (held) {
			buffer_add_string(text, "Buffers stay longest in ");
			sentence_add_name(text, held->holder);
			buffer_add_string(text, ", ");
			sentence_add_duration(text, (double)held->holder_ns);
			buffer_add_string(text, " each, so look at it and at what follows it. ");
		}
		buffer_add_string(text, "No tracer times sinks and mixers; to see their work, run the pipeline under "
		                        "fg-record --off-cpu. A clock goes unnoticed if buffers are few or uneven; "
		                        "sync=false rules it out.\n");
	}
}

static void describe_unknown(struct buffer *text, const struct pipeline *pipeline)
{
	buffer_add_string(text, "No timed element explains the run");
	if (pipeline->verdict.share > 0) {
		buffer_add_string(text, ": the busiest is ");
		add_load(text, pipeline);
	}
	buffer_add_string(text, ".\n");
	advise(text, pipeline);
}

void verdict_describe(struct buffer *text, const struct pipeline *pipeline)
{
	static void (*const describe[])(struct buffer *, const struct pipeline *) = {
		[LIMIT_UNKNOWN] = describe_unknown,
		[LIMIT_ELEMENT] = describe_element,
		[LIMIT_SOURCE] = describe_source,
		[LIMIT_CLOCK] = describe_clock,
	};
	if (pipeline->is_traced)
		describe[pipeline->verdict.limit](text, pipeline);
}
