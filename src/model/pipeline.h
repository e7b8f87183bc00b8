/* A media pipeline: its elements, the time that each took, and the links that are known. A zeroed one is empty. */
#ifndef FG_MODEL_PIPELINE_H
#define FG_MODEL_PIPELINE_H

#include "base/intmap.h"
#include "base/mem.h"
#include "base/strtab.h"
#include "model/sample-log.h"

typedef uint32_t element_id;

struct element {
	struct slice name;
	struct slice class_name;   /* such as "GstQueue"; empty if unknown */
	bool has_queue_level;      /* the trace shows it to be a queue */
	uint64_t buffers, time_ns; /* how many it was timed on, and for how long in all */
	unsigned timers;           /* a bit for each of those whose `timings` make up that time */
};

/* Data flows from `from` to `to`. */
struct link {
	element_id from, to;
};

struct pipeline {
	struct strtab names, class_names; /* `names` is numbered as `elements` is */
	VECTOR(struct element) elements;
	VECTOR(struct link) links; /* each once */
	struct intmap known_links;
	/* Only for a tool that keeps times. A sample's stack is an element, and its metric numbers what timed it. */
	struct sample_log timings;
	unsigned timer_count;
	bool is_described; /* the links are all there are, from a dot file; else only those that a trace proves */
};

void pipeline_release(struct pipeline *pipeline);

/* Added if it is new. */
element_id pipeline_element(struct pipeline *pipeline, struct slice name);
void pipeline_set_class(struct pipeline *pipeline, element_id element, struct slice class_name);
void pipeline_link(struct pipeline *pipeline, element_id from, element_id to);

/* Whether it only holds buffers, as a queue or a jitter buffer does, so that its time is waiting and not work. Its name
 * decides only where nothing else is known. */
bool element_is_queue(const struct element *element);

#endif
