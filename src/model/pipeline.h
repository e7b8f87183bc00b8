/* A media pipeline: its elements, the time that each took, and the links that are known. A zeroed one is empty. */
#ifndef FG_MODEL_PIPELINE_H
#define FG_MODEL_PIPELINE_H

#include "base/intmap.h"
#include "base/mem.h"
#include "base/strtab.h"
#include "model/sample-log.h"

typedef uint32_t element_id;

/* What the trace shows of an element that makes buffers. No tracer times one. */
struct element_source {
	uint64_t gaps, gaps_ns; /* between its buffers */
	bool reaches_sink;      /* its buffers were followed that far */
	bool may_drive_sink;    /* no queue is known to stand before each of those */
	uint64_t held_ns;       /* how long one stays in queues and untimed elements, on average */
	struct slice holder;    /* the one of those where it stays longest */
	uint64_t holder_ns;
};

struct element {
	struct slice name;
	struct slice class_name;   /* such as "GstQueue"; empty if unknown */
	uint64_t buffers, time_ns; /* how many it was timed on, and for how long in all */
	uint64_t own_ns;           /* that time less overlaps and what was spent in other elements */
	unsigned timers;           /* a bit for each of those whose `timings` make up that time */
	uint32_t thread;           /* that its buffers leave on, numbered from 1; 0 if unknown */
	double paced_hz;           /* the rate at which a clock lets its buffers out; 0 if none does */
	bool has_queue_level;      /* the trace shows it to be a queue */
	bool only_holds;           /* or to hand buffers to another thread, say */
	bool follows_clock;        /* or to keep each until its time has come */
	bool has_several_threads;
	bool is_fed_on_its_thread; /* as far as the trace shows */
	struct element_source source;
};

enum element_role { ELEMENT_UNTIMED, ELEMENT_WORKS, ELEMENT_HOLDS, ELEMENT_WAITS };

/* Data flows from `from` to `to`. */
struct link {
	element_id from, to;
};

enum pipeline_limit { LIMIT_UNKNOWN, LIMIT_ELEMENT, LIMIT_SOURCE, LIMIT_CLOCK };

struct pipeline_verdict {
	enum pipeline_limit limit;
	element_id element;         /* the busiest, if `share` is above 0 */
	double share, thread_share; /* of the run: its own, and that of all timed elements on its thread */
};

struct pipeline {
	struct strtab names, class_names; /* `names` is numbered as `elements` is */
	VECTOR(struct element) elements;
	VECTOR(struct link) links; /* each once */
	struct intmap known_links;
	/* Only for a tool that keeps times. A sample's stack is a timing_stack, and its metric numbers what timed it.
	 */
	struct sample_log timings;
	unsigned timer_count;
	uint32_t thread_count;
	uint64_t run_ns;      /* for how long buffers flowed; the runs of several inputs add up */
	double paced_hz;      /* of a stream that kept to a clock for most of that time; 0 if none did */
	bool pace_is_unusual; /* so that steady work may have hit it by chance */
	bool is_traced;       /* an input had a tracer's records */
	bool has_flow_out_of_range;
	bool has_delays, has_gaps, has_pushes; /* those of interlatency, scheduletime and stats */
	bool is_described; /* the links are all there are, from a dot file; else only those that a trace proves */
	struct pipeline_verdict verdict; /* worked out */
};

static inline node_id timing_stack(element_id element, bool is_own)
{
	return 2 * element + is_own;
}

static inline element_id timing_element(node_id stack)
{
	return stack / 2;
}

void pipeline_release(struct pipeline *pipeline);

/* Added if it is new. */
element_id pipeline_element(struct pipeline *pipeline, struct slice name);
void pipeline_set_class(struct pipeline *pipeline, element_id element, struct slice class_name);
void pipeline_link(struct pipeline *pipeline, element_id from, element_id to);

/* Whether it only holds buffers, as a queue or a jitter buffer does, so that its time is waiting and not work. Its name
 * decides only where nothing else is known. */
bool element_is_queue(const struct element *element);
/* The part of its time in which it kept its thread busy. */
uint64_t element_busy_ns(const struct element *element);
enum element_role element_role(const struct pipeline *pipeline, const struct element *element);

/* From 0 to 1, or more where elements of one name were merged. */
static inline double pipeline_share(const struct pipeline *pipeline, uint64_t time_ns)
{
	return pipeline->run_ns ? (double)time_ns / (double)pipeline->run_ns : 0;
}

/* The share of the run that it is busy. Of the untimed, only a source that is the limit has one. */
double pipeline_load(const struct pipeline *pipeline, element_id element);

#endif
