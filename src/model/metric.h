/* What samples weigh: an event of a capture, or a sample type of pprof. */
#ifndef FG_MODEL_METRIC_H
#define FG_MODEL_METRIC_H

#include "model/weight.h"

typedef uint16_t metric_id;

/* The tree has a column for the metric that is shown and, in a differential, for its baseline. The weights of any
 * others are in the sample log alone, since most stacks have none. */
enum { METRIC_SHOWN, METRIC_BEFORE, METRIC_COLUMNS };

#define METRICS_MAX 64
#define METRIC_WORD_SIZE 64
#define METRIC_UNIT_NS "ns"
/* The number of the shown metric's samples has this name, and that of another NAME-samples. */
#define METRIC_COUNTS "samples"
#define METRIC_NONE UINT16_MAX

/* Of a recording that has waits. The first is the sum of the others. */
#define METRIC_WALL "wall"
#define METRIC_CPU "cpu"
#define METRIC_WAITING "waiting"

/* Of one that has allocations: pprof's four, and what was given back, at the time of that. */
#define METRIC_ALLOC_SPACE "alloc_space"
#define METRIC_ALLOC_OBJECTS "alloc_objects"
#define METRIC_INUSE_SPACE "inuse_space"
#define METRIC_INUSE_OBJECTS "inuse_objects"
#define METRIC_FREED_SPACE "freed_space"

struct metric {
	char name[METRIC_WORD_SIZE]; /* may be empty */
	char unit[METRIC_WORD_SIZE]; /* one word; empty for plain samples */
	struct weight total;
	struct weight_column self;
	uint64_t count; /* of samples */
	bool lacks_counts;
	bool counts_are_shown; /* they add to the weight of METRIC_SHOWN */
};

/* The names of those five, and then NULL. */
extern const char *const metric_heap_names[];
bool metric_is_of_heap(struct slice name);

static inline bool metric_has_counts(const struct metric *metric)
{
	return metric->counts_are_shown || (metric->count && !metric->lacks_counts);
}

#endif
